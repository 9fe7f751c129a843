"""From an HTTP request to a neutral one, or to the reason why that cannot be done."""

import re
from typing import Any

from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect, Route
from courseapp.engine.wire.findings import DecodeError, Refusal, format_path
from courseapp.engine.wire.foreign import foreign_shape
from courseapp.engine.wire.transcript import JSONObject, Request

MAX_BODY_BYTES = 4 * 1024 * 1024
# Work grows with these and not with bytes: 4 MB has room for over a million empty messages.
MAX_CONTAINERS = 100_000
MAX_MODEL_LENGTH = 2048
_MOST_PIECES_DISCARDED = 16
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


class Unreadable(Exception):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal.message)
        self.refusal = refusal


def find_route(path: str) -> tuple[Dialect, Route]:
    for dialect in DIALECTS.values():
        if route := dialect.route(path):
            return dialect, route
    if meant := nearest_route(path)[1]:
        advice = f"Did you mean {meant:.200}? Only OpenAI's SDKs want /v1 in the base URL."
    else:
        paths = ", ".join(dialect.url_path("MODEL") for dialect in DIALECTS.values())
        advice = f"The paths below this base URL are {paths}."
    message = f"There is nothing at {path:.200}. {advice}"
    raise Unreadable(Refusal(status=404, message=message, code="unknown_url"))


def nearest_route(path: str) -> tuple[Dialect, str | None]:
    """The API and the path that were probably meant, allowing for a base URL that is a bit off."""
    tidy = "/" + path.strip("/")
    for guess in (path, tidy, f"/v1{tidy}", tidy.removeprefix("/v1")):
        for dialect in DIALECTS.values():
            if dialect.route(guess):
                return dialect, guess
    return next(iter(DIALECTS.values())), None


def read_request(http_request: HttpRequest, dialect: Dialect, route: Route) -> Request:
    try:
        body = _load(_read_body(http_request))
        request = dialect.decode_request(body)
        request.model = route.model or request.model
        request.stream |= route.stream
        _check_supported(body, dialect)
        _check_complete(request, body, dialect)
    except jsontext.JSONTextError as error:
        message = f"The request body could not be read as JSON: {error}."
        raise Unreadable(Refusal(status=400, message=message)) from None
    except DecodeError as error:
        param = format_path(error.path) or None
        message = f"Invalid request: {error}."
        raise Unreadable(Refusal(status=400, message=message, param=param)) from None
    return request


def _read_body(http_request: HttpRequest) -> bytes:
    # Django reads a body of undeclared length as empty, so that one comes from the server.
    chunked = "chunked" in http_request.META.get("HTTP_TRANSFER_ENCODING", "")
    source = http_request.META["wsgi.input"] if chunked else http_request
    try:
        body: bytes = source.read(MAX_BODY_BYTES + 1)
        # A client that is cut off while it is still sending sees a broken pipe, not our answer.
        for _ in range(_MOST_PIECES_DISCARDED if len(body) > MAX_BODY_BYTES else 0):
            source.read(MAX_BODY_BYTES)
    except OSError:
        raise Unreadable(Refusal(status=400, message="The request body was cut off.")) from None
    if len(body) > MAX_BODY_BYTES:
        raise _too_large(f"is larger than {MAX_BODY_BYTES // 1024**2} MB")
    return body


def _load(text: bytes) -> Any:
    # Counted before parsing, because building a million lists is itself slow.
    if len(text) > MAX_CONTAINERS and _containers(text) > MAX_CONTAINERS:
        raise _too_large(f"has more than {MAX_CONTAINERS:,} objects and arrays")
    return jsontext.load(text)


def _containers(text: bytes) -> int:
    outside_strings = _STRING.sub(b"", text)
    return outside_strings.count(b"]") + outside_strings.count(b"}")


def _too_large(how: str) -> Unreadable:
    message = f"The request body {how}."
    return Unreadable(Refusal(status=413, message=message, code="request_too_large"))


def _check_supported(body: JSONObject, dialect: Dialect) -> None:
    for key, code in dialect.declined_fields.items():
        if body.get(key) is not None:
            message = f"The mock does not support `{key}`. Send the whole conversation without it."
            raise Unreadable(Refusal(status=400, message=message, param=key, code=code))


def _check_complete(request: Request, body: JSONObject, dialect: Dialect) -> None:
    """What a provider insists on, though the decoders let a pasted fragment do without it."""
    for key in dialect.required_fields:
        if body.get(key) in (None, ""):
            raise DecodeError((key,), "this field is required")
    continues = request.previous_response_id or request.conversation
    if not continues and not body.get(dialect.history_key):
        raise DecodeError((dialect.history_key,), "there must be at least one message")
    if problem := foreign_shape(request, dialect):
        raise problem
    if request.max_tokens is not None and request.max_tokens < 1:
        raise DecodeError((), "the token limit must be at least 1")
    if len(request.model or "") > MAX_MODEL_LENGTH:
        raise DecodeError(("model",), f"the name is longer than {MAX_MODEL_LENGTH} characters")
