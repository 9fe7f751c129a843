"""A transcript's messages as the steps of a sequence diagram."""

from collections.abc import Sequence
from typing import Any

from courseapp.ui import tiles
from courseapp.ui.diagram import Step
from courseapp.ui.payload import render_payload
from courseapp.ui.player import Payload
from courseapp.wire.dialects.base import Dialect
from courseapp.wire.transcript import Message, Request


def steps_from_request(request: Request, dialect: Dialect) -> list[Step]:
    """One step for each message, for when a transcript is all that is known."""
    steps = []
    for index, message in enumerate(request.messages):
        so_far = request.messages[: index + 1]
        from_model = message.role == "assistant"
        label = message_label(message)
        steps.append(
            Step(
                source="model" if from_model else "app",
                target="app" if from_model else "model",
                label=label,
                caption=f"Written by {'the model' if from_model else 'your app'}.",
                call_ids=tiles.call_ids(message),
                payload=message_payload(so_far, dialect, label),
                transcript=so_far,
                events=range(index, index + 1),
            )
        )
    return steps


def message_payload(messages: Sequence[Message], dialect: Dialect, title: str) -> Payload:
    frozen = tuple(messages)
    return lambda: render_payload(appended(frozen, dialect), title=title)


def message_label(message: Message) -> str:
    calls = message.calls
    if not calls:
        return tiles.kind_of(message).capitalize()
    return f"Call {calls[0].name}" if len(calls) == 1 else f"Make {len(calls)} calls"


def appended(messages: Sequence[Message], dialect: Dialect) -> Any:
    """The wire form of the last message: one object, or a list if it takes several."""

    def encoded(some: Sequence[Message]) -> list[Any]:
        return list(dialect.encode_request(Request(messages=list(some)))[dialect.history_key])

    # The earlier messages go through the encoder too: Gemini takes a result's name from its call.
    before, after = encoded(messages[:-1]), encoded(messages)
    # A result may be merged into the message before it, which is then the one to show.
    added = after[len(before) :] or after[-1:]
    return added[0] if len(added) == 1 else added
