# %% request
PATH = "/v1/chat/completions"  # OpenAI Chat Completions


def request_body(messages, tools, choice="auto"):
    return {"model": "mock", "messages": messages, "tools": tools, "tool_choice": choice}

# %% declare
def declare(name, description, schema):
    function = {"name": name, "description": description, "parameters": schema}
    return {"type": "function", "function": function}

# %% declare-strict
def declare(name, description, schema):
    function = {"name": name, "description": description, "parameters": schema, "strict": True}
    return {"type": "function", "function": function}

# %% force
def force(name):
    return {"type": "function", "function": {"name": name}}

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the stop reason."""
    choice = body["choices"][0]
    message = choice["message"]
    calls = [
        {"id": call["id"], **call["function"]}
        for call in message.get("tool_calls") or []
    ]
    text = message.get("content") or message.get("refusal") or ""
    stop = choice["finish_reason"]
    return {"messages": [message], "calls": calls, "text": text, "stop": stop}

# %% arguments
def arguments_of(call):
    return json.loads(call["arguments"])

# %% results
def result_messages(results):
    """Answer each (call, text, is_error). Only the text can say it failed."""
    return [
        {"role": "tool", "tool_call_id": call["id"], "content": text}
        for call, text, is_error in results
    ]

# %% assemble
CUT_OFF = "length"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    text, calls, stop = "", {}, None
    for choice in (choice for event in events for choice in event["choices"]):
        stop = choice.get("finish_reason") or stop
        text += choice["delta"].get("content") or ""
        for fragment in choice["delta"].get("tool_calls") or []:
            # Only the first fragment has the id and name.
            index, function = fragment["index"], fragment["function"]
            if index not in calls:
                calls[index] = {
                    "id": fragment["id"],
                    "type": "function",
                    "function": {"name": function["name"], "arguments": ""},
                }
            piece = function.get("arguments") or ""
            calls[index]["function"]["arguments"] += piece
    message = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = list(calls.values())
    return {"choices": [{"message": message, "finish_reason": stop}]}

# %% request-for
def request_for(
    history, tools, model="mock", choice="auto", limit=1024, stream=False
):
    return "/v1/chat/completions", {
        "model": model,
        "messages": history,
        "tools": tools,
        "tool_choice": choice,
        "max_completion_tokens": limit,
        "stream": stream,
    }

# %% finished
FINISHED = {"stop", "tool_calls"}

# %% fragments
def fragments(events):
    """Yield each piece of argument text, with the position of its call."""
    for event in events:
        for choice in event["choices"]:  # empty in a usage chunk
            for piece in choice["delta"].get("tool_calls") or []:
                text = piece.get("function", {}).get("arguments") or ""
                yield piece["index"], text

# %% kind
def kind(message):
    if message["role"] == "assistant":
        return "call" if message.get("tool_calls") else "answer"
    return {"user": "question", "tool": "result"}.get(message["role"], "system")

# %% open-calls
def open_calls(history):
    answered = {message.get("tool_call_id") for message in history}
    turns = [message for message in history if message["role"] == "assistant"]
    calls = (turns[-1].get("tool_calls") or []) if turns else []
    return [call for call in calls if call["id"] not in answered]
