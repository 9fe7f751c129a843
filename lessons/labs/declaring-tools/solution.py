"""Lab 2: a strict tool. One way to pass."""

# %% set-up


# %% send


# %% request


# %% user


# %% read-reply


# %% arguments


# %% results


# %% declare-strict


# %% force


def book_return(order_id, reason, quantity, note=None):
    return {"fee": 3 * quantity}


SCHEMA = {
    "type": "object",
    "properties": {
        "order_id": {"type": "string"},
        "reason": {"type": "string", "enum": ["damaged", "wrong_item", "unwanted"]},
        "quantity": {"type": "integer"},
        # "Required, but may be null" is the "optional" that every strict mode takes.
        "note": {"type": ["string", "null"]},
    },
    "required": ["order_id", "reason", "quantity", "note"],
    "additionalProperties": False,
}
TOOLS = [declare("book_return", "Book the return of items, and give the fee.", SCHEMA)]

messages = [user("I would like to send these mugs back.")]
body = request_body(messages, TOOLS, choice=force("book_return"))
while True:
    reply = read_reply(json.load(send(PATH, body)))
    if not reply["calls"]:
        break
    messages += reply["messages"]
    messages += result_messages(
        (call, json.dumps(book_return(**arguments_of(call))), False) for call in reply["calls"]
    )
    # Left forced, the model would have to call again on every request.
    body = request_body(messages, TOOLS)

print(reply["text"])
