"""Lab 5: a loop that lasts. It runs, but does not pass yet. The TODOs are yours."""

# %% set-up


# %% send


# %% request


# %% user


# %% declare


# %% read-reply


# %% arguments


# %% results


# %% object-of


def get_history(order_id):
    return "\n".join(f"order {order_id}: scanned at depot {number}" for number in range(1, 31))


def track_shipment(tracking_number):
    return "in transit"


TEXT = {"type": "string"}
FUNCTIONS = {"get_history": get_history, "track_shipment": track_shipment}
TOOLS = [
    declare("get_history", "Every scan of an order.", object_of(order_id=TEXT)),
    declare("track_shipment", "Where a parcel is now.", object_of(tracking_number=TEXT)),
]


def run(call):
    return call, FUNCTIONS[call["name"]](**arguments_of(call)), False


def take_turn(messages, question):
    messages.append(user(question))
    # TODO: give the turn a budget.
    while True:
        # TODO: trim the messages to fit, and make send() wait out a 429.
        reply = read_reply(json.load(send(PATH, request_body(messages, TOOLS))))
        messages += reply["messages"]
        if not reply["calls"]:
            return reply["text"]
        messages += result_messages(map(run, reply["calls"]))


history = []
print(take_turn(history, "Audit this week's orders."))
print(take_turn(history, "Tell me when the last parcel arrives."))
