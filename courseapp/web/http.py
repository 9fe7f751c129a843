"""What views and middleware share."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.utils.http import content_disposition_header
from django_htmx.middleware import HtmxDetails

# What a middleware wraps, and what it gives back.
Handler = Callable[[HttpRequest], HttpResponseBase]


class HtmxRequest(HttpRequest):
    """A request as django-htmx's middleware leaves it."""

    htmx: HtmxDetails


def posted(request: HttpRequest) -> QueryDict | None:
    """Return the data to bind a form to, or None to leave it unbound."""
    return request.POST if request.method == "POST" else None


def attachment(name: str, content: str | bytes, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(content, content_type, headers=headers)
