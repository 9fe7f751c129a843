# %% loop
DECLARED = {"tools": [
    {"toolSpec": {
        "name": name,
        "description": tool.__doc__,
        "inputSchema": {"json": tool.model_json_schema()},
    }}
    for name, tool in TOOLS.items()
]}


def result(call, text):
    content = [{"text": text}]  # only some models take `status` as well
    return {"toolResult": {"toolUseId": call["toolUseId"], "content": content}}


def calls_in(message):
    return [b["toolUse"] for b in message["content"] if "toolUse" in b]


def run(history, user, model="mock", max_steps=8, token_budget=20_000):
    spent = 0
    for _ in range(max_steps):
        path = f"/model/{model}/converse"
        body = post(path, messages=history, toolConfig=DECLARED)
        spent += body["usage"]["totalTokens"]
        if body["stopReason"] not in ("end_turn", "tool_use"):
            return f"Stopped: unfinished reply ({body['stopReason']})."

        reply = body["output"]["message"]
        if not reply["content"]:  # an empty turn cannot be sent back
            return "Stopped: empty reply."
        history.append(reply)
        if not calls_in(reply):
            return "".join(block.get("text", "") for block in reply["content"])
        history.append({"role": "user", "content": [  # together, in call order
            result(call, execute(call["name"], json.dumps(call["input"]), user))
            for call in calls_in(reply)
        ]})

        if spent >= token_budget:
            return "Stopped: out of tokens."
    return "Stopped: out of steps."


ASKED = "What is the status of order 1042?"
question = {"role": "user", "content": [{"text": ASKED}]}
for model in ["mock", "mock-bad-arguments", "mock-truncated", "mock-loop"]:
    print(run([question], "ada", model))

# %% trim
def kind(message):
    if message["role"] == "assistant":
        return "call" if calls_in(message) else "answer"
    has_results = any("toolResult" in block for block in message["content"])
    return "result" if has_results else "question"


def trim(history, keep):
    """Keep the customer's last `keep` turns."""
    starts = [i for i, m in enumerate(history) if kind(m) == "question"]
    return history[starts[-keep:][0]:]


history = []
for _ in range(3):
    history.append(question)
    run(history, "ada")

print([kind(m) for m in history[-2:]])
print([kind(m) for m in trim(history, keep=1)])

# %% crash
def close_open_calls(history):
    """Use on loading a transcript, before appending anything to it."""
    text = "Error: interrupted. It may or may not have run; check first."
    if history and kind(history[-1]) == "call":
        results = [result(call, text) for call in calls_in(history[-1])]
        history.append({"role": "user", "content": results})


crashed = history[:2]  # the question and the call
close_open_calls(crashed)
print([kind(m) for m in crashed])
