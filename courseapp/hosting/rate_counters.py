"""Counting requests in the database, where every process and host sees the same numbers."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection, transaction
from django.utils.crypto import salted_hmac

from courseapp.hosting.models import Tally

# One statement, so that two processes cannot both take the last place. It changes no row
# when the tally is full.
_COUNT = """
    INSERT INTO hosting_tally AS tally (key, window_ends, requests) VALUES (%(key)s, %(ends)s, 1)
    ON CONFLICT (key) DO UPDATE SET
        requests = CASE WHEN tally.window_ends > %(now)s THEN tally.requests + 1 ELSE 1 END,
        window_ends = CASE WHEN tally.window_ends > %(now)s THEN tally.window_ends ELSE %(ends)s END
    WHERE tally.window_ends <= %(now)s OR tally.requests < %(most)s
"""


class Allowance(NamedTuple):
    name: str
    most: int
    seconds: int


@transaction.atomic
def spend(allowances: Iterable[Allowance]) -> int:
    """Count a request against all of these and return 0, or against none and return the wait."""
    now = int(time.time())
    with connection.cursor() as cursor:
        for name, most, seconds in allowances:
            key = salted_hmac("tally", name, algorithm="sha256").hexdigest()[:32]
            cursor.execute(_COUNT, {"key": key, "now": now, "ends": now + seconds, "most": most})
            if not cursor.rowcount:
                wait = Tally.objects.get(key=key).window_ends - now
                transaction.set_rollback(True)
                return wait
    return 0


def delete_expired() -> None:
    Tally.objects.filter(window_ends__lte=time.time()).delete()
