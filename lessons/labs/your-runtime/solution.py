"""Lab 4: the three gates. One way to pass."""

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


def parse(call):
    try:
        args = arguments_of(call)
    except ValueError as error:
        raise ValueError(f"the arguments are not valid JSON ({error}). Send them again.") from None
    if not isinstance(args, dict):
        raise ValueError("the arguments must be a JSON object.")
    return args


def validate(name, args):
    """Enough for these two tools. In a real runtime, use pydantic or jsonschema."""
    fields = SCHEMAS[name]["properties"]
    if args.keys() != fields.keys():
        raise ValueError(f"{name} takes exactly these arguments: {', '.join(fields)}.")
    for field, value in args.items():
        if fields[field]["type"] == "string":
            if not isinstance(value, str):
                raise ValueError(f"{field} must be a string, not {value!r}.")
        elif type(value) not in (int, float) or not value > 0:
            raise ValueError(f"{field} must be a number above 0, not {value!r}.")


def authorize(name, args):
    if name == "refund_order" and not args["order_id"].startswith("1"):
        raise ValueError("that order is not this customer's. Do not retry.")


def run(call):
    name = call["name"]
    if name not in FUNCTIONS:
        raise ValueError(f"there is no tool named {name}. Use one of: {', '.join(FUNCTIONS)}.")
    args = parse(call)
    validate(name, args)
    authorize(name, args)
    return json.dumps(FUNCTIONS[name](**args))


messages = [user("My kettle arrived broken. Can you help?")]
for _ in range(12):
    reply = read_reply(json.load(send(PATH, request_body(messages, TOOLS))))
    if not reply["calls"] and not reply["text"]:
        continue  # Some providers withhold a broken call. Keep nothing, and ask again.
    if not reply["calls"]:
        break
    results = []
    for call in reply["calls"]:
        try:
            results.append((call, run(call), False))
        except ValueError as error:
            # Every call gets a result. An error that the model can read is what allows a retry.
            results.append((call, f"Error: {error}", True))
    messages += reply["messages"] + result_messages(results)

print(reply["text"])
