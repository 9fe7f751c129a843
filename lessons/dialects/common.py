# %% set-up
import json
import os
import sys
import urllib.error
import urllib.request

# The page sets LAB_URL, and a download has your address filled in.
BASE_URL = os.environ.get("LAB_URL", "PASTE YOUR BASE URL HERE").removesuffix("/v1")

# %% send
def send(path, body):
    """Send one request, and return the open response."""
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(BASE_URL + path, json.dumps(body).encode(), headers)
    try:
        return urllib.request.urlopen(request, timeout=30)
    except urllib.error.HTTPError as error:
        problem = json.load(error)
        sys.exit(f"HTTP {error.code}: {problem.get('error', problem)['message']}")

# %% object-of
def object_of(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}

# %% get-stock
def get_stock(sku):
    return {"units": sum(int(character) for character in sku if character.isdigit())}

# %% events
def events(response):
    """Yield the JSON of each server-sent event."""
    for line in response:
        if line.startswith(b"data: {"):
            yield json.loads(line.removeprefix(b"data: "))

# %% stream
def stream(body):
    return events(send(PATH, {**body, "stream": True}))

# %% user
def user(text):
    return {"role": "user", "content": text}

# %% arguments
def arguments_of(call):
    return call["arguments"]  # Already an object.

# %% closing
def closing_body(messages, tools):
    """Keep the tools declared, and forbid calling them."""
    return request_body(messages, tools, choice="none")
