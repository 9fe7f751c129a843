"""Rate limits and quotas on a public site. They are applied from here, so no view knows of them."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from courseapp.hosting import clients, errors, quota
from courseapp.hosting.outages import reconnect
from courseapp.hosting.proxies import visitor_network
from courseapp.hosting.rate_counters import Allowance, spend
from courseapp.practice.mock_api.middleware import PREFIX as MOCK_PREFIX
from courseapp.web.http import Handler
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Learner

MINUTE, HOUR = 60, 3600
logger = logging.getLogger(__name__)

Owner = Callable[[HttpRequest], Learner | None]
_SAVING = "courseapp.saving"
_LOOP = "This program has sent too many requests. If it is stuck in a loop, stop it."
_SHARED_KEY = f"{_LOOP} If a classmate's is, send any other API key to be counted on your own."
_ADDRESS = (
    "Your network has sent too many requests. If a program there is stuck in a loop, stop it. "
    "For a large class, the site's operator can raise COURSEAPP_ADDRESS_LIMIT_FACTOR."
)


@dataclass(frozen=True)
class Limit:
    """POSTs allowed in a window.

    A whole classroom may share an address, so that number is large. The smaller one, for each
    person, keeps one runaway loop from using up the classroom's.
    """

    seconds: int
    per_address: int
    per_person: int = 0
    person: Callable[[HttpRequest], str] = clients.browser
    reason: str = "That was too many requests in a short time."
    # Whose quota the request adds to, if it can store more.
    saves_for: Owner | None = None


def _by_token(lookup: str) -> Owner:
    return lambda request: Learner.objects.filter(**{lookup: clients.url_token(request)}).first()


def _saving(seconds: int, *, per_address: int, per_person: int) -> Limit:
    return Limit(seconds, per_address, per_person, saves_for=current_learner)


_PASSWORD_CHECK = Limit(15 * MINUTE, per_address=300, per_person=10, person=clients.session)
_TRAFFIC = Limit(MINUTE, 3000, 300, clients.url_token, _LOOP, _by_token("traffic_endpoints__token"))

# By URL name, or else by namespace.
LIMITS = {
    "mock": Limit(MINUTE, 6000, 1000, clients.program, _SHARED_KEY),
    "labs:api": Limit(
        MINUTE, 3000, 300, clients.url_token, _LOOP, _by_token("lab_endpoints__token")
    ),
    "labs": _saving(MINUTE, per_address=600, per_person=30),
    "traffic:api": _TRAFFIC,
    "traffic:via": _TRAFFIC,
    "traffic": _saving(MINUTE, per_address=3000, per_person=60),
    "traffic:clear": Limit(MINUTE, per_address=600, per_person=30),
    "traffic:remove_steps": Limit(MINUTE, per_address=3000, per_person=60),
    "traffic:replace": Limit(MINUTE, per_address=600, per_person=30),
    "runner": Limit(MINUTE, per_address=1200, per_person=60),
    "runner:drafts": _saving(MINUTE, per_address=12_000, per_person=240),
    "inspector": Limit(MINUTE, per_address=600, per_person=40),
    "playground": _saving(MINUTE, per_address=3000, per_person=180),
    "playground:delete": Limit(MINUTE, per_address=3000, per_person=180),
    "playground:share": Limit(MINUTE, per_address=3000, per_person=180),
    "quizzes": _saving(MINUTE, per_address=3000, per_person=60),
    "quizzes:draft": _saving(MINUTE, per_address=12_000, per_person=240),
    "progress": _saving(MINUTE, per_address=12_000, per_person=120),
    "progress:certificate": Limit(MINUTE, per_address=600, per_person=30),
    "drills": _saving(MINUTE, per_address=3000, per_person=60),
    "classes": Limit(HOUR, per_address=3000, per_person=600),
    "classes:join": _saving(HOUR, per_address=600, per_person=30),
    "accounts:sign_up": Limit(HOUR, per_address=300, per_person=30),
    "accounts:sign_in": Limit(15 * MINUTE, per_address=600),
    "accounts:forgotten": Limit(HOUR, per_address=60, per_person=3, person=clients.recipient),
    "accounts:import": _saving(HOUR, per_address=120, per_person=10),
    "accounts:password": _PASSWORD_CHECK,
    "accounts:email": _PASSWORD_CHECK,
    "accounts:delete": _PASSWORD_CHECK,
}


def limit_mock(get_response: Handler) -> Handler:
    """Limit the mock API by its path, since it answers ahead of most middleware and of routing."""
    if not settings.PUBLIC_URL:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponseBase:
        refusal = _enforce(request, "mock") if request.path.startswith(MOCK_PREFIX) else None
        return refusal or get_response(request)

    return middleware


class LimitViews:
    """Limits views after the CSRF check, so that another site cannot spend an allowance."""

    def __init__(self, get_response: Handler) -> None:
        if not settings.PUBLIC_URL:
            raise MiddlewareNotUsed
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        try:
            return self._get_response(request)
        finally:
            # A disconnect cancels the request, but its view may have saved something.
            if _SAVING in request.META:
                saves_for, earlier = request.META[_SAVING]
                with _ignoring_database_errors():
                    if learner := earlier or saves_for(request):
                        quota.count(request, learner, is_new=earlier is None)

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        match: Any = request.resolver_match
        return _enforce(request, match.view_name if match.view_name in LIMITS else match.namespace)


def _enforce(request: HttpRequest, name: str) -> HttpResponse | None:
    if request.method in ("GET", "HEAD", "OPTIONS") or name not in LIMITS:
        return None
    failure = None
    with _ignoring_database_errors():
        if full := spend(_allowances(request, name)):
            failure = errors.too_many_requests(*full)
        elif saves_for := LIMITS[name].saves_for:
            learner = saves_for(request)
            if not (failure := quota.refusal(request, learner)):
                request.META[_SAVING] = saves_for, learner
    return errors.reply(request, failure) if failure else None


def _allowances(request: HttpRequest, name: str) -> list[Allowance]:
    limit, factor = LIMITS[name], settings.ADDRESS_LIMIT_FACTOR
    address = f"{name} address {visitor_network(request)}"
    shared = Allowance(address, limit.per_address * factor, limit.seconds, _ADDRESS)
    if not (limit.per_person and (person := limit.person(request))):
        return [shared]
    # Programs that are set up alike count as one, so their allowance grows with the campus too.
    maximum = limit.per_person * (factor if limit.person is clients.program else 1)
    return [Allowance(f"{name} person {person!a}", maximum, limit.seconds, limit.reason), shared]


@contextmanager
def _ignoring_database_errors() -> Iterator[None]:
    """Let a request go uncounted if the database fails. The mock and the inspector need none."""
    try:
        yield
    except Error:
        reconnect()
        logger.warning("A request went uncounted, because the database could not be written.")
