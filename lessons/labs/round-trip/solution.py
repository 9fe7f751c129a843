"""Lab 1: one round trip. One way to pass."""

# %% set-up


# %% send


# %% request


# %% user


# %% declare


# %% read-reply


# %% arguments


# %% results


# %% get-stock


SCHEMA = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}
TOOLS = [declare("get_stock", "Units of one product on hand.", SCHEMA)]

messages = [user("Is the kettle in stock?")]
reply = read_reply(json.load(send(PATH, request_body(messages, TOOLS))))

# The API remembers nothing, so the model's own message goes back too.
messages += reply["messages"]
messages += result_messages(
    (call, json.dumps(get_stock(**arguments_of(call))), False) for call in reply["calls"]
)

print(read_reply(json.load(send(PATH, request_body(messages, TOOLS))))["text"])
