"""A streamed reply, event by event, with what each one adds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from courseapp.engine.runtime.events import clip
from courseapp.engine.runtime.history import RunExchange
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import Message


@dataclass(frozen=True, slots=True)
class Fragment:
    # The event as text, split around the piece of prose or arguments that it carries.
    before: str
    piece: str
    after: str
    # The reply so far, as a client would have put it together.
    assembled: str


def fragments_of(exchange: RunExchange) -> Iterator[Fragment]:
    stream = exchange.fragments
    buffers: dict[int, str] = {}
    # Some dialects repeat one envelope around every event, which would bury the news.
    envelope = _shared_keys(stream)
    message = Message(role="assistant")
    for count, event in enumerate(stream, 1):
        # An error event adds nothing, and raises.
        with suppress(ValueError):
            message = exchange.dialect.accumulate(stream[:count]).message
        # An accumulator reads an empty buffer as {}, which nobody sent.
        arguments = ["" if call.arguments == "{}" else call.arguments for call in message.calls]
        texts = [message.text, *arguments]
        piece = "".join(text.removeprefix(buffers.get(i, "")) for i, text in enumerate(texts))
        buffers = dict(enumerate(texts))
        text = _as_text(event, envelope if count > 1 else set())
        calls = (f"{call.name} {args}" for call, args in zip(message.calls, arguments, strict=True))
        assembled = "\n".join(filter(None, (message.text[-300:], *calls)))
        before, found, after = text.rpartition(jsontext.dump(piece)) if piece else (text, "", "")
        yield Fragment(before, found, after, assembled)


def _shared_keys(stream: list[StreamEvent]) -> set[str]:
    first = stream[0].data if stream else {}
    return {key for key in first if all(event.data.get(key) == first[key] for event in stream)}


def _as_text(event: StreamEvent, hidden: set[str]) -> str:
    data = jsontext.dump({key: value for key, value in event.data.items() if key not in hidden})
    data = f"{{…,{data[1:]}" if hidden else data
    return clip(f"{event.name} {data}" if event.name else data, 500)
