"""Writing an exchange with an upstream in the journal, without the client's keys."""

import logging
import re
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace

from courseapp.engine import outbound
from courseapp.engine.mock.api import history, reading
from courseapp.engine.mock.api.captures import CLIENT_LEFT, capture
from courseapp.engine.mock.api.http import Received
from courseapp.engine.providers.servers import guess_server
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request
from courseapp.practice.traffic import journal
from courseapp.practice.traffic.models import JournalEntry, TrafficEndpoint
from courseapp.practice.traffic.upstreams import Upstream
from courseapp.web.waiting import release_connections

logger = logging.getLogger(__name__)

_MAX_KEYS = 8
# Of a request, and of an answer that is not a stream. A longer stream is relayed, and not kept.
MAX_BODY_BYTES = 32 * 1024 * 1024
_STRING_FIELD = re.compile(r'"(\w+)":"((?:[^"\\]++|\\.)*+)"')


@dataclass
class Relayed:
    """What passed each way, as it was on the wire."""

    upstream: Upstream
    path: str
    keys: list[str] = field(repr=False)
    request: bytes = field(repr=False)
    request_encoding: str
    status: int = CLIENT_LEFT
    response: bytearray = field(default_factory=bytearray, repr=False)
    response_encoding: str = ""


def record(endpoint: TrafficEndpoint, seen: Relayed) -> None:
    try:
        _record(endpoint, seen)
    except Exception:
        # The client has paid for the answer, and gets it whatever becomes of the journal.
        logger.exception("An exchange with an upstream was not recorded.")
    release_connections()


def _record(endpoint: TrafficEndpoint, seen: Relayed) -> None:
    keys = sorted(set(seen.keys), key=len, reverse=True)[:_MAX_KEYS]
    body = _decompressed(seen.request, seen.request_encoding).decode(errors="replace")
    body, path = _without_keys(body, keys), _without_keys(seen.path, keys)
    received = _read(endpoint, seen.upstream, path, body.encode())
    response = _decompressed(bytes(seen.response), seen.response_encoding)
    # A stream is put together first, since a key in it may be split over several events.
    captured = capture(path, body.encode(), seen.status, response, received)
    kept = _without_keys(captured.response, keys, is_error=captured.read_reply() is None)
    captured = replace(captured, response=_without_fragments(kept, keys) if response else "")
    entry = JournalEntry(endpoint=endpoint, upstream=seen.upstream.name)
    if reply := captured.read_reply():
        entry.note_reply(reply)
    journal.record(entry, captured, received.request if received else None)


def _decompressed(body: bytes, encoding: str) -> bytes:
    """Return the body, or nothing if it is too large or in an encoding that is not known here."""
    if encoding.lower() not in ("", "identity"):
        try:
            # 47 takes gzip and deflate alike.
            body = zlib.decompressobj(47).decompress(body, MAX_BODY_BYTES + 1)
        except zlib.error:
            return b""
    return body if len(body) <= MAX_BODY_BYTES else b""


def _without_keys(text: str, keys: list[str], *, is_error: bool = False) -> str:
    """Redact the keys, and leave a text that has none exactly as it came."""
    plain = text
    with suppress(jsontext.JSONTextError):
        # JSON may spell any character of a key as an escape.
        plain = jsontext.dump(jsontext.load(text))
    redacted = plain
    for key in keys:
        redacted = outbound.redact(redacted, key, is_error=is_error)
    return text if redacted == plain else redacted


def _without_fragments(text: str, keys: list[str]) -> str:
    """Blank the fields that spell a key between them, as the events of a broken stream can."""
    fragments = defaultdict(list)
    for name, value in _STRING_FIELD.findall(text):
        fragments[name].append(value)
    joined = {name: "".join(values) for name, values in fragments.items()}
    leaking = {name for name, whole in joined.items() if _without_keys(whole, keys) != whole}
    return _STRING_FIELD.sub(lambda m: f'"{m[1]}":"[key]"' if m[1] in leaking else m[0], text)


def _read(endpoint: TrafficEndpoint, upstream: Upstream, path: str, body: bytes) -> Received | None:
    """Decode the request without the mock's own limits, or return None if it asks no model."""
    with suppress(reading.UnreadableRequestError):
        dialect, route = reading.find_route(path)
        if route:
            sent = reading.read_leniently(body, dialect, route, MAX_BODY_BYTES)
            guess = guess_server(dialect, model=sent.model, urls=[upstream.url])
            dialect = dialect.on(guess.server if guess else None)
            return Received(dialect, sent, _with_history(sent, dialect, endpoint), 0)
    return None


def _with_history(sent: Request, dialect: Dialect, endpoint: TrafficEndpoint) -> Request:
    """Write out the history that the upstream holds, if the journal has it too."""
    reply_id = (sent.previous_response_id or "").removeprefix("resp_")
    entries = journal.entries(endpoint.learner_id).exclude(upstream="")
    previous = reply_id.isprintable() and reply_id and entries.filter(reply_id=reply_id).last()
    if previous and (asked := previous.capture.read_request()) and not asked.previous_response_id:
        with suppress(reading.UnreadableRequestError):
            if reply := previous.capture.read_reply():
                store: dict[str, str] = {}
                key = history.remember(asked, reply, dialect, store).id
                return history.with_history(replace(sent, previous_response_id=key), dialect, store)
    return sent
