"""What views and middleware share."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, QueryDict
from django_htmx.middleware import HtmxDetails

# What a middleware wraps, and what it gives back.
Handler = Callable[[HttpRequest], HttpResponseBase]


class HtmxRequest(HttpRequest):
    """A request as django-htmx's middleware leaves it."""

    htmx: HtmxDetails


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None to leave it unbound."""
    return request.POST if request.method == "POST" else None
