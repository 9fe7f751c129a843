# %% request
PATH = "/v1/responses"  # OpenAI Responses


def request_body(messages, tools, choice="auto"):
    return {"model": "mock", "input": messages, "tools": tools, "tool_choice": choice}

# %% declare
def declare(name, description, schema):
    tool = {"type": "function", "name": name, "description": description, "parameters": schema}
    return {**tool, "strict": False}

# %% declare-strict
def declare(name, description, schema):
    tool = {"type": "function", "name": name, "description": description, "parameters": schema}
    return {**tool, "strict": True}

# %% force
def force(name):
    return {"type": "function", "name": name}

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the reason for stopping."""
    items = body["output"]
    calls = [
        {"id": item["call_id"], "name": item["name"], "arguments": item["arguments"]}
        for item in items
        if item["type"] == "function_call"
    ]
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    text = "".join(part.get("text", "") for part in parts)
    return {"messages": items, "calls": calls, "text": text, "stop": body["status"]}

# %% arguments
def arguments_of(call):
    return json.loads(call["arguments"])

# %% results
def result_messages(results):
    """Answer each (call, text, is_error). There is no error flag, so the text must say it."""
    return [
        {"type": "function_call_output", "call_id": call["id"], "output": text}
        for call, text, is_error in results
    ]

# %% assemble
CUT_OFF = "incomplete"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    # The fragments are for showing progress. The last event repeats the whole response.
    for event in events:
        if event["type"] in ("response.completed", "response.incomplete"):
            return event["response"]
    raise ConnectionError("The stream ended before the response did.")
