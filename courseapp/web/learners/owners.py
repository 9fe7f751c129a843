"""A form left open across a sign-in or sign-out must not write to the next person's record."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.web.learners.identity import is_anothers_mark

View = Callable[..., HttpResponse]

_NOT_SAVED = (
    "Nothing was saved, because this browser has signed in or out since the page was opened. "
    "If the page is yours, sign in or out again in another tab. If not, reload it."
)


def owner_only(view: View) -> View:
    """Refuse a form whose `owner` field, if it has one, holds another learner's `owner_mark`."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not is_anothers_mark(request, request.POST.get("owner", "")):
            return view(request, *args, **kwargs)
        if "text/html" not in request.headers.get("Accept", ""):
            return HttpResponse(_NOT_SAVED, "text/plain", status=403)
        return render(request, "learners/owner_changed.html", status=403)

    return checked
