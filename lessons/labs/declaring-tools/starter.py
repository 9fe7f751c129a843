"""Lab 2: a strict tool. It runs, but does not pass yet. The TODOs are yours."""

# %% set-up


# %% send


# %% request


# %% user


# %% read-reply


# %% arguments


# %% results


# %% declare


def book_return(order_id, reason, quantity, note=None):
    return {"fee": 3 * quantity}


# TODO: finish the schema, describe the tool, and have declare() make it strict.
SCHEMA = {
    "type": "object",
    "properties": {"order_id": {"type": "string"}},
    "required": ["order_id"],
}
TOOLS = [declare("book_return", "?", SCHEMA)]

messages = [user("I would like to send these mugs back.")]
# TODO: pass a choice that forces the tool, but not for ever.
body = request_body(messages, TOOLS)
while True:
    reply = read_reply(json.load(send(PATH, body)))
    if not reply["calls"]:
        break
    messages += reply["messages"]
    messages += result_messages(
        (call, json.dumps(book_return(**arguments_of(call))), False) for call in reply["calls"]
    )
    body = request_body(messages, TOOLS)

print(reply["text"])
