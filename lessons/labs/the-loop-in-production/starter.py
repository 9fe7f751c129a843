"""Lab 5: a loop that lasts. It runs, and fails the first check. The TODOs are yours.

It needs only Python, and speaks OpenAI Chat Completions.
"""

import json
import os
import sys
import urllib.error
import urllib.request

# The page sets LAB_URL, and a download has your address filled in.
BASE_URL = os.environ.get("LAB_URL", "PASTE YOUR BASE URL HERE")
ENDPOINT = BASE_URL.removesuffix("/v1") + "/v1/chat/completions"


def complete(**body):
    """Send one request, and return the model's message."""
    request = urllib.request.Request(
        ENDPOINT,
        data=json.dumps({"model": "mock", **body}).encode(),
        headers={"Content-Type": "application/json"},
    )
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.load(response)["choices"][0]["message"]
    except urllib.error.HTTPError as error:
        sys.exit(f"HTTP {error.code}: {json.load(error)['error']['message']}")


def declare(name, description, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def get_history(order_id):
    return "\n".join(f"order {order_id}: scanned at depot {number}" for number in range(1, 31))


def track_shipment(tracking_number):
    return "in transit"


FUNCTIONS = {"get_history": get_history, "track_shipment": track_shipment}
TOOLS = [
    declare("get_history", "Every scan of an order.", order_id={"type": "string"}),
    declare("track_shipment", "Where a parcel is now.", tracking_number={"type": "string"}),
]


def result_of(call):
    output = FUNCTIONS[call["function"]["name"]](**json.loads(call["function"]["arguments"]))
    return {"role": "tool", "tool_call_id": call["id"], "content": output}


def take_turn(messages, question):
    messages.append({"role": "user", "content": question})
    # TODO: give the turn a budget.
    while True:
        # TODO: trim the messages to fit, and make complete() wait out a 429.
        message = complete(messages=messages, tools=TOOLS)
        messages.append(message)
        if not message.get("tool_calls"):
            return message["content"]
        messages += [result_of(call) for call in message["tool_calls"]]


history = []
print(take_turn(history, "Audit this week's orders."))
print(take_turn(history, "Tell me when the last parcel arrives."))
