"""Streams that go wrong after the 200: slow, stopped early, or ended by an error."""

from dataclasses import dataclass, replace
from itertools import islice

from courseapp.engine.mock.serving.faults import cut_point
from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.transcript import Call, Part, Reply, Request, Text

# From the first byte of a slow reply to its last, however long it is.
SLOW_SECONDS = 4.0


@dataclass(frozen=True, slots=True)
class FaultyStream:
    # What the model meant to send.
    reply: Reply
    # `slow-stream`, `dropped-stream` or `stream-error`.
    failure: str

    @property
    def is_broken(self) -> bool:
        """Whether the reply never arrives whole."""
        return self.failure != "slow-stream"

    def events(self, request: Request, dialect: Dialect, *, seed: int = 0) -> list[StreamEvent]:
        """List the events that are sent before the failure."""
        events = list(dialect.stream(self.reply, request, seed=seed))
        if not self.is_broken:
            return events
        # Up to where it differs from a reply with another ending. That needs no dialect's help.
        other = dialect.stream(_with_another_ending(self.reply), request, seed=seed)
        differences = (at for at, event in enumerate(other) if events[at : at + 1] != [event])
        sent = events[: next(differences, len(events) // 2)]
        return [*sent, error_event(dialect, sent)] if self.failure == "stream-error" else sent

    def frames(self, request: Request, dialect: Dialect, *, seed: int = 0) -> list[bytes]:
        events = self.events(request, dialect, seed=seed)
        # A broken stream lacks whatever the framing adds at the end, such as `[DONE]`.
        return list(islice(dialect.frame(events), len(events) if self.is_broken else None))


def _with_another_ending(reply: Reply) -> Reply:
    """Blank the end of the last part, keeping its length so that it splits the same way."""
    parts: list[Part] = [*reply.message.parts]
    match parts[-1:]:
        case [Call(arguments=text) as call]:
            parts[-1] = replace(call, arguments=text[: cut_point(text)].ljust(len(text), "\0"))
        case [Text(text=text)]:
            parts[-1] = Text(text=text[: len(text) // 2].ljust(len(text), "\0"))
    return replace(reply, message=replace(reply.message, parts=parts))


def error_event(dialect: Dialect, sent: list[StreamEvent], message: str = "") -> StreamEvent:
    """Make the event that ends a stream in an error, in the provider's words unless given some."""
    event = dialect.error_event(len(sent))
    if message:
        event.data.get("error", event.data)["message"] = message
    return event
