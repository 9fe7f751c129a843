"""A learner is a long-lived cookie. They get a row only when they first save something."""

import hashlib
import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control

from courseapp.learners.models import Learner

COOKIE = "learner"
# Browsers cap a cookie at 400 days, so every visit renews it.
LIFETIME = timedelta(days=400)
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")

View = Callable[[HttpRequest], HttpResponseBase]


@dataclass
class _Visitor:
    token: str
    is_new: bool

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.token.encode()).hexdigest()

    @cached_property
    def learner(self) -> Learner | None:
        return None if self.is_new else Learner.objects.filter(key=self.key).first()


def current_learner(request: HttpRequest) -> Learner | None:
    """The learner, if they have saved anything. Never writes."""
    return _visitor(request).learner


def ensure_learner(request: HttpRequest) -> Learner:
    """The learner, created if need be. Call it only when there is something to save."""
    visitor = _visitor(request)
    if visitor.learner is None:
        visitor.learner, _ = Learner.objects.get_or_create(key=visitor.key)
    return visitor.learner


def learner_seed(request: HttpRequest) -> str:
    """A secret that stays the same for this learner, before and after their first save."""
    learner = current_learner(request)
    return learner.key if learner else _visitor(request).key


def learner_cookie(get_response: View) -> View:
    """Hands out the cookie with the first page, so two quick first saves share one learner."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if "courseapp.visitor" in request.META:
            response.set_cookie(
                COOKIE,
                _visitor(request).token,
                max_age=LIFETIME,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def _visitor(request: HttpRequest) -> _Visitor:
    if "courseapp.visitor" not in request.META:
        token = request.COOKIES.get(COOKIE, "")
        is_new = not _TOKEN.fullmatch(token)
        request.META["courseapp.visitor"] = _Visitor(
            secrets.token_urlsafe(32) if is_new else token, is_new
        )
    visitor: _Visitor = request.META["courseapp.visitor"]
    return visitor
