"""One message of a transcript: its label, and its JSON in a dialect."""

from collections.abc import Sequence
from typing import Any

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Message, Request
from courseapp.web.ui import tiles
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Payload


def message_payload(messages: Sequence[Message], dialect: Dialect, title: str) -> Payload:
    frozen = tuple(messages)
    return lambda: render_payload(appended(frozen, dialect), title=title)


def message_label(message: Message) -> str:
    calls = message.calls
    if not calls:
        return tiles.kind_of(message).capitalize()
    return f"Call {calls[0].name}" if len(calls) == 1 else f"Make {len(calls)} calls"


def appended(messages: Sequence[Message], dialect: Dialect) -> Any:
    """Encode the last message as one object, or as a list if it takes several."""

    def encoded(some: Sequence[Message]) -> list[Any]:
        return list(dialect.encode_request(Request(messages=list(some)))[dialect.history_key])

    # The earlier messages go through the encoder too: Gemini takes a result's name from its call.
    before, after = encoded(messages[:-1]), encoded(messages)
    # A result may be merged into the message before it, which is then the one to show.
    added = after[len(before) :] or after[-1:]
    return added[0] if len(added) == 1 else added
