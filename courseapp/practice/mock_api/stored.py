"""Where the site keeps the conversations that `previous_response_id` points to."""

import time
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Sum, Window
from django.utils import timezone

from courseapp.practice.mock_api.models import StoredResponse

LIFETIME = timedelta(hours=1)
MAX_TOTAL_BYTES = 64 * 1024 * 1024
# Small rows are charged this much, which bounds their number too.
SMALLEST_CHARGE = 4096
_SWEEP_AFTER_BYTES = MAX_TOTAL_BYTES // 16
_SWEEP_AFTER_SECONDS = 60


@dataclass
class _SinceSweep:
    """This process's writes since its last sweep, so that deciding when to sweep costs no query."""

    written: int = 0
    began: float = float("-inf")


_since_sweep = _SinceSweep()


class DatabaseStore:
    """The engine's `Store`, shared by every process."""

    def get(self, key: str, /) -> str | None:
        current = StoredResponse.objects.filter(id=key, expires_at__gt=timezone.now())
        return current.values_list("history", flat=True).first()

    def __setitem__(self, key: str, history: str, /) -> None:
        size = max(len(history), SMALLEST_CHARGE)
        row = StoredResponse(key, history, size, timezone.now() + LIFETIME)
        StoredResponse.objects.bulk_create(
            [row], update_conflicts=True, unique_fields=["id"], update_fields=["expires_at"]
        )
        _since_sweep.written += size
        overdue = time.monotonic() - _since_sweep.began > _SWEEP_AFTER_SECONDS
        if overdue or _since_sweep.written > _SWEEP_AFTER_BYTES:
            sweep()


STORE = DatabaseStore()


def sweep() -> None:
    """Delete what has expired, and the oldest of the rest if they take too much room."""
    _since_sweep.written, _since_sweep.began = 0, time.monotonic()
    newest_first = F("expires_at").desc()
    rows = StoredResponse.objects.annotate(total=Window(Sum("size"), order_by=newest_first))
    excess = rows.filter(total__gt=MAX_TOTAL_BYTES).order_by(newest_first)
    last_to_go = excess.values_list("expires_at", flat=True).first()
    now = timezone.now()
    StoredResponse.objects.filter(expires_at__lte=max(now, last_to_go or now)).delete()
