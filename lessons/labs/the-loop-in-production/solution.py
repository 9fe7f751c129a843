"""Lab 5: a loop that lasts. One way to pass."""

import time
# %% set-up


# %% request


# %% user


# %% declare


# %% read-reply


# %% arguments


# %% results


# %% closing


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


def send(path, body, retries=3):
    """Send one request, waiting out any 429, and return the open response."""
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(BASE_URL + path, json.dumps(body).encode(), headers)
    try:
        return urllib.request.urlopen(request, timeout=30)
    except urllib.error.HTTPError as error:
        if error.code == 429 and retries:
            time.sleep(float(error.headers.get("Retry-After", 1)))
            return send(path, body, retries - 1)
        problem = json.load(error)
        sys.exit(f"HTTP {error.code}: {problem.get('error', problem)['message']}")


CONTEXT_TOKENS = 1500
STEP_BUDGET = 10


def trim(groups):
    """Drop the oldest replies, each with its results, until the rest fits."""
    while len(json.dumps([groups, TOOLS])) / 4 > CONTEXT_TOKENS:
        steps = [group for group in groups if group["is_step"]]
        if len(steps) < 2:
            return  # The newest results are the ones that the model is waiting for.
        groups.remove(steps[0])


def take_turn(groups, question):
    """A group is a question, an answer, or a step: a reply with the results of its calls."""
    groups.append({"is_step": False, "messages": [user(question)]})
    for step in range(STEP_BUDGET + 1):
        trim(groups)
        messages = [message for group in groups for message in group["messages"]]
        # With the budget spent, the model has to answer from what it has.
        build = request_body if step < STEP_BUDGET else closing_body
        reply = read_reply(json.load(send(PATH, build(messages, TOOLS))))
        if not reply["calls"]:
            groups.append({"is_step": False, "messages": reply["messages"]})
            break
        results = result_messages(map(run, reply["calls"]))
        groups.append({"is_step": True, "messages": reply["messages"] + results})
    return reply["text"]


history = []
print(take_turn(history, "Audit this week's orders."))
print(take_turn(history, "Tell me when the last parcel arrives."))
