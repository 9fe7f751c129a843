"""Lab 4: the three gates. It runs, but does not pass yet. The TODOs are yours."""

# %% set-up


# %% send


# %% request


# %% user


# %% declare


# %% read-reply


# %% arguments


# %% results


# %% object-of


# %% get-stock


def refund_order(order_id, amount):
    return {"refunded": amount}


FUNCTIONS = {"get_stock": get_stock, "refund_order": refund_order}
SCHEMAS = {
    "get_stock": object_of(sku={"type": "string"}),
    "refund_order": object_of(
        order_id={"type": "string"}, amount={"type": "number", "exclusiveMinimum": 0}
    ),
}
TOOLS = [
    declare("get_stock", "Units of one product on hand.", SCHEMAS["get_stock"]),
    declare("refund_order", "Refund part of an order.", SCHEMAS["refund_order"]),
]


def run(call):
    # TODO: parse, validate and authorize before running anything.
    return json.dumps(FUNCTIONS[call["name"]](**arguments_of(call)))


messages = [user("My kettle arrived broken. Can you help?")]
for _ in range(12):
    reply = read_reply(json.load(send(PATH, request_body(messages, TOOLS))))
    # TODO: a reply with no calls and no text is not an answer.
    if not reply["calls"]:
        break
    results = []
    for call in reply["calls"]:
        try:
            results.append((call, run(call), False))
        except Exception as error:
            # TODO: what does the model get to hear about this?
            print(f"Skipping a call: {error}")
    messages += reply["messages"] + result_messages(results)

print(reply["text"])
