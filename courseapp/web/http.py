"""Types for views and middleware."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase
from django_htmx.middleware import HtmxDetails

# What a middleware wraps, and what it gives back.
Handler = Callable[[HttpRequest], HttpResponseBase]


class HtmxRequest(HttpRequest):
    """A request as django-htmx's middleware leaves it."""

    htmx: HtmxDetails
