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
    """Return the messages to keep, the calls, the text and the reason for stopping."""
    choice = body["choices"][0]
    message = choice["message"]
    calls = [{"id": call["id"], **call["function"]} for call in message.get("tool_calls") or []]
    text, stop = message.get("content") or "", choice["finish_reason"]
    return {"messages": [message], "calls": calls, "text": text, "stop": stop}

# %% arguments
def arguments_of(call):
    return json.loads(call["arguments"])

# %% results
def result_messages(results):
    """Answer each (call, text, is_error). There is no error flag, so the text must say it."""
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
            # Only the first fragment has the id and name. The index is what joins them.
            index, function = fragment["index"], fragment["function"]
            if index not in calls:
                start = {"name": function["name"], "arguments": ""}
                calls[index] = {"id": fragment["id"], "type": "function", "function": start}
            calls[index]["function"]["arguments"] += function.get("arguments", "")
    message = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = list(calls.values())
    return {"choices": [{"message": message, "finish_reason": stop}]}
