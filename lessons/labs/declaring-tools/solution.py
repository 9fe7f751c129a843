"""Lab 2: a strict tool, forced once. One way to pass.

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


def book_return(order_id, reason, quantity, note=None):
    return {"fee": 3 * quantity}


TOOL = {
    "type": "function",
    "function": {
        "name": "book_return",
        "description": "Book the return of items from one order, and give the fee.",
        "strict": True,
        "parameters": {
            "type": "object",
            "properties": {
                "order_id": {"type": "string"},
                "reason": {"type": "string", "enum": ["damaged", "wrong_item", "unwanted"]},
                "quantity": {"type": "integer"},
                # Strict mode spells "optional" as "required, but may be null".
                "note": {"type": ["string", "null"]},
            },
            "required": ["order_id", "reason", "quantity", "note"],
            "additionalProperties": False,
        },
    },
}

messages = [{"role": "user", "content": "I would like to send these mugs back."}]
tool_choice = {"type": "function", "function": {"name": "book_return"}}
while True:
    message = complete(messages=messages, tools=[TOOL], tool_choice=tool_choice)
    messages.append(message)
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        output = book_return(**json.loads(call["function"]["arguments"]))
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(output)})
    # Left forced, the model would have to call again on every request.
    tool_choice = "auto"

print(message["content"])
