from collections.abc import AsyncIterator, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.views.decorators.cache import never_cache

from courseapp import paths
from courseapp.engine.content.cache import forget_if_edited
from courseapp.hosting.admission import REJECTION
from courseapp.hosting.errors import REJECTIONS, reply
from courseapp.hosting.outages import reconnect
from courseapp.web.http import Handler
from courseapp.web.waiting import release_connections

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def prepare_to_send(get_response: Handler) -> Handler:
    """Make a response cheap to send slowly: it holds no database connection and no whole file."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response: Any = get_response(request)
        release_connections()
        if response.streaming:
            response["X-Accel-Buffering"] = "no"  # Or nginx would gather the chunks up again.
            if isinstance(request, ASGIRequest) and not response.is_async:
                response.streaming_content = _read_in_thread(response.streaming_content)
        return response  # type: ignore[no-any-return]

    return middleware


async def _read_in_thread(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    while (chunk := await sync_to_async(lambda: next(chunks, None))()) is not None:
        yield chunk


class GZipUnlessStreaming(GZipMiddleware):
    """Leaves streams alone, since compression would hold their chunks back."""

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        return response if response.streaming else super().process_response(request, response)


def health_check(get_response: Handler) -> Handler:
    """Answer /healthz first: a monitor asks by IP address over HTTP, which the site refuses."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return _healthz(request) if request.path == "/healthz" else get_response(request)

    return middleware


@never_cache
def _healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        reconnect()
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


def answer_rejections(get_response: Handler) -> Handler:
    """Answer a request that `Admission` has rejected, so that it never reaches its view."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if isinstance(request, ASGIRequest) and REJECTION in request.scope:
            response = reply(request, REJECTIONS[request.scope[REJECTION]])
            response["Content-Security-Policy"] = POLICY
            return response
        return get_response(request)

    return middleware


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # The workers that run a learner's code have a policy of their own.
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def reload_content(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        forget_if_edited(paths.LESSONS)
        return get_response(request)

    return middleware
