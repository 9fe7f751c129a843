# %% loop
DECLARED = [{"functionDeclarations": [
    {
        "name": name,
        "description": tool.__doc__,
        "parametersJsonSchema": tool.model_json_schema(),
    }
    for name, tool in TOOLS.items()
]}]


def result(call, text):
    key = "error" if text.startswith("Error:") else "output"
    same = {field: call[field] for field in ("id", "name") if field in call}
    return {"functionResponse": {**same, "response": {key: text}}}


def calls_in(turn):
    parts = turn["parts"]
    return [part["functionCall"] for part in parts if "functionCall" in part]


def run(history, user, model="mock", max_steps=8, token_budget=20_000):
    spent = 0
    for _ in range(max_steps):
        path = f"/v1beta/models/{model}:generateContent"
        body = post(path, contents=history, tools=DECLARED)
        spent += body["usageMetadata"]["totalTokenCount"]
        candidate = body.get("candidates", [{}])[0]  # none if it was blocked
        if (finish := candidate.get("finishReason")) != "STOP":
            return f"Stopped: unfinished reply ({finish})."

        reply = candidate.get("content", {})
        if not reply.get("parts"):  # an empty turn cannot be sent back
            return "Stopped: empty reply."
        history.append(reply)  # whole, with any thought signatures
        if not calls_in(reply):  # STOP is also what a call ends with
            return "".join(p.get("text", "") for p in reply["parts"])
        history.append({"role": "user", "parts": [  # together, in call order
            result(c, execute(c["name"], json.dumps(c.get("args", {})), user))
            for c in calls_in(reply)
        ]})

        if spent >= token_budget:
            return "Stopped: out of tokens."
    return "Stopped: out of steps."


ASKED = "What is the status of order 1042?"
question = {"role": "user", "parts": [{"text": ASKED}]}
for model in ["mock", "mock-bad-arguments", "mock-truncated", "mock-loop"]:
    print(run([question], "ada", model))

# %% trim
def kind(turn):
    if turn["role"] == "model":
        return "call" if calls_in(turn) else "answer"
    has_results = any("functionResponse" in part for part in turn["parts"])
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
        history.append({"role": "user", "parts": results})


crashed = history[:2]  # the question and the call
close_open_calls(crashed)
print([kind(m) for m in crashed])
