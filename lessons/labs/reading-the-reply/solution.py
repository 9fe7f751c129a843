"""Lab 3: streamed calls. One way to pass.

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


def chunks(**body):
    """Send one request, and yield the first choice of each server-sent event."""
    request = urllib.request.Request(
        ENDPOINT,
        data=json.dumps({"model": "mock", **body}).encode(),
        headers={"Content-Type": "application/json"},
    )
    try:
        with urllib.request.urlopen(request, timeout=30) as response:
            for line in response:
                if line.startswith(b"data: {"):
                    yield from json.loads(line.removeprefix(b"data: "))["choices"][:1]
    except urllib.error.HTTPError as error:
        sys.exit(f"HTTP {error.code}: {json.load(error)['error']['message']}")


def declare(name, description, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    function = {"name": name, "description": description, "parameters": parameters}
    return {"type": "function", "function": function}


def get_stock(sku):
    return {"units": sum(int(character) for character in sku if character.isdigit())}


def reorder(sku, quantity):
    return {"ordered": quantity}


FUNCTIONS = {"get_stock": get_stock, "reorder": reorder}
TOOLS = [
    declare("get_stock", "Units of one product on hand.", sku={"type": "string"}),
    declare("reorder", "Order more units.", sku={"type": "string"}, quantity={"type": "integer"}),
]


def read_reply(messages):
    """Return the model's message, and the reason why it stopped."""
    text, calls, finish_reason = "", {}, None
    for choice in chunks(messages=messages, tools=TOOLS, stream=True):
        finish_reason = choice.get("finish_reason") or finish_reason
        text += choice["delta"].get("content") or ""
        for fragment in choice["delta"].get("tool_calls") or []:
            # Only the first fragment has the id and name. The index is what joins them.
            index, function = fragment["index"], fragment["function"]
            if index not in calls:
                start = {"name": function["name"], "arguments": ""}
                calls[index] = {"id": fragment["id"], "type": "function", "function": start}
            calls[index]["function"]["arguments"] += function.get("arguments", "")
    message = {"role": "assistant", "content": text or None}
    if calls:
        message["tool_calls"] = list(calls.values())
    return message, finish_reason


messages = [{"role": "user", "content": "Check the stock, and reorder what we need."}]
for _ in range(10):
    message, finish_reason = read_reply(messages)
    if finish_reason == "length":
        # Run nothing, keep nothing, and ask again. With a real model, raise the limit too.
        continue
    messages.append(message)
    if not message.get("tool_calls"):
        break
    for call in message["tool_calls"]:
        function = call["function"]
        output = FUNCTIONS[function["name"]](**json.loads(function["arguments"]))
        messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(output)})

print(message["content"])
