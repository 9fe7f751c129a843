"""Lab 1: one round trip. It runs, but does not pass yet. The TODOs are yours."""

# %% set-up


# %% send


# %% request


# %% user


# %% get-stock


# TODO: declare get_stock.
TOOLS = []

messages = [user("Is the kettle in stock?")]
body = json.load(send(PATH, request_body(messages, TOOLS)))
print(json.dumps(body, indent=2))

# TODO: append the model's message, run its call, append the result, and ask again.
