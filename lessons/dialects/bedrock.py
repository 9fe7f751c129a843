# %% request
PATH = "/model/mock/converse"  # Amazon Bedrock Converse


def request_body(messages, tools, choice={"auto": {}}):
    return {"messages": messages, "toolConfig": {"tools": tools, "toolChoice": choice}}

# %% user
def user(text):
    return {"role": "user", "content": [{"text": text}]}

# %% declare
def declare(name, description, schema):
    return {"toolSpec": {"name": name, "description": description, "inputSchema": {"json": schema}}}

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
    """Return the messages to keep, the calls, the text and the reason for stopping."""
    message = body["output"]["message"]
    calls = [
        {"id": use["toolUseId"], "name": use["name"], "arguments": use["input"]}
        for block in message["content"]
        if (use := block.get("toolUse"))
    ]
    text = "".join(block.get("text", "") for block in message["content"])
    return {"messages": [message], "calls": calls, "text": text, "stop": body["stopReason"]}

# %% results
def result_messages(results):
    """Answer each (call, text, is_error), all in one message."""
    blocks = []
    for call, text, is_error in results:
        status = "error" if is_error else "success"
        result = {"toolUseId": call["id"], "content": [{"text": text}], "status": status}
        blocks.append({"toolResult": result})
    return [{"role": "user", "content": blocks}]

# %% events
def events(response):
    """Yield the JSON of each binary frame: two lengths, a checksum, headers, JSON, a checksum."""
    while prelude := response.read(12):
        total, headers = int.from_bytes(prelude[:4], "big"), int.from_bytes(prelude[4:8], "big")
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
            blocks[index] = {"toolUse": {**event["start"]["toolUse"], "input": {}}}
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
