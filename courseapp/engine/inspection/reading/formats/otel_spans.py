"""Spans in OpenTelemetry's GenAI conventions, and in the flattened form that came before."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats import declarations, otel_messages, spans
from courseapp.engine.inspection.reading.formats.history import (
    History,
    child,
    dialect_of,
    texts,
    word,
)
from courseapp.engine.wire.transcript import JSONObject

NAME = "an OpenTelemetry GenAI span"


def claims(item: JSONObject) -> bool:
    found = spans.attributes(item)
    has_messages = "gen_ai.input.messages" in found or "gen_ai.prompt.0.role" in found
    return has_messages and found.get("gen_ai.operation.name") != "execute_tool"


def read(items: list[Any]) -> Iterator[History]:
    return map(_read_span, items)


def _read_span(span: JSONObject) -> History:
    found = spans.nested(spans.attributes(span))
    gen_ai = child(found, "gen_ai")
    provider = word(child(gen_ai, "provider"), "name") or word(gen_ai, "system")
    history = History(NAME, dialect_of(provider), model=word(child(gen_ai, "request"), "model"))
    declared = child(gen_ai, "tool").get("definitions")
    declared = declared or child(child(found, "llm"), "request").get("functions")
    history.tools = declarations.tools_in(spans.members(declared))

    instructions = spans.members(gen_ai.get("system_instructions"))
    history.add("system", *texts([part.get("content") for part in instructions]))
    otel_messages.add_messages(history, spans.members(child(gen_ai, "input").get("messages")))
    spans.add_flat_messages(history, gen_ai.get("prompt"))
    sent = len(history.messages)
    output = spans.members(child(gen_ai, "output").get("messages"))
    otel_messages.add_messages(history, output)
    spans.add_flat_messages(history, gen_ai.get("completion"))
    output += spans.members(gen_ai.get("completion"))

    # A span may hold only what is new since the last one.
    first = next((message for message in history.messages if message.role != "system"), None)
    if first and first.role == "tool":
        history.unjudged += ("orphan-result",)
        history.notes.append("The span leaves out the history before its first result.")
    return spans.finish(history, span, sent, word(output[-1], "finish_reason") if output else "")
