"""Spans in OpenInference's conventions, as Phoenix keeps them."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats import declarations, spans
from courseapp.engine.inspection.reading.formats.history import (
    History,
    child,
    dialect_of,
    objects,
    word,
)
from courseapp.engine.wire.transcript import JSONObject

NAME = "an OpenInference span"


def claims(item: JSONObject) -> bool:
    found = spans.attributes(item)
    is_flat = "llm.input_messages.0.message.role" in found or "llm.input_messages" in found
    return is_flat or "input_messages" in child(found, "llm")


def read(items: list[Any]) -> Iterator[History]:
    return map(_read_span, items)


def _read_span(span: JSONObject) -> History:
    llm = child(spans.nested(spans.attributes(span)), "llm")
    provider = word(llm, "provider") or word(llm, "system")
    history = History(NAME, dialect_of(provider), model=word(llm, "model_name"))
    for entry in spans.members(llm.get("tools")):
        declared = spans.parsed(child(spans.nested(entry), "tool").get("json_schema"))
        history.tools += declarations.tools_in(objects([declared]))
    spans.add_flat_messages(history, llm.get("input_messages"))
    sent = len(history.messages)
    spans.add_flat_messages(history, llm.get("output_messages"))
    return spans.finish(history, span, sent, word(llm, "finish_reason"))
