"""Lab 1: one round trip. It runs, and fails the first check. The TODOs are yours.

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


def get_stock(sku):
    return {"units": sum(int(character) for character in sku if character.isdigit())}


# TODO: declare get_stock.
TOOLS = []

messages = [{"role": "user", "content": "Is the kettle in stock?"}]
message = complete(messages=messages, tools=TOOLS)
print(json.dumps(message, indent=2))

# TODO: append the model's message, run its call, append the result, and ask again.
