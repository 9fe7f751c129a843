# %% loop
DECLARED = [
    {"type": "function", "function": {
        "name": name,
        "description": tool.__doc__,
        "parameters": tool.model_json_schema(),
    }}
    for name, tool in TOOLS.items()
]


def result(call, text):
    return {"role": "tool", "tool_call_id": call["id"], "content": text}


def run(history, user, model="mock", max_steps=8, token_budget=20_000):
    spent = 0
    for _ in range(max_steps):
        body = post(
            "/v1/chat/completions",
            model=model, messages=history, tools=DECLARED,
        )
        spent += body["usage"]["total_tokens"]
        choice = body["choices"][0]
        if choice["finish_reason"] not in ("stop", "tool_calls"):
            return f"Stopped: unfinished reply ({choice['finish_reason']})."

        reply = choice["message"]
        history.append(reply)
        if not reply.get("tool_calls"):
            return reply["content"] or reply.get("refusal")
        for call in reply["tool_calls"]:  # results go back in call order
            function = call["function"]
            text = execute(function["name"], function["arguments"], user)
            history.append(result(call, text))

        if spent >= token_budget:
            return "Stopped: out of tokens."
    return "Stopped: out of steps."


ASKED = "What is the status of order 1042?"
question = {"role": "user", "content": ASKED}
for model in ["mock", "mock-bad-arguments", "mock-truncated", "mock-loop"]:
    print(run([question], "ada", model))

# %% trim
def kind(message):
    if message["role"] == "assistant":
        return "call" if message.get("tool_calls") else "answer"
    return {"user": "question", "tool": "result"}.get(message["role"], "system")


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
    answered = {m.get("tool_call_id") for m in history}
    turns = [m for m in history if m["role"] == "assistant"]
    calls = (turns[-1].get("tool_calls") or []) if turns else []
    history += [result(c, text) for c in calls if c["id"] not in answered]


crashed = history[:2]  # the question and the call
close_open_calls(crashed)
print([kind(m) for m in crashed])
