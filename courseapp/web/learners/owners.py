"""A form left open across a sign-in or sign-out must not change the next person's record."""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from courseapp.web.learners.handover import last_handover
from courseapp.web.learners.identity import learner_seed
from courseapp.web.learners.models import Learner

View = Callable[..., HttpResponse]

_PREFIX_LENGTH = 16
_KEY_PREFIX = re.compile(f"[0-9a-f]{{{_PREFIX_LENGTH}}}")
_NOT_SAVED = (
    "Nothing was saved, because this browser has signed in or out since the page was opened. "
    "If the page is yours, sign in or out again in another tab. If not, reload it."
)


class Owner(Enum):
    """Whom a posted form was opened for."""

    SENDER = auto()
    # A learner with no row, in a browser that nobody has left since: merged at a sign-in.
    MERGED = auto()
    # A learner with no row, who has left this browser.
    GONE = auto()
    OTHER_ACCOUNT = auto()
    OTHER_ANONYMOUS = auto()


def owner_mark(request: HttpRequest) -> str:
    """Return a name for whose page this is. It opens nothing, so a page may hold it."""
    return learner_seed(request)[:_PREFIX_LENGTH] + last_handover(request)


def form_owner(request: HttpRequest) -> Owner:
    """Read the form's `owner` field. A form without one is its sender's."""
    mark = request.POST.get("owner", "")
    prefix, handover = mark[:_PREFIX_LENGTH], mark[_PREFIX_LENGTH:]
    if not mark or prefix == learner_seed(request)[:_PREFIX_LENGTH]:
        return Owner.SENDER
    named = Learner.objects.filter(key__range=(prefix, prefix.ljust(64, "f")))
    if _KEY_PREFIX.fullmatch(prefix) and (learner := named.first()):
        return Owner.OTHER_ACCOUNT if learner.account_id else Owner.OTHER_ANONYMOUS
    return Owner.MERGED if handover == last_handover(request) else Owner.GONE


def owner_only(view: View) -> View:
    """Refuse a form that was opened for somebody else. Work merged into an account carries on."""

    @wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if form_owner(request) in (Owner.SENDER, Owner.MERGED):
            return view(request, *args, **kwargs)
        if "text/html" not in request.headers.get("Accept", ""):
            return HttpResponse(_NOT_SAVED, "text/plain", status=403)
        return render(request, "learners/owner_changed.html", status=403)

    return checked
