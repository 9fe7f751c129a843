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
    """Return the messages to keep, the calls, the text and the stop reason."""
    blocks = body["content"]
    calls = [
        {"id": block["id"], "name": block["name"], "arguments": block["input"]}
        for block in blocks
        if block["type"] == "tool_use"
    ]
    message = {"role": "assistant", "content": blocks}
    text = "".join(block.get("text", "") for block in blocks)
    stop = body["stop_reason"]
    return {"messages": [message], "calls": calls, "text": text, "stop": stop}

# %% results
def result_messages(results):
    """Answer each (call, text, is_error), all in one message."""
    blocks = [
        {
            "type": "tool_result",
            "tool_use_id": call["id"],
            "content": text,
            "is_error": is_error,
        }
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

# %% request-for
def request_for(
    history, tools, model="mock", choice={"type": "auto"}, limit=1024,
    stream=False,
):
    return "/v1/messages", {
        "model": model,
        "messages": history,
        "tools": tools,
        "tool_choice": choice,
        "max_tokens": limit,
        "stream": stream,
    }

# %% choices
AUTO, REQUIRED = {"type": "auto"}, {"type": "any"}

# %% finished
FINISHED = {"end_turn", "tool_use"}

# %% tokens
def tokens_in(body):
    # With caching on, add the two cache counts as well.
    return body["usage"]["input_tokens"] + body["usage"]["output_tokens"]

# %% fragments
def fragments(events):
    """Yield each piece of argument text, with the position of its call."""
    for event in events:
        if "partial_json" in event.get("delta", {}):
            yield event["index"], event["delta"]["partial_json"]

# %% kind
def kind(message):
    content = message["content"]
    types = [] if isinstance(content, str) else [b["type"] for b in content]
    if message["role"] == "assistant":
        return "call" if "tool_use" in types else "answer"
    return "result" if "tool_result" in types else "question"

# %% open-calls
def open_calls(history):
    if not history or kind(history[-1]) != "call":
        return []
    return [b for b in history[-1]["content"] if b["type"] == "tool_use"]
