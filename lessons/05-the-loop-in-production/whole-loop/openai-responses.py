# %% loop
DECLARED = [
    {
        "type": "function",
        "name": name,
        "description": tool.__doc__,
        "parameters": tool.model_json_schema(),
    }
    for name, tool in TOOLS.items()
]


def result(call, text):
    call_id = call["call_id"]  # not the item's own `id`
    return {"type": "function_call_output", "call_id": call_id, "output": text}


def run(history, user, model="mock", max_steps=8, token_budget=20_000):
    spent = 0
    for _ in range(max_steps):
        body = post("/v1/responses", model=model, input=history, tools=DECLARED)
        spent += body["usage"]["total_tokens"]
        if body["status"] != "completed":
            return f"Stopped: unfinished reply ({body['status']})."

        reply = body["output"]
        history += reply  # every item, reasoning included
        calls = [item for item in reply if item["type"] == "function_call"]
        if not calls:
            said = [item for item in reply if item["type"] == "message"]
            parts = [part for item in said for part in item["content"]]
            return "".join(p.get("text") or p.get("refusal", "") for p in parts)
        for call in calls:  # results go back in call order
            text = execute(call["name"], call["arguments"], user)
            history.append(result(call, text))

        if spent >= token_budget:
            return "Stopped: out of tokens."
    return "Stopped: out of steps."


ASKED = "What is the status of order 1042?"
question = {"role": "user", "content": ASKED}
for model in ["mock", "mock-bad-arguments", "mock-truncated", "mock-loop"]:
    print(run([question], "ada", model))

# %% trim
KINDS = {
    "developer": "system",
    "user": "question",
    "function_call": "call",
    "function_call_output": "result",
    "assistant": "answer",
}


def kind(item):
    name = item.get("role") or item["type"]
    return KINDS.get(name, name)


def trim(history, keep):
    """Keep the system prompt and the customer's last `keep` turns."""
    system = [m for m in history if kind(m) == "system"]
    rest = [m for m in history if kind(m) != "system"]
    starts = [i for i, m in enumerate(rest) if kind(m) == "question"]
    return system + rest[starts[-keep:][0]:]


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
    answered = {m["call_id"] for m in history if kind(m) == "result"}
    calls = [m for m in history if kind(m) == "call"]
    history += [result(c, text) for c in calls if c["call_id"] not in answered]


crashed = history[:2]  # the question and the call
close_open_calls(crashed)
print([kind(m) for m in crashed])
