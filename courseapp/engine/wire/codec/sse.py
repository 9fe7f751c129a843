"""Server-sent events."""

import re
from collections.abc import Iterable, Iterator

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.dialect import Dialect, StreamEvent

DONE = b"[DONE]"
# A final CR is held back: its LF may be in the next chunk.
_LINE_END = re.compile(rb"\r\n|\n|\r(?!\Z)")


class SSEDialect(Dialect):
    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        for event in events:
            name = b"event: %s\n" % event.name.encode() if event.name else b""
            yield b"%sdata: %s\n\n" % (name, jsontext.dump_bytes(event.data))

    def unframe(self, chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
        name: str | None = None
        data: list[bytes] = []
        for line in _lines(chunks):
            field, _, value = line.partition(b":")
            if field == b"event":
                name = value.strip().decode(errors="replace")
            elif field == b"data":
                data.append(value.removeprefix(b" "))
            elif not line:
                if data and data != [DONE]:
                    yield StreamEvent(name, Fields(jsontext.load(b"\n".join(data)), (), "").raw)
                name, data = None, []


def typed_event(kind: str, **data: object) -> StreamEvent:
    """Make an event that has its name both on the `event:` line and as `type`."""
    return StreamEvent(kind, {"type": kind, **data})


def _lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        *lines, rest = _LINE_END.split(rest + chunk)
        yield from lines
    if rest.endswith(b"\r"):
        yield rest[:-1]
