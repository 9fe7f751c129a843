"""The dialect that a reader has chosen: `?dialect=` sets it, and a cookie remembers it."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponseBase

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.web.http import Handler

_CHOSEN = "courseapp.chosen_dialect"


def current_dialect(request: HttpRequest) -> Dialect:
    if chosen := DIALECTS.get(request.GET.get("dialect", "")):
        request.META[_CHOSEN] = chosen.id
        return chosen
    return DIALECTS.get(request.COOKIES.get("dialect", "")) or next(iter(DIALECTS.values()))


def reader_dialect(request: HttpRequest) -> Dialect:
    """Return the dialect that an open page names, since another tab may have changed the cookie."""
    return DIALECTS.get(request.GET.get("reader", "")) or current_dialect(request)


def remember_dialect(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if chosen := request.META.get(_CHOSEN):
            response.set_cookie(
                "dialect",
                chosen,
                max_age=timedelta(days=400),
                secure=request.is_secure(),
                samesite="Lax",
            )
        return response

    return middleware
