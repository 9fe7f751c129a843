"""Lab 4: the three gates. One way to pass.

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
SCHEMAS = {tool["function"]["name"]: tool["function"]["parameters"] for tool in TOOLS}


def parse(text):
    try:
        args = json.loads(text)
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
    name = call["function"]["name"]
    if name not in FUNCTIONS:
        raise ValueError(f"there is no tool named {name}. Use one of: {', '.join(FUNCTIONS)}.")
    args = parse(call["function"]["arguments"])
    validate(name, args)
    authorize(name, args)
    return json.dumps(FUNCTIONS[name](**args))


messages = [{"role": "user", "content": "My kettle arrived broken. Can you help?"}]
for _ in range(10):
    message = complete(messages=messages, tools=TOOLS)
    messages.append(message)
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        try:
            content = run(call)
        except ValueError as error:
            # Every call gets a result. An error that the model can read is what allows a retry.
            content = f"Error: {error}"
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})

print(message["content"])
