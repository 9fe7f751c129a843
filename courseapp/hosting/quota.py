"""How much a public site stores for one learner, and for all those at one address."""

from django.conf import settings
from django.http import HttpRequest

from courseapp.hosting import errors
from courseapp.hosting.proxies import visitor_network
from courseapp.hosting.rate_counters import Allowance, spend, spent
from courseapp.web.learners import stored_rows
from courseapp.web.learners.models import Learner

KB, MB, HOUR = 1000, 1000_000, 3600
QUOTA = 20 * MB
NEW_LEARNERS_AN_HOUR = 600
GROWTH_AN_HOUR = 200 * MB
# Room for every question of the course. Below it, what classmates store never stops a learner.
ALWAYS_ALLOWED = 250 * KB
# A smaller change waits until it adds up to this, which spares most requests a write.
_WORTH_NOTING = 16 * KB


def refusal(request: HttpRequest, learner: Learner | None) -> errors.ErrorReply | None:
    """Return why this request may not store anything more, if it may not."""
    # Measured again, since they may have just made room.
    if learner and learner.stored_bytes >= QUOTA and _note_size(learner) >= QUOTA:
        return errors.over_quota(QUOTA // MB)
    length = request.META.get("CONTENT_LENGTH") or ""
    size = (learner.stored_bytes if learner else 0) + (
        int(length[:20]) if length.isdecimal() else 0
    )
    allowances = [] if learner else [_new_learners(request)]
    if size > ALWAYS_ALLOWED:
        allowances.append(_growth(request))
    full = spent(allowances)
    return errors.too_many_requests(*full) if full else None


def count(request: HttpRequest, learner: Learner, *, is_new: bool) -> None:
    """Note what the learner stores now, and charge any growth to the request's address."""
    before = learner.stored_bytes
    growth = (_note_size(learner) - before) // KB
    if is_new:
        spend([_new_learners(request)])
    if growth > 0:
        spend([_growth(request)], amount=growth)


def _note_size(learner: Learner) -> int:
    size = stored_rows.measure(learner)
    if abs(size - learner.stored_bytes) >= _WORTH_NOTING or learner.stored_bytes >= QUOTA > size:
        Learner.objects.filter(pk=learner.pk).update(stored_bytes=size)
        learner.stored_bytes = size
    return learner.stored_bytes


def _new_learners(request: HttpRequest) -> Allowance:
    maximum = NEW_LEARNERS_AN_HOUR * settings.ADDRESS_LIMIT_FACTOR
    reason = "Too many new learners have begun from your network. If you have an account, sign in."
    return Allowance(f"new learners {visitor_network(request)}", maximum, HOUR, reason)


def _growth(request: HttpRequest) -> Allowance:
    maximum = GROWTH_AN_HOUR // KB * settings.ADDRESS_LIMIT_FACTOR
    reason = "The learners on your network have saved as much as this site takes in an hour."
    return Allowance(f"growth {visitor_network(request)}", maximum, HOUR, reason)
