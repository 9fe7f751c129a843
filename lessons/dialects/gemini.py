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
    declaration = {"name": name, "description": description}
    return {**declaration, "parametersJsonSchema": schema}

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
    """Return the messages to keep, the calls, the text and the stop reason."""
    candidate = body.get("candidates", [{}])[0]  # None if it was blocked.
    parts = candidate.get("content", {}).get("parts", [])
    calls = [
        {"id": c.get("id"), "name": c["name"], "arguments": c.get("args", {})}
        for part in parts
        if (c := part.get("functionCall"))
    ]
    message = {"role": "model", "parts": parts}
    text = "".join(part.get("text", "") for part in parts)
    stop = candidate.get("finishReason")
    return {"messages": [message], "calls": calls, "text": text, "stop": stop}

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
        # A call arrives whole, and is kept with any signature.
        candidate = event["candidates"][0]
        parts += candidate.get("content", {}).get("parts", [])
        stop = candidate.get("finishReason") or stop
    return {"candidates": [{"content": {"parts": parts}, "finishReason": stop}]}

# %% request-for
def request_for(
    history, tools, model="mock", choice="AUTO", limit=1024, stream=False
):
    method = "streamGenerateContent?alt=sse" if stream else "generateContent"
    return f"/v1beta/models/{model}:{method}", {
        "contents": history,
        "tools": [{"functionDeclarations": tools}],
        "toolConfig": {"functionCallingConfig": {"mode": choice}},
        "generationConfig": {"maxOutputTokens": limit},
    }

# %% choices
AUTO, REQUIRED = "AUTO", "ANY"

# %% finished
FINISHED = {"STOP"}

# %% tokens
def tokens_in(body):
    return body["usageMetadata"]["totalTokenCount"]

# %% fragments
def fragments(events):
    """Yield each call's position and arguments. Here they come in one piece."""
    contents = (event["candidates"][0].get("content", {}) for event in events)
    parts = (part for content in contents for part in content.get("parts", []))
    for position, part in enumerate(parts):
        if "functionCall" in part:
            yield position, json.dumps(part["functionCall"].get("args", {}))

# %% kind
def kind(turn):
    keys = {key for part in turn["parts"] for key in part}
    if turn["role"] == "model":
        return "call" if "functionCall" in keys else "answer"
    return "result" if "functionResponse" in keys else "question"

# %% open-calls
def open_calls(history):
    parts = history[-1]["parts"] if history else []
    calls = [part["functionCall"] for part in parts if "functionCall" in part]
    return [{"id": call.get("id"), "name": call["name"]} for call in calls]
