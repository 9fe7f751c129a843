"""The dialect that a reader has chosen: `?dialect=` sets it, and a cookie remembers it."""

from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.web.ui.choices import current_choice


def current_dialect(request: HttpRequest) -> Dialect:
    return DIALECTS[current_choice(request, "dialect", DIALECTS) or next(iter(DIALECTS))]


def reader_dialect(request: HttpRequest) -> Dialect:
    """Return the dialect that an open page names, since another tab may have changed the cookie."""
    return DIALECTS.get(request.GET.get("reader", "")) or current_dialect(request)
