# %% request
PATH = "/v1beta/models/mock:generateContent"  # Gemini


def request_body(messages, tools, choice={"mode": "AUTO"}):
    body = {"contents": messages, "tools": [{"functionDeclarations": tools}]}
    return {**body, "toolConfig": {"functionCallingConfig": choice}}

# %% user
def user(text):
    return {"role": "user", "parts": [{"text": text}]}

# %% declare
def declare(name, description, schema):
    return {"name": name, "description": description, "parametersJsonSchema": schema}

# %% declare-strict
def declare(name, description, schema):
    # A declaration has no strict field here.
    return {"name": name, "description": description, "parametersJsonSchema": schema}

# %% force
def force(name):
    return {"mode": "ANY", "allowedFunctionNames": [name]}

# %% closing
def closing_body(messages, tools):
    """Keep the tools declared, and forbid calling them."""
    return request_body(messages, tools, choice={"mode": "NONE"})

# %% read-reply
def read_reply(body):
    """Return the messages to keep, the calls, the text and the reason for stopping."""
    candidate = body["candidates"][0]
    parts = candidate.get("content", {}).get("parts", [])
    calls = [
        {"id": call.get("id"), "name": call["name"], "arguments": call.get("args", {})}
        for part in parts
        if (call := part.get("functionCall"))
    ]
    message = {"role": "model", "parts": parts}
    text = "".join(part.get("text", "") for part in parts)
    return {"messages": [message], "calls": calls, "text": text, "stop": candidate["finishReason"]}

# %% results
def result_messages(results):
    """Answer each (call, text, is_error), all in one turn."""
    parts = []
    for call, text, is_error in results:
        response = {"error": text} if is_error else {"output": text}
        answer = {"id": call["id"], "name": call["name"], "response": response}
        parts.append({"functionResponse": answer})
    return [{"role": "user", "parts": parts}]

# %% stream
def stream(body):
    return events(send("/v1beta/models/mock:streamGenerateContent?alt=sse", body))

# %% assemble
CUT_OFF = "MAX_TOKENS"


def assemble(events):
    """Return the body that the request would have got without a stream."""
    parts, stop = [], None
    for event in events:
        # A call arrives whole, so its part is kept as it is, with any signature.
        candidate = event["candidates"][0]
        parts += candidate.get("content", {}).get("parts", [])
        stop = candidate.get("finishReason") or stop
    return {"candidates": [{"content": {"parts": parts}, "finishReason": stop}]}
