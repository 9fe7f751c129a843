"""Lab 3: streamed calls. It runs, but does not pass yet. The TODOs are yours."""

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


def assemble(events):
    """Return the body that the request would have got without a stream."""
    # TODO: put the reply together from its fragments, for read_reply() to read.
    for event in events:
        print(event)
    sys.exit("The reply has not been put together yet.")


messages = [user("Check the stock, and reorder what we need.")]
for _ in range(10):
    body = request_body(messages, TOOLS)
    # TODO: ask for a stream, with assemble(stream(body)).
    reply = read_reply(json.load(send(PATH, body)))
    # TODO: are these calls safe to run?
    if not reply["calls"]:
        break
    messages += reply["messages"] + result_messages(map(run, reply["calls"]))

print(reply["text"])
