"""Lab 2: a strict tool, forced once. It runs, and fails the first check. The TODOs are yours.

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


# TODO: finish the declaration, and make it strict.
TOOL = {
    "type": "function",
    "function": {
        "name": "book_return",
        "parameters": {
            "type": "object",
            "properties": {"order_id": {"type": "string"}},
            "required": ["order_id"],
        },
    },
}

messages = [{"role": "user", "content": "I would like to send these mugs back."}]
# TODO: force the tool, but not for ever.
tool_choice = "auto"
while True:
    message = complete(messages=messages, tools=[TOOL], tool_choice=tool_choice)
    messages.append(message)
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        output = book_return(**json.loads(call["function"]["arguments"]))
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(output)})

print(message["content"])
