"""A cassette of VCR.py, or of Ruby's VCR."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject

NAME = "a VCR cassette"


def claims(item: JSONObject) -> bool:
    return any("request" in interaction for interaction in _interactions(item))


def read(items: list[Any]) -> Iterator[Excerpt]:
    for interaction in (interaction for item in items for interaction in _interactions(item)):
        request, response = child(interaction, "request"), child(interaction, "response")
        yield Excerpt(f"{_body(request)}\n{_body(response)}", around=word(request, "uri"))


def _interactions(item: JSONObject) -> list[JSONObject]:
    return objects(item.get("interactions") or item.get("http_interactions"))


def _body(side: JSONObject) -> str:
    if "parsed_body" in side:
        return jsontext.dump(side["parsed_body"])
    return word(side, "body") or word(child(side, "body"), "string") or word(side, "content")
