"""A request and its response as plain text, to be stored or drawn. No header is part of it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from courseapp.engine.mock.api import reading
from courseapp.engine.mock.api.http import Received
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.transcript import Reply, Request

# The status of a request whose client left before any answer, as nginx logs it.
CLIENT_LEFT = 499


@dataclass(frozen=True, kw_only=True)
class Capture:
    dialect: str
    # The compatible server whose rules applied, if any.
    server: str = ""
    path: str = ""
    model: str
    streamed: bool
    # The body as it was sent, which may not be JSON. Empty if it was too large to keep.
    request: str
    # The body with its stored history written out, if it pointed to one.
    history: str = ""
    status: int
    # JSON. For a stream it is the reply put together, or the list of events if it broke off.
    response: str

    @property
    def api(self) -> Dialect:
        return DIALECTS[self.dialect].on(SERVERS.get(self.server))

    @property
    def url_path(self) -> str:
        return self.path or self.api.url_path(self.model, stream=self.streamed)

    @property
    def counts_tokens(self) -> bool:
        return self.status == 200 and reading.counts_tokens(self.api, self.path)

    def read_request(self) -> Request | None:
        """Decode the request as the model saw it. None if it asked no model for a reply."""
        with suppress(ValueError):
            if not self.path or self.api.route(self.path):
                request = self.api.decode_request(jsontext.load(self.history or self.request))
                request.model, request.stream = self.model or None, self.streamed
                return request
        return None

    def read_reply(self) -> Reply | None:
        """Decode the model's reply, if one arrived whole."""
        with suppress(ValueError):
            if self.status == 200:
                return self.api.decode_reply(jsontext.load(self.response))
        return None


def capture(
    path: str, body: bytes, status: int, response: bytes, received: Received | None = None
) -> Capture:
    """Turn a request and its response into text. `received` saves reading the request again."""
    received = received or _read(path, body)
    dialect = received.dialect if received else reading.nearest_route(path)[0]
    sent = received.sent if received else Request()
    history = b""
    if received and received.request is not sent:
        history = jsontext.dump_bytes(dialect.encode_request(received.request))
    # A real server may stream though it was not asked to, or send one object though it was.
    is_stream = sent.stream or response.startswith((b"data:", b"event:", b"\0"))
    if is_stream and status == 200 and not response.lstrip().startswith((b"{", b"<")):
        response = jsontext.dump_bytes(_put_together(response, sent, dialect))
    return Capture(
        dialect=dialect.id,
        server=dialect.server.id if dialect.server else "",
        path=storable(path, 200),
        model=storable(sent.model or "", 100),
        streamed=sent.stream,
        request=storable(body.decode(errors="replace")),
        history=history.decode(),
        status=status,
        response=storable(response.decode(errors="replace")),
    )


def storable(text: str, max_length: int | None = None) -> str:
    """Escape the characters that PostgreSQL or UTF-8 cannot hold."""
    escaped = text[:max_length].encode(errors="backslashreplace").decode()
    return escaped.replace("\0", "\\0")[:max_length]


def _read(path: str, body: bytes) -> Received | None:
    with suppress(reading.UnreadableRequestError):
        dialect, route = reading.find_route(path)
        if route:
            sent = reading.read_request(body, dialect, route)
            return Received(reading.on_server(dialect, "", sent.model), sent, sent, 0)
    return None


def _put_together(stream: bytes, request: Request, dialect: Dialect) -> Any:
    events: list[StreamEvent] = []
    with suppress(ValueError):
        if stream.startswith(b"["):
            # Gemini without `alt=sse`.
            events += (StreamEvent(None, e) for e in jsontext.load(stream) if isinstance(e, dict))
        else:
            events += dialect.unframe([stream])
        # A stream that broke off has an error event, which raises, or else no stop reason.
        if events and _has_ended(reply := dialect.accumulate(events), dialect):
            return dialect.encode_reply(reply, request)
    # Bedrock's events give their names only in the framing.
    return [e.data if e.name in (None, e.data.get("type")) else {e.name: e.data} for e in events]


def _has_ended(reply: Reply, dialect: Dialect) -> bool:
    """Say whether the reply gives a reason for stopping, even one that is not known here."""
    reason: Any = reply.native.get(dialect.id)
    with suppress(LookupError, TypeError):
        for key in dialect.stop_path:
            reason = reason[key]
    is_given = isinstance(reason, str) and reason not in ("", "in_progress", "failed", "error")
    return reply.stop != "other" or is_given
