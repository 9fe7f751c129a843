# %% request
PATH = "/v1/responses"  # OpenAI Responses


def request_body(messages, tools, choice="auto"):
    return {"model": "mock", "input": messages, "tools": tools, "tool_choice": choice}

# %% declare
def declare(name, description, schema):
    tool = {"type": "function", "name": name, "description": description}
    return {**tool, "parameters": schema, "strict": False}

# %% declare-strict
def declare(name, description, schema):
    tool = {"type": "function", "name": name, "description": description, "parameters": schema}
    return {**tool, "strict": True}

# %% force
def force(name):
    return {"type": "function", "name": name}

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the stop reason."""
    items = body["output"]
    calls = [
        {"id": c["call_id"], "name": c["name"], "arguments": c["arguments"]}
        for c in items
        if c["type"] == "function_call"
    ]
    said = [item for item in items if item["type"] == "message"]
    parts = [part for item in said for part in item["content"]]
    text = "".join(p.get("text") or p.get("refusal", "") for p in parts)
    stop = body["status"]
    return {"messages": items, "calls": calls, "text": text, "stop": stop}

# %% arguments
def arguments_of(call):
    return json.loads(call["arguments"])

# %% results
def result_messages(results):
    """Answer each (call, text, is_error). Only the text can say it failed."""
    return [
        {"type": "function_call_output", "call_id": call["id"], "output": text}
        for call, text, is_error in results
    ]

# %% assemble
CUT_OFF = "incomplete"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    # The last event repeats the whole response.
    for event in events:
        if event["type"] in ("response.completed", "response.incomplete"):
            return event["response"]
    raise ConnectionError("The stream ended before the response did.")

# %% request-for
def request_for(
    history, tools, model="mock", choice="auto", limit=1024, stream=False
):
    return "/v1/responses", {
        "model": model,
        "input": history,
        "tools": tools,
        "tool_choice": choice,
        "max_output_tokens": limit,
        "stream": stream,
    }

# %% finished
FINISHED = {"completed"}

# %% fragments
def fragments(events):
    """Yield each piece of argument text, with the position of its call."""
    for event in events:
        if event["type"] == "response.function_call_arguments.delta":
            yield event["output_index"], event["delta"]

# %% kind
KINDS = {
    "developer": "system",
    "user": "question",
    "function_call": "call",
    "function_call_output": "result",
    "assistant": "answer",
}


def kind(item):
    name = item.get("role") or item["type"]
    return KINDS.get(name, name)

# %% open-calls
def open_calls(history):
    answered = {item["call_id"] for item in history if kind(item) == "result"}
    ids = [item["call_id"] for item in history if kind(item) == "call"]
    return [{"id": call_id} for call_id in ids if call_id not in answered]
