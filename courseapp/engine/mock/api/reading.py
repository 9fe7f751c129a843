"""From an HTTP request to a neutral one, or to the reason why that cannot be done."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS, guess_server
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect, Route, TokenCounting
from courseapp.engine.wire.findings import DecodeError, Refusal, format_path
from courseapp.engine.wire.transcript import JSONObject, Request

MAX_BODY_BYTES = 4 * 1024 * 1024
# Work grows with these and not with bytes: 4 MB has room for over a million empty messages.
MAX_CONTAINERS = 100_000
MAX_MODEL_LENGTH = 2048
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class UnreadableRequestError(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


def find_route(path: str) -> tuple[Dialect, Route | None]:
    """Find the API that a path belongs to. A token-counting path has no route."""
    for dialect in DIALECTS.values():
        if route := dialect.route(path):
            return dialect, route
    for dialect in DIALECTS.values():
        if counts_tokens(dialect, path):
            return dialect, None
    if meant := nearest_route(path)[1]:
        advice = f"Did you mean {meant:.200}? Only OpenAI's SDKs want /v1 in the base URL."
    else:
        paths = ", ".join(dialect.url_path("MODEL") for dialect in DIALECTS.values())
        advice = f"The paths below this base URL are {paths}."
    message = f"There is nothing at {path:.200}. {advice}"
    raise UnreadableRequestError(Refusal(status=404, message=message, code="unknown_url"))


def nearest_route(path: str) -> tuple[Dialect, str | None]:
    """Guess the API and the path that were meant, allowing for a missing or extra /v1."""
    tidy = "/" + path.strip("/")
    for guess in (path, tidy, f"/v1{tidy}", tidy.removeprefix("/v1")):
        for dialect in DIALECTS.values():
            if dialect.route(guess) or counts_tokens(dialect, guess):
                return dialect, guess
    return next(iter(DIALECTS.values())), None


def read_request(text: bytes, dialect: Dialect, route: Route) -> Request:
    """Decode a body, and make the checks that a provider makes before its rules."""
    with _refusing():
        body = _load(text)
        request = _decode(body, dialect, route)
        _check_supported(body, dialect)
        _check_complete(request, body, dialect)
    return request


def read_leniently(text: bytes, dialect: Dialect, route: Route, max_bytes: int) -> Request:
    """Decode a body that another server has judged."""
    with _refusing():
        return _decode(_load(text, max_bytes), dialect, route)


def read_counted(text: bytes, dialect: Dialect, counting: TokenCounting) -> Request:
    """Decode the request whose tokens are to be counted."""
    with _refusing():
        body = _load(text)
        for key in counting.request_path:
            body = body.get(key, body) if isinstance(body, dict) else body
        return dialect.decode_request(body)


def on_server(dialect: Dialect, named: str, model: str | None) -> Dialect:
    """Apply the rules of the named server, or of the one that the model's name suggests."""
    if not (named := named.strip().lower()):
        guess = guess_server(dialect, model=model)
        return dialect.on(guess.server) if guess else dialect
    if named not in SERVERS:
        message = f"The mock knows no server {named:.60}. Name one of {', '.join(SERVERS)}."
        raise UnreadableRequestError(Refusal(status=400, message=message))
    return dialect.on(SERVERS[named])


def _decode(body: object, dialect: Dialect, route: Route) -> Request:
    request = dialect.decode_request(body)
    request.model = route.model or request.model
    request.stream |= route.stream
    return request


def counts_tokens(dialect: Dialect, path: str) -> bool:
    return bool(dialect.token_counting and dialect.token_counting.path.fullmatch(path))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except jsontext.JSONTextError as error:
        message = f"The request body could not be read as JSON: {error}."
        raise UnreadableRequestError(Refusal(status=400, message=message)) from None
    except DecodeError as error:
        param = format_path(error.path) or None
        message = f"Invalid request: {error}."
        raise UnreadableRequestError(Refusal(status=400, message=message, param=param)) from None


def _load(text: bytes, max_bytes: int = MAX_BODY_BYTES) -> Any:
    if len(text) > max_bytes:
        raise too_large(f"is larger than {max_bytes >> 20} MB")
    # Counted before parsing, because building a million lists is itself slow.
    if len(text) > MAX_CONTAINERS and _containers(text) > MAX_CONTAINERS:
        raise too_large(f"has more than {MAX_CONTAINERS:,} objects and arrays")
    return jsontext.load(text)


def _containers(text: bytes) -> int:
    outside_strings = _STRING.sub(b"", text)
    return outside_strings.count(b"]") + outside_strings.count(b"}")


def too_large(how: str) -> UnreadableRequestError:
    message = f"The request body {how}."
    return UnreadableRequestError(Refusal(status=413, message=message, code="request_too_large"))


def _check_supported(body: JSONObject, dialect: Dialect) -> None:
    for key, code in dialect.declined_fields.items():
        if body.get(key) is not None:
            message = f"The mock does not support `{key}`. Send the whole conversation without it."
            raise UnreadableRequestError(Refusal(status=400, message=message, param=key, code=code))


def _check_complete(request: Request, body: JSONObject, dialect: Dialect) -> None:
    """Require the fields that a provider needs, and that decoders let a fragment omit."""
    for key in dialect.required_fields:
        if body.get(key) in (None, ""):
            raise DecodeError((key,), "this field is required")
    continues = request.previous_response_id or request.conversation
    if not continues and not body.get(dialect.history_key):
        raise DecodeError((dialect.history_key,), "there must be at least one message")
    if request.max_tokens is not None and request.max_tokens < dialect.least_max_tokens:
        raise DecodeError((), f"the token limit must be at least {dialect.least_max_tokens}")
    if len(request.model or "") > MAX_MODEL_LENGTH:
        raise DecodeError(("model",), f"the name is longer than {MAX_MODEL_LENGTH} characters")
