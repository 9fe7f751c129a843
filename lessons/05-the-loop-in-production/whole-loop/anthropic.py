# %% loop
DECLARED = [
    {
        "name": name,
        "description": tool.__doc__,
        "input_schema": tool.model_json_schema(),
    }
    for name, tool in TOOLS.items()
]


def result(call, text):
    return {
        "type": "tool_result",
        "tool_use_id": call["id"],
        "content": text,
        "is_error": text.startswith("Error:"),
    }


def calls_in(blocks):
    return [block for block in blocks if block["type"] == "tool_use"]


def run(history, user, model="mock", max_steps=8, token_budget=20_000):
    spent = 0
    for _ in range(max_steps):
        body = post(
            "/v1/messages",
            model=model, max_tokens=1024, messages=history, tools=DECLARED,
        )
        # With caching on, add the two cache counts as well.
        spent += body["usage"]["input_tokens"] + body["usage"]["output_tokens"]
        if body["stop_reason"] not in ("end_turn", "tool_use"):
            return f"Stopped: unfinished reply ({body['stop_reason']})."

        if not (blocks := body["content"]):  # an empty turn cannot be sent back
            return "Stopped: empty reply."
        history.append({"role": "assistant", "content": blocks})
        if not calls_in(blocks):
            return "".join(block.get("text", "") for block in blocks)
        history.append({"role": "user", "content": [  # together, in call order
            result(call, execute(call["name"], json.dumps(call["input"]), user))
            for call in calls_in(blocks)
        ]})

        if spent >= token_budget:
            return "Stopped: out of tokens."
    return "Stopped: out of steps."


ASKED = "What is the status of order 1042?"
question = {"role": "user", "content": ASKED}
for model in ["mock", "mock-bad-arguments", "mock-truncated", "mock-loop"]:
    print(run([question], "ada", model))

# %% trim
def kind(message):
    content = message["content"]
    types = [] if isinstance(content, str) else [b["type"] for b in content]
    if message["role"] == "assistant":
        return "call" if "tool_use" in types else "answer"
    return "result" if "tool_result" in types else "question"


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
        results = [result(c, text) for c in calls_in(history[-1]["content"])]
        history.append({"role": "user", "content": results})


crashed = history[:2]  # the question and the call
close_open_calls(crashed)
print([kind(m) for m in crashed])
