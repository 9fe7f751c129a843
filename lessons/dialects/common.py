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

# %% post
import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

BASE_URL = "http://127.0.0.1:8000/mock"


class Refused(Exception):
    """The provider answered with an error."""


def refusal_in(error):
    with error:
        text = error.read().decode(errors="replace")
    try:
        body = json.loads(text)
        text = body.get("error", body)["message"]
    except (ValueError, KeyError):
        pass  # a proxy's error page, say
    return Refused(f"HTTP {error.code}: {text}")


def http_request(path, body):
    headers = {"Content-Type": "application/json"}
    return Request(BASE_URL + path, json.dumps(body).encode(), headers)


def post(path, body):
    try:
        with urlopen(http_request(path, body), timeout=30) as response:
            return json.load(response)
    except HTTPError as error:
        raise refusal_in(error) from None

# %% ask
def ask(history, tools, **options):
    body = post(*request_for(history, tools, **options))
    return {**read_reply(body), "tokens": tokens_in(body)}

# %% ask-for-stream
def ask_for_stream(history, tools, **options):
    path, body = request_for(history, tools, stream=True, **options)
    with urlopen(http_request(path, body), timeout=30) as response:
        yield from events(response)

# %% choices
AUTO, REQUIRED = "auto", "required"

# %% tokens
def tokens_in(body):
    return body["usage"]["total_tokens"]
