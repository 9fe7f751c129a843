# %% request
PATH = "/v1/messages"  # Anthropic Messages


def request_body(messages, tools, choice={"type": "auto"}):
    body = {"model": "mock", "max_tokens": 1024, "messages": messages}
    return {**body, "tools": tools, "tool_choice": choice}

# %% declare
def declare(name, description, schema):
    return {"name": name, "description": description, "input_schema": schema}

# %% declare-strict
def declare(name, description, schema):
    return {"name": name, "description": description, "input_schema": schema, "strict": True}

# %% force
def force(name):
    return {"type": "tool", "name": name}

# %% closing
def closing_body(messages, tools):
    """Keep the tools declared, and forbid calling them."""
    return request_body(messages, tools, choice={"type": "none"})

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the reason for stopping."""
    blocks = body["content"]
    calls = [
        {"id": block["id"], "name": block["name"], "arguments": block["input"]}
        for block in blocks
        if block["type"] == "tool_use"
    ]
    message = {"role": "assistant", "content": blocks}
    text = "".join(block.get("text", "") for block in blocks)
    return {"messages": [message], "calls": calls, "text": text, "stop": body["stop_reason"]}

# %% results
def result_messages(results):
    """Answer each (call, text, is_error), all in one message."""
    blocks = [
        {"type": "tool_result", "tool_use_id": call["id"], "content": text, "is_error": is_error}
        for call, text, is_error in results
    ]
    return [{"role": "user", "content": blocks}]

# %% assemble
CUT_OFF = "max_tokens"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    blocks, buffers, stop = {}, {}, None
    for event in events:
        index, delta = event.get("index"), event.get("delta", {})
        if event["type"] == "content_block_start":
            blocks[index] = event["content_block"]
        elif "partial_json" in delta:
            buffers[index] = buffers.get(index, "") + delta["partial_json"]
        elif "text" in delta:
            blocks[index]["text"] += delta["text"]
        stop = delta.get("stop_reason") or stop
    if stop != CUT_OFF:
        for index, buffer in buffers.items():
            blocks[index]["input"] = json.loads(buffer or "{}")
    return {"content": list(blocks.values()), "stop_reason": stop}
