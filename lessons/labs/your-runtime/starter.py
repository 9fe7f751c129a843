"""Lab 4: the three gates. It runs, and fails the first check. The TODOs are yours.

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


def get_stock(sku):
    return {"units": sum(int(character) for character in sku if character.isdigit())}


def refund_order(order_id, amount):
    return {"refunded": amount}


FUNCTIONS = {"get_stock": get_stock, "refund_order": refund_order}
TOOLS = [
    declare("get_stock", "Units of one product on hand.", sku={"type": "string"}),
    declare(
        "refund_order",
        "Refund part of an order.",
        order_id={"type": "string"},
        amount={"type": "number", "exclusiveMinimum": 0},
    ),
]


def run(call):
    # TODO: parse, validate and authorize before running anything.
    function = call["function"]
    return json.dumps(FUNCTIONS[function["name"]](**json.loads(function["arguments"])))


messages = [{"role": "user", "content": "My kettle arrived broken. Can you help?"}]
for _ in range(10):
    message = complete(messages=messages, tools=TOOLS)
    messages.append(message)
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        try:
            content = run(call)
        except Exception as error:
            # TODO: what does the model get to hear about this?
            print(f"Skipping a call: {error}")
            continue
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})

print(message["content"])
