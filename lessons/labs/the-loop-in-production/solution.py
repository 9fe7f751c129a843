"""Lab 5: a loop that lasts. One way to pass.

It needs only Python, and speaks OpenAI Chat Completions.
"""

import json
import os
import sys
import time
import urllib.error
import urllib.request

# The page sets LAB_URL, and a download has your address filled in.
BASE_URL = os.environ.get("LAB_URL", "PASTE YOUR BASE URL HERE")
ENDPOINT = BASE_URL.removesuffix("/v1") + "/v1/chat/completions"
CONTEXT_TOKENS = 1500
STEP_BUDGET = 10
RETRIES = 3


def complete(**body):
    """Send one request, waiting out any 429, and return the model's message."""
    request = urllib.request.Request(
        ENDPOINT,
        data=json.dumps({"model": "mock", **body}).encode(),
        headers={"Content-Type": "application/json"},
    )
    tries_left = RETRIES
    while True:
        try:
            with urllib.request.urlopen(request, timeout=30) as response:
                return json.load(response)["choices"][0]["message"]
        except urllib.error.HTTPError as error:
            if error.code != 429 or not tries_left:
                sys.exit(f"HTTP {error.code}: {json.load(error)['error']['message']}")
            tries_left -= 1
            time.sleep(float(error.headers.get("Retry-After", 1)))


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


def trim(messages):
    """Drop the oldest replies, each with its results, until the rest fits."""
    while len(json.dumps([messages, TOOLS])) / 4 > CONTEXT_TOKENS:
        calling = [index for index, message in enumerate(messages) if message.get("tool_calls")]
        if len(calling) < 2:
            return  # The newest results are the ones that the model is waiting for.
        start = calling[0]
        del messages[start : start + 1 + len(messages[start]["tool_calls"])]


def take_turn(messages, question):
    messages.append({"role": "user", "content": question})
    for step in range(STEP_BUDGET + 1):
        trim(messages)
        # With the budget spent, the model has to answer from what it has.
        tool_choice = "auto" if step < STEP_BUDGET else "none"
        message = complete(messages=messages, tools=TOOLS, tool_choice=tool_choice)
        messages.append(message)
        if not message.get("tool_calls"):
            break
        messages += [result_of(call) for call in message["tool_calls"]]
    return message["content"]


history = []
print(take_turn(history, "Audit this week's orders."))
print(take_turn(history, "Tell me when the last parcel arrives."))
