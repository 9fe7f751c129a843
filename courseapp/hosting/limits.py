"""Rate limits on a public site. They are applied from here, so no view knows of them."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from courseapp.hosting.errors import too_many_requests
from courseapp.hosting.outages import reconnect
from courseapp.hosting.proxies import visitor_network
from courseapp.hosting.rate_counters import Allowance, spend
from courseapp.practice.mock_api.middleware import PREFIX as MOCK_PREFIX
from courseapp.school.accounts.models import folded
from courseapp.web.http import Handler
from courseapp.web.learners.identity import COOKIE

MINUTE, HOUR = 60, 3600
logger = logging.getLogger(__name__)


def _browser(request: HttpRequest) -> str:
    return request.COOKIES.get(COOKIE, "")


def _session(request: HttpRequest) -> str:
    return request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")


def _lab_token(request: HttpRequest) -> str:
    return str(request.resolver_match.kwargs["token"]) if request.resolver_match else ""


def _recipient(request: HttpRequest) -> str:
    return folded(request.POST.get("email", "")[:1000])


@dataclass(frozen=True)
class Limit:
    """POSTs allowed in a window.

    A whole classroom may share an address, so that number is large. The smaller one, for each
    person, keeps one runaway loop from using up the classroom's.
    """

    seconds: int
    per_address: int
    per_person: int = 0
    person: Callable[[HttpRequest], str] = _browser


_PASSWORD_CHECK = Limit(15 * MINUTE, per_address=300, per_person=10, person=_session)

# By URL name, or else by namespace.
LIMITS = {
    "mock": Limit(MINUTE, per_address=3000),
    "labs:api": Limit(MINUTE, per_address=3000, per_person=300, person=_lab_token),
    "labs": Limit(MINUTE, per_address=600, per_person=30),
    "inspector": Limit(MINUTE, per_address=600, per_person=40),
    "playground": Limit(MINUTE, per_address=3000, per_person=180),
    "classes:join": Limit(HOUR, per_address=600, per_person=30),
    "accounts:sign_up": Limit(HOUR, per_address=300, per_person=30),
    "accounts:sign_in": Limit(15 * MINUTE, per_address=600),
    "accounts:forgotten": Limit(HOUR, per_address=60, per_person=3, person=_recipient),
    "accounts:import": Limit(HOUR, per_address=120, per_person=10),
    "accounts:password": _PASSWORD_CHECK,
    "accounts:email": _PASSWORD_CHECK,
    "accounts:delete": _PASSWORD_CHECK,
}


def limit_mock(get_response: Handler) -> Handler:
    """The mock API answers ahead of most middleware and of routing, so it is known by its path."""
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        refusal = _enforce(request, "mock") if request.path.startswith(MOCK_PREFIX) else None
        return refusal or get_response(request)

    return middleware


class LimitViews(MiddlewareMixin):
    """It follows the CSRF check, so that another site cannot spend a visitor's allowance."""

    def __init__(self, get_response: Handler) -> None:
        if not settings.PUBLIC_URL:
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        match: Any = request.resolver_match
        return _enforce(request, match.view_name if match.view_name in LIMITS else match.namespace)


def _enforce(request: HttpRequest, name: str) -> HttpResponse | None:
    if request.method in ("GET", "HEAD", "OPTIONS") or name not in LIMITS:
        return None
    allowances = list(_allowances(request, name))
    try:
        wait = spend(allowances)
    except Error:
        # The mock and the inspector need no database, so they carry on without one.
        reconnect()
        logger.warning("A request went uncounted, because the database could not be written.")
        return None
    return too_many_requests(request, wait) if wait else None


def _allowances(request: HttpRequest, name: str) -> Iterator[Allowance]:
    limit = LIMITS[name]
    if limit.per_person and (person := limit.person(request)):
        yield Allowance(f"{name} person {person!a}", limit.per_person, limit.seconds)
    most = limit.per_address * settings.ADDRESS_LIMIT_FACTOR
    yield Allowance(f"{name} address {visitor_network(request)}", most, limit.seconds)
