"""A provider's HTTP side: its paths, its guards, and its plain, streamed and refused responses.

The model behind it is a parameter, so that the labs can put their own there.
"""

from collections.abc import Callable
from zlib import crc32

from django.http import HttpRequest, HttpResponse

from courseapp.engine.mock.serving.provider import Refused
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.practice.mock_api import stored
from courseapp.practice.mock_api.reading import Unreadable, find_route, nearest_route, read_request

RULE_HEADER = "X-Mock-Rule"

Answer = Callable[[Request, Dialect], Reply | Refused]
OnUnreadable = Callable[[Refusal, Dialect], None]


def serve(
    http_request: HttpRequest, path: str, answer: Answer, on_unreadable: OnUnreadable | None = None
) -> HttpResponse:
    """Answer a request to `path`, which is what follows the base URL, with its leading slash.

    `answer` gets the request complete: with what its URL says, and with any stored history.
    It passes its reply through `stored.remember`, which can change the reply's id.
    `on_unreadable` hears of a wrong path, and of a body that was refused before that point.
    """
    try:
        dialect, route = find_route(path)
        if http_request.method != "POST":
            return wrong_method(path, allowed="POST")
        sent = read_request(http_request, dialect, route)
        request = _with_history(sent, dialect) if sent.previous_response_id else sent
    except Unreadable as unreadable:
        if on_unreadable:
            on_unreadable(unreadable.refusal, nearest_route(path)[0])
        return refuse(path, unreadable.refusal)
    outcome = answer(request, dialect)
    if isinstance(outcome, Refused):
        response = refuse(path, outcome.refusal)
        if outcome.findings:
            response[RULE_HEADER] = outcome.findings[0].rule
        return response
    return _respond(outcome, sent, dialect)


def refuse(path: str, refusal: Refusal) -> HttpResponse:
    """An error, in the envelope of the API that the path belongs to or comes nearest to."""
    envelope, headers = nearest_route(path)[0].encode_refusal(refusal)
    return json_response(envelope, refusal.status, headers)


def wrong_method(path: str, *, allowed: str) -> HttpResponse:
    response = refuse(path, Refusal(status=405, message=f"This path takes only {allowed}."))
    response["Allow"] = allowed
    return response


def json_response(
    value: object, status: int = 200, headers: dict[str, str] | None = None
) -> HttpResponse:
    return _response(jsontext.dump_bytes(value), "application/json", status, headers or {})


def _with_history(request: Request, dialect: Dialect) -> Request:
    param = "previous_response_id"
    if request.conversation:
        message = f"Send either '{param}' or 'conversation', not both."
        raise Unreadable(Refusal(status=400, message=message, param=param))
    if whole := stored.recall(request, dialect):
        return whole
    message = f"Previous response with id '{request.previous_response_id!s:.200}' not found."
    code = "previous_response_not_found"
    raise Unreadable(Refusal(status=400, message=message, param=param, code=code))


def _respond(reply: Reply, request: Request, dialect: Dialect) -> HttpResponse:
    if not request.stream:
        return json_response(dialect.encode_reply(reply, request))
    # The events go out together: pausing between them would only keep a worker from others.
    events = dialect.stream(reply, request, seed=crc32(reply.id.encode()))
    return _response(b"".join(dialect.frame(events)), dialect.stream_content_type, 200, {})


def _response(body: bytes, content_type: str, status: int, headers: dict[str, str]) -> HttpResponse:
    headers = {"Content-Length": str(len(body)), "X-Content-Type-Options": "nosniff", **headers}
    return HttpResponse(body, content_type, status, charset="utf-8", headers=headers)
