"""A HAR file, as a browser or a proxy saves its traffic."""

import base64
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.wire.transcript import JSONObject

NAME = "a HAR file"


def claims(item: JSONObject) -> bool:
    return isinstance(child(item, "log").get("entries"), list)


def read(items: list[Any]) -> Iterator[Excerpt]:
    for entry in (entry for item in items for entry in objects(item["log"]["entries"])):
        request = child(entry, "request")
        body = word(child(request, "postData"), "text")
        yield Excerpt(f"{body}\n{_response(entry)}", around=word(request, "url"))


def _response(entry: JSONObject) -> str:
    content = child(child(entry, "response"), "content")
    if content.get("encoding") != "base64":
        return word(content, "text")
    # Bedrock's binary stream is not text, and the request can be judged without it.
    with suppress(ValueError):
        return base64.b64decode(word(content, "text")).decode()
    return ""
