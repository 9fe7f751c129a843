"""A learner is a long-lived cookie, or an account. They get a row when they first save."""

import hashlib
import re
import secrets
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import patch_cache_control
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property

from courseapp.web.http import Handler
from courseapp.web.learners.models import Learner

COOKIE = "learner"
# Browsers cap a cookie at 400 days, so every anonymous visit renews it.
LIFETIME = timedelta(days=400)
_TOKEN = re.compile(r"[A-Za-z0-9_-]{43}")
_MAX_SET_ASIDE = 40
_VISITOR = "courseapp.visitor"


class _Visitor:
    def __init__(self, cookie: str = "", account: Any = None) -> None:
        self.account = account
        # After the learner's token come those of earlier people here, who have not yet left.
        token, *set_aside = cookie.split(".")
        self.set_aside = list(filter(_TOKEN.fullmatch, set_aside[:_MAX_SET_ASIDE]))
        self.is_new = not _TOKEN.fullmatch(token)
        self.token = secrets.token_urlsafe(32) if self.is_new else token

    @property
    def key(self) -> str:
        return hashlib.sha256(self.token.encode()).hexdigest()

    @cached_property
    def learner(self) -> Learner | None:
        if self.account:
            return getattr(self.account, "learner", None)
        learner = None if self.is_new else Learner.objects.filter(key=self.key).first()
        if learner and learner.account_id:
            # The cookie dates from before a sign-up, and only the password opens that learner now.
            self.token = secrets.token_urlsafe(32)
            return None
        return learner


def current_learner(request: HttpRequest) -> Learner | None:
    """Return the learner, if they have saved anything. It never writes."""
    return _visitor(request).learner


def anonymous_learner(request: HttpRequest) -> Learner | None:
    """Return the learner that the cookie opens, even while somebody is signed in over it."""
    return _Visitor(request.COOKIES.get(COOKIE, "")).learner


def ensure_learner(request: HttpRequest) -> Learner:
    """Return the learner, created if need be. Call it only when there is something to save."""
    visitor = _visitor(request)
    if visitor.learner is None and visitor.account:
        visitor.learner, _ = Learner.objects.get_or_create(
            account=visitor.account, defaults={"key": secrets.token_hex(32)}
        )
    elif visitor.learner is None:
        visitor.learner, _ = Learner.objects.get_or_create(key=visitor.key)
    return visitor.learner


def learner_seed(request: HttpRequest) -> str:
    """Return a secret that stays the same for this learner, before and after their first save."""
    learner = current_learner(request)
    return learner.key if learner else _visitor(request).key


def has_session(request: HttpRequest) -> bool:
    """Say whether the visitor might be signed in. It costs no query."""
    return settings.SESSION_COOKIE_NAME in request.COOKIES


def replace_cookie(request: HttpRequest) -> None:
    """Drop the browser's key to its learner. It goes back to one who was set aside, if any."""
    request.META[_VISITOR] = _Visitor(".".join(_visitor(request).set_aside))


def set_learner_aside(request: HttpRequest, nonce: str) -> None:
    """Start a new learner, and keep the present one's key until the new one leaves."""
    present = _visitor(request)
    # Derived, so that both requests of a double click start the same learner.
    token = salted_hmac(COOKIE, present.token + nonce, algorithm="sha256").hexdigest()[:43]
    request.META[_VISITOR] = _Visitor(".".join([token, present.token, *present.set_aside]))


def has_learner_aside(request: HttpRequest) -> bool:
    return bool(_visitor(request).set_aside)


def learner_cookie(get_response: Handler) -> Handler:
    """Hand out the cookie with the first page, so two quick first saves share one learner."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        visitor = request.META.get(_VISITOR)
        if visitor and not visitor.account:
            response.set_cookie(
                COOKIE,
                ".".join([visitor.token, *visitor.set_aside]),
                max_age=LIFETIME,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
            patch_cache_control(response, private=True, no_cache=True)
        if has_session(request) or (visitor and not visitor.is_new):
            # Otherwise the Back button shows these pages to the next person at the browser.
            patch_cache_control(response, private=True, no_store=True)
        return response

    return middleware


def _visitor(request: HttpRequest) -> _Visitor:
    if _VISITOR not in request.META:
        signed_in = has_session(request) and request.user.is_authenticated
        cookie = request.COOKIES.get(COOKIE, "")
        request.META[_VISITOR] = _Visitor(cookie, request.user if signed_in else None)
    visitor: _Visitor = request.META[_VISITOR]
    return visitor
