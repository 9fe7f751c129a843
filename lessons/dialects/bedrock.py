# %% request
PATH = "/model/mock/converse"  # Amazon Bedrock Converse


def request_body(messages, tools, choice={"auto": {}}):
    return {"messages": messages, "toolConfig": {"tools": tools, "toolChoice": choice}}

# %% user
def user(text):
    return {"role": "user", "content": [{"text": text}]}

# %% declare
def declare(name, description, schema):
    spec = {"name": name, "description": description}
    return {"toolSpec": {**spec, "inputSchema": {"json": schema}}}

# %% declare-strict
def declare(name, description, schema):
    spec = {"name": name, "description": description, "inputSchema": {"json": schema}}
    return {"toolSpec": {**spec, "strict": True}}

# %% force
def force(name):
    return {"tool": {"name": name}}

# %% closing
def closing_body(messages, tools):
    """Ask in words, after the last results, since no tool choice forbids a call."""
    *earlier, last = messages
    content = [*last["content"], {"text": "Stop calling tools, and answer with what you have."}]
    return request_body([*earlier, {**last, "content": content}], tools)

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the stop reason."""
    message = body["output"]["message"]
    calls = [
        {"id": use["toolUseId"], "name": use["name"], "arguments": use["input"]}
        for block in message["content"]
        if (use := block.get("toolUse"))
    ]
    text = "".join(block.get("text", "") for block in message["content"])
    stop = body["stopReason"]
    return {"messages": [message], "calls": calls, "text": text, "stop": stop}

# %% results
def result_messages(results):
    """Answer each (call, text, is_error), all in one message."""
    blocks = []
    for call, text, is_error in results:
        result = {"toolUseId": call["id"], "content": [{"text": text}]}
        if is_error:
            result["status"] = "error"  # Only some models take this field.
        blocks.append({"toolResult": result})
    return [{"role": "user", "content": blocks}]

# %% events
def events(response):
    """Yield the JSON that lies between each frame's headers and checksum."""
    while prelude := response.read(12):
        total = int.from_bytes(prelude[:4], "big")
        headers = int.from_bytes(prelude[4:8], "big")
        yield json.loads(response.read(total - 12)[headers:-4])

# %% stream
def stream(body):
    return events(send("/model/mock/converse-stream", body))

# %% assemble
CUT_OFF = "max_tokens"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    blocks, buffers, stop = {}, {}, None
    for event in events:
        index, delta = event.get("contentBlockIndex"), event.get("delta", {})
        if "start" in event:
            use = {**event["start"]["toolUse"], "input": {}}
            blocks[index] = {"toolUse": use}
        elif "toolUse" in delta:
            buffers[index] = buffers.get(index, "") + delta["toolUse"]["input"]
        elif "text" in delta:
            blocks.setdefault(index, {"text": ""})["text"] += delta["text"]
        stop = event.get("stopReason") or stop
    if stop != CUT_OFF:
        for index, buffer in buffers.items():
            blocks[index]["toolUse"]["input"] = json.loads(buffer or "{}")
    message = {"role": "assistant", "content": list(blocks.values())}
    return {"output": {"message": message}, "stopReason": stop}

# %% request-for
def request_for(
    history, tools, model="mock", choice={"auto": {}}, limit=1024, stream=False
):
    return f"/model/{model}/{'converse-stream' if stream else 'converse'}", {
        "messages": history,
        "toolConfig": {"tools": tools, "toolChoice": choice},
        "inferenceConfig": {"maxTokens": limit},
    }

# %% choices
AUTO, REQUIRED = {"auto": {}}, {"any": {}}

# %% finished
FINISHED = {"end_turn", "tool_use"}

# %% tokens
def tokens_in(body):
    return body["usage"]["totalTokens"]

# %% fragments
def fragments(events):
    """Yield each piece of argument text, with the position of its call."""
    for event in events:
        if use := event.get("delta", {}).get("toolUse"):
            yield event["contentBlockIndex"], use["input"]

# %% kind
def kind(message):
    keys = {key for block in message["content"] for key in block}
    if message["role"] == "assistant":
        return "call" if "toolUse" in keys else "answer"
    return "result" if "toolResult" in keys else "question"

# %% open-calls
def open_calls(history):
    blocks = history[-1]["content"] if history else []
    return [{"id": b["toolUse"]["toolUseId"]} for b in blocks if "toolUse" in b]
