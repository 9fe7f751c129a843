"""From an HTTP request to its response, in two halves: `receive`, then `respond`.

Between them the caller decides the outcome, as the mock model, a script or a lab's grader would.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from zlib import crc32

from courseapp.engine.mock.api import reading
from courseapp.engine.mock.api.history import Store, remember, with_history
from courseapp.engine.mock.serving.behaviours import MODELS, name_warning
from courseapp.engine.mock.serving.provider import Outcome, Refused
from courseapp.engine.mock.serving.streams import SLOW_SECONDS, FaultyStream
from courseapp.engine.mock.serving.tokens import request_tokens
from courseapp.engine.providers.openai_shared.dialect import CREATED
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Reply, Request

RULE_HEADER, SERVER_HEADER, WARNING_HEADER = "X-Mock-Rule", "X-Mock-Server", "X-Mock-Warning"
_COUNT, _ATTEMPT = re.compile("[0-9]{1,3}"), re.compile("attempt=([1-9][0-9]{0,2})")


@dataclass(frozen=True, slots=True)
class Incoming:
    method: str
    # What follows the base URL: unquoted, with its leading slash and without a query.
    path: str
    # One byte over `MAX_BODY_BYTES` is enough to have it refused.
    body: bytes
    # Looks a header up by its name.
    header: Callable[[str], str | None]


@dataclass(frozen=True, slots=True)
class Received:
    """A request for a model's reply, read and ready to be judged."""

    dialect: Dialect
    sent: Request
    # The same, with any history that the provider holds.
    request: Request
    # How often the client says that it has sent this before.
    retries: int


@dataclass(slots=True)
class Response:
    chunks: list[bytes]
    status: int = 200
    content_type: str = "application/json"
    headers: dict[str, str] = field(default_factory=dict)
    # Seconds to wait before each chunk.
    pause: float = 0
    refusal: Refusal | None = None

    @property
    def error(self) -> str:
        """The message in the envelope, if it is an error."""
        return self.refusal.message if self.refusal else ""

    @property
    def body(self) -> bytes:
        return b"".join(self.chunks)


def receive(incoming: Incoming, store: Store, server: str = "") -> Received | Response:
    """Read the request, or answer it if no model is needed: with an error, a count or a list."""
    if incoming.path == "/v1/models":
        return _list_models(incoming)
    try:
        dialect, route = reading.find_route(incoming.path)
        if incoming.method != "POST":
            return _wrong_method(incoming.path, allowed="POST")
        if route is None:
            return _count_tokens(incoming.body, dialect, store)
        sent = reading.read_request(incoming.body, dialect, route)
        dialect = reading.on_server(dialect, incoming.header(SERVER_HEADER) or server, sent.model)
        return Received(dialect, sent, with_history(sent, dialect, store), _retries(incoming))
    except reading.UnreadableRequestError as unreadable:
        return refuse(incoming.path, unreadable.refusal)


def respond(received: Received, outcome: Outcome, store: Store) -> Response:
    """Encode the outcome, and store a complete reply if the API does so."""
    dialect = received.dialect
    if isinstance(outcome, Refused):
        response = _error(dialect, outcome.refusal)
        if outcome.findings:
            response.headers[RULE_HEADER] = outcome.findings[0].rule
    elif isinstance(outcome, Reply):
        response = _reply(received, outcome, store)
    elif outcome.is_broken:
        response = _broken(received, outcome)
    else:
        response = _reply(received, outcome.reply, store)
        response.pause = SLOW_SECONDS / len(response.chunks)
    if warning := name_warning(received.sent.model):
        response.headers[WARNING_HEADER] = warning
    if dialect.server:
        response.headers[SERVER_HEADER] = dialect.server.id
    return response


def refuse(path: str, refusal: Refusal) -> Response:
    """Encode an error in the envelope of the API whose path is nearest to this one."""
    return _error(reading.nearest_route(path)[0], refusal)


def _error(dialect: Dialect, refusal: Refusal) -> Response:
    envelope, headers = dialect.encode_refusal(refusal)
    chunks = [jsontext.dump_bytes(envelope)]
    return Response(chunks, refusal.status, headers=headers, refusal=refusal)


def _wrong_method(path: str, *, allowed: str) -> Response:
    response = refuse(path, Refusal(status=405, message=f"This path takes only {allowed}."))
    response.headers["Allow"] = allowed
    return response


def _reply(received: Received, reply: Reply, store: Store) -> Response:
    dialect, sent = received.dialect, received.sent
    reply = remember(received.request, reply, dialect, store)
    if not sent.stream:
        return Response([jsontext.dump_bytes(dialect.encode_reply(reply, sent))])
    events = dialect.stream(reply, sent, seed=crc32(reply.id.encode()))
    return Response(list(dialect.frame(events)), content_type=dialect.stream_content_type)


def _broken(received: Received, stream: FaultyStream) -> Response:
    frames = stream.frames(received.sent, received.dialect, seed=crc32(stream.reply.id.encode()))
    return Response(frames, content_type=received.dialect.stream_content_type)


def _list_models(incoming: Incoming) -> Response:
    if incoming.method not in ("GET", "HEAD"):
        return _wrong_method(incoming.path, allowed="GET")
    about = {"object": "model", "created": CREATED, "owned_by": "mock"}
    listed = [{"id": name, **about, "description": text} for name, text in MODELS.items()]
    return Response([jsontext.dump_bytes({"object": "list", "data": listed})])


def _count_tokens(body: bytes, dialect: Dialect, store: Store) -> Response:
    counting = dialect.token_counting
    assert counting is not None
    request = with_history(reading.read_counted(body, dialect, counting), dialect, store)
    answer = counting.beside | {counting.key: request_tokens(request)}
    return Response([jsontext.dump_bytes(answer)])


def _retries(incoming: Incoming) -> int:
    # OpenAI's and Anthropic's SDKs count retries; Amazon's counts attempts.
    if count := _COUNT.match(incoming.header("X-Stainless-Retry-Count") or ""):
        return int(count[0])
    attempt = _ATTEMPT.search(incoming.header("Amz-Sdk-Request") or "")
    return int(attempt[1]) - 1 if attempt else 0
