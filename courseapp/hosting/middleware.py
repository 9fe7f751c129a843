from django.http import HttpRequest, HttpResponseBase

from courseapp import paths
from courseapp.engine.content.cache import forget_if_edited
from courseapp.hosting.errors import REFUSED, reply
from courseapp.hosting.views import healthz
from courseapp.web.http import Handler

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def health_check(get_response: Handler) -> Handler:
    """Answer /healthz first: a monitor asks by IP address over HTTP, which the site refuses."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return healthz(request) if request.path == "/healthz" else get_response(request)

    return middleware


def gateway_refusals(get_response: Handler) -> Handler:
    """Answer a request that the gateway has refused, so that it never reaches its view."""
    refuse = content_security_policy(lambda request: reply(request, request.META[REFUSED]))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return refuse(request) if REFUSED in request.META else get_response(request)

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
