"""Lab 3: streamed calls. One way to pass."""

# %% set-up


# %% send


# %% request


# %% user


# %% declare


# %% read-reply


# %% arguments


# %% results


# %% events


# %% stream


# %% assemble


# %% object-of


# %% get-stock


def reorder(sku, quantity):
    return {"ordered": quantity}


SKU, QUANTITY = {"type": "string"}, {"type": "integer"}
FUNCTIONS = {"get_stock": get_stock, "reorder": reorder}
TOOLS = [
    declare("get_stock", "Units of one product on hand.", object_of(sku=SKU)),
    declare("reorder", "Order more units.", object_of(sku=SKU, quantity=QUANTITY)),
]


def run(call):
    return call, json.dumps(FUNCTIONS[call["name"]](**arguments_of(call))), False


messages = [user("Check the stock, and reorder what we need.")]
for _ in range(10):
    reply = read_reply(assemble(stream(request_body(messages, TOOLS))))
    if reply["stop"] == CUT_OFF:
        # Run nothing, keep nothing, and ask again. With a real model, raise the limit too.
        continue
    if not reply["calls"]:
        break
    messages += reply["messages"] + result_messages(map(run, reply["calls"]))

print(reply["text"])
