"""Django's requests and responses, to and from the engine's."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from courseapp.engine.mock.api import http as api
from courseapp.engine.mock.api.reading import MAX_BODY_BYTES
from courseapp.engine.wire.findings import Refusal
from courseapp.web.waiting import PacedResponse

_NO_SNIFFING = {"X-Content-Type-Options": "nosniff"}


def incoming(request: HttpRequest, path: str) -> api.Incoming:
    """Convert the request. `path` is what follows the base URL, with its leading slash."""

    def header(name: str) -> str | None:
        # `request.headers` would copy them all.
        return request.META.get(f"HTTP_{name.upper().replace('-', '_')}")

    return api.Incoming(request.method or "", path, _read_body(request), header)


def send(response: api.Response) -> HttpResponseBase:
    if not response.pause:
        return _whole(response)
    paced = [(response.pause, chunk) for chunk in response.chunks]
    headers = _NO_SNIFFING | response.headers
    return PacedResponse(paced, content_type=response.content_type, headers=headers)


def refuse(path: str, refusal: Refusal) -> HttpResponse:
    """Return an error in the envelope of the API that the path belongs to or comes nearest to."""
    return _whole(api.refuse(path, refusal))


def _whole(response: api.Response) -> HttpResponse:
    body = response.body
    headers = {"Content-Length": len(body), **_NO_SNIFFING, **response.headers}
    return HttpResponse(body, response.content_type, response.status, None, "utf-8", headers)


def _read_body(request: HttpRequest) -> bytes:
    # Under WSGI, Django reads a body of undeclared length as empty.
    is_chunked = "chunked" in request.META.get("HTTP_TRANSFER_ENCODING", "")
    source = request.META.get("wsgi.input", request) if is_chunked else request
    try:
        return bytes(source.read(MAX_BODY_BYTES + 1))
    except OSError:
        return b""  # The client has gone.
