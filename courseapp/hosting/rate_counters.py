"""Counting requests in the database, where every process and host sees the same numbers."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection, transaction
from django.utils.crypto import salted_hmac

from courseapp.hosting.models import Tally

# One statement, so that two processes cannot both take the last place. It changes no row when
# the counter is full, which the ORM's upsert cannot express.
_COUNT = """
    INSERT INTO hosting_tally AS tally (key, window_ends, requests)
    VALUES (%(key)s, %(ends)s, %(amount)s)
    ON CONFLICT (key) DO UPDATE SET
        requests = CASE WHEN tally.window_ends > %(now)s THEN tally.requests ELSE 0 END
            + %(amount)s,
        window_ends = CASE WHEN tally.window_ends > %(now)s THEN tally.window_ends ELSE %(ends)s END
    WHERE tally.window_ends <= %(now)s OR tally.requests < %(maximum)s
"""


class Allowance(NamedTuple):
    name: str
    maximum: int
    seconds: int
    # What to tell a visitor who has used it up.
    reason: str = ""

    @property
    def key(self) -> str:
        return salted_hmac("tally", self.name, algorithm="sha256").hexdigest()[:32]


class Spent(NamedTuple):
    reason: str
    wait: int


@transaction.atomic
def spend(allowances: Iterable[Allowance], amount: int = 1) -> Spent | None:
    """Count against all of these, or against none if one is used up."""
    now = int(time.time())
    with connection.cursor() as cursor:
        for allowance in allowances:
            key, maximum, ends = allowance.key, allowance.maximum, now + allowance.seconds
            cursor.execute(
                _COUNT, {"key": key, "maximum": maximum, "amount": amount, "now": now, "ends": ends}
            )
            if not cursor.rowcount:
                wait = Tally.objects.get(key=key).window_ends - now
                transaction.set_rollback(True)
                return Spent(allowance.reason, wait)
    return None


def spent(allowances: Iterable[Allowance]) -> Spent | None:
    """Return the first of these that is used up, and count nothing."""
    now = int(time.time())
    for allowance in allowances:
        current = Tally.objects.filter(key=allowance.key, window_ends__gt=now)
        if full := current.filter(requests__gte=allowance.maximum).first():
            return Spent(allowance.reason, full.window_ends - now)
    return None


def delete_expired() -> None:
    Tally.objects.filter(window_ends__lte=time.time()).delete()
