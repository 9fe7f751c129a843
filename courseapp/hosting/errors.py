"""Error replies: a page for a browser, a sentence for htmx, an envelope for a provider's SDK.

None of them reads the database, which may be what failed.
"""

import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django_htmx.http import reswap
from django_htmx.middleware import HtmxDetails

from courseapp.engine.wire.findings import Refusal
from courseapp.hosting.admission import Rejection
from courseapp.hosting.outages import is_outage, reconnect
from courseapp.practice.mock_api.http import refuse


@dataclass(frozen=True)
class ErrorReply:
    status: int
    title: str
    message: str
    # Whether sending the same form again may work.
    can_resend: bool = False
    retry_after: int | None = None


TOO_LARGE = ErrorReply(413, "Too much at once", "That is more than this page takes.")
STALLED = ErrorReply(
    408, "That did not all arrive", "The request stopped part of the way. Send it again.", True
)
BUSY = ErrorReply(
    503,
    "The server is busy",
    "Many people are doing this at once, so nothing was changed. Try again in a moment.",
    can_resend=True,
    retry_after=2,
)
BROKEN = ErrorReply(
    500,
    "Something broke",
    "The fault is in the course, not in anything you did. It has been logged.",
    can_resend=True,
)
REJECTIONS = {Rejection.TOO_LARGE: TOO_LARGE, Rejection.STALLED: STALLED, Rejection.BUSY: BUSY}
# An SDK's base URL, and the path below it.
_API = re.compile(r"/(?:mock|(?:labs|traffic)/api/[^/]+(?:/via/[^/]+)?)(/.*)", re.DOTALL)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_outage(exception):
        return _unavailable(request)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        return reply(request, TOO_LARGE)
    message = "The server could not read that request, or does not answer to this address."
    return reply(request, ErrorReply(400, "That request cannot be answered", message))


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "You do not have access to that. If you have an account, are you signed in?"
    return reply(request, ErrorReply(403, "That is not yours to open", message))


def csrf_failed(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "The form was out of date, so nothing was changed. That happens after signing in or out "
        "in another tab, or when cookies are blocked."
    )
    return reply(request, ErrorReply(403, "That form has expired", message, can_resend=True))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    message = "The link may be mistyped, withdrawn, or private to someone else."
    return reply(request, ErrorReply(404, "No page at this address", message))


def too_many_requests(reason: str, retry_after: int) -> ErrorReply:
    minutes = -(-retry_after // 60)
    wait = "a minute" if minutes == 1 else f"{minutes} minutes"
    return ErrorReply(429, "Not so fast", f"{reason} Try again in {wait}.", True, retry_after)


def over_quota(megabytes: int) -> ErrorReply:
    message = (
        f"You have stored the {megabytes} MB that this site keeps for one learner, so that was "
        "not saved. To make room, delete some playground runs, clear your traffic, or export "
        "your progress and reset it."
    )
    return ErrorReply(413, "Your space is full", message, can_resend=True)


def locked_out(request: HttpRequest, response: HttpResponse, credentials: object) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    message = (
        "There were too many wrong passwords for that name from your network. "
        f"Try again in {seconds // 60} minutes."
    )
    return reply(request, ErrorReply(429, "Signing in is paused", message, retry_after=seconds))


def server_error(request: HttpRequest) -> HttpResponse:
    if is_outage(sys.exception()):
        return _unavailable(request)
    return reply(request, BROKEN)


def _unavailable(request: HttpRequest) -> HttpResponse:
    reconnect()
    message = (
        "The server cannot use its database or its disk just now, so nothing was saved. "
        "Try again in a moment."
    )
    return reply(request, ErrorReply(503, "Saving is paused", message, True, retry_after=5))


def reply(request: HttpRequest, failure: ErrorReply) -> HttpResponse:
    if api_path := _provider_path(request):
        status, message, wait = failure.status, failure.message, failure.retry_after
        response = refuse(api_path, Refusal(status=status, message=message, retry_after=wait))
    elif HtmxDetails(request):  # A request can fail before the middleware has set `htmx`.
        response = HttpResponse(failure.message, "text/plain; charset=utf-8", failure.status)
        reswap(response, "none")
        if failure is BUSY:
            response["X-Busy"] = "1"  # The page sends it again by itself.
    else:
        response = HttpResponse(_page(request, failure), status=failure.status)
    if failure.retry_after:
        response["Retry-After"] = failure.retry_after
    add_never_cache_headers(response)
    return response


def _provider_path(request: HttpRequest) -> str | None:
    """Return the path below an SDK's base URL, if this is a request from one."""
    found = _API.fullmatch(request.path)
    is_mock_page = request.method != "POST" and request.path.startswith("/mock/")
    return found[1] if found and not is_mock_page else None


def _page(request: HttpRequest, failure: ErrorReply) -> str:
    context = {"request": request, "failure": failure, "phrase": HTTPStatus(failure.status).phrase}
    if failure.can_resend and (fields := _resendable_fields(request)):
        context |= {"fields": fields, "csrf_token": get_token(request)}
    return render_to_string("hosting/error.html", context)


def _resendable_fields(request: HttpRequest) -> list[tuple[str, str]]:
    """Return what was typed, so that it is still on screen without JavaScript too."""
    with suppress(SuspiciousOperation):
        # Offering to resend another site's form would get it past the CSRF check.
        is_ours = request.headers.get("Origin") == f"{request.scheme}://{request.get_host()}"
        if not (is_ours or getattr(request, "csrf_processing_done", False)):
            return []
        if not request.FILES and not any("password" in name for name in request.POST):
            posted = ((name, value) for name, values in request.POST.lists() for value in values)
            return [field for field in posted if field[0] != "csrfmiddlewaretoken"]
    return []
