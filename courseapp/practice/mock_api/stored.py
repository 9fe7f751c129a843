"""The history that a provider keeps on its side, which `previous_response_id` points to."""

import hashlib
import time
from dataclasses import dataclass, replace
from datetime import timedelta

from django.db.models import F, Sum, Window
from django.utils import timezone

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Message, Reply, Request
from courseapp.practice.mock_api.models import StoredResponse

LIFETIME = timedelta(hours=1)
MAX_HISTORY_BYTES = 4 * 1024 * 1024
MAX_TOTAL_BYTES = 64 * 1024 * 1024
# Small rows are charged this much, which bounds their number too.
SMALLEST_CHARGE = 4096
_SWEEP_AFTER_BYTES = MAX_TOTAL_BYTES // 16
_SWEEP_AFTER_SECONDS = 60


@dataclass
class _SinceSweep:
    """Kept by each process, so that deciding when to sweep costs no query."""

    written: int = 0
    began: float = float("-inf")


_since_sweep = _SinceSweep()


def recall(request: Request, dialect: Dialect) -> Request | None:
    """The request with its earlier history written out in full, or None if that has gone."""
    key = (request.previous_response_id or "").rpartition("_")[2]
    if not (key.isascii() and key.isalnum()):
        return None
    current = StoredResponse.objects.filter(id=key, expires_at__gt=timezone.now())
    history = current.values_list("history", flat=True).first()
    if history is None:
        return None
    earlier = dialect.decode_request(jsontext.load(history)).messages
    instructions, latest = _split(request, dialect)
    return replace(request, messages=instructions + earlier + latest, previous_response_id=None)


def remember(request: Request, reply: Reply, dialect: Dialect) -> Reply:
    """Where the API stores conversations, do so, and give the reply the id that recalls it."""
    if not dialect.keeps_history or request.store is False:
        return reply
    _, conversation = _split(request, dialect)
    body = dialect.encode_request(Request(messages=[*conversation, reply.message]))
    history = jsontext.dump_bytes(body)
    if len(history) > MAX_HISTORY_BYTES:
        return reply
    # The same conversation gets the same id, and nobody who does not know it can guess the id.
    key = hashlib.sha256(history).hexdigest()[:32]
    size = max(len(history), SMALLEST_CHARGE)
    row = StoredResponse(key, history.decode(), size, timezone.now() + LIFETIME)
    StoredResponse.objects.bulk_create(
        [row], update_conflicts=True, unique_fields=["id"], update_fields=["expires_at"]
    )
    _since_sweep.written += size
    overdue = time.monotonic() - _since_sweep.began > _SWEEP_AFTER_SECONDS
    if overdue or _since_sweep.written > _SWEEP_AFTER_BYTES:
        sweep()
    return replace(reply, id=key)


def sweep() -> None:
    """Delete what has expired, and the oldest of the rest if they take too much room."""
    _since_sweep.written, _since_sweep.began = 0, time.monotonic()
    newest_first = F("expires_at").desc()
    rows = StoredResponse.objects.annotate(total=Window(Sum("size"), order_by=newest_first))
    excess = rows.filter(total__gt=MAX_TOTAL_BYTES).order_by(newest_first)
    last_to_go = excess.values_list("expires_at", flat=True).first()
    now = timezone.now()
    StoredResponse.objects.filter(expires_at__lte=max(now, last_to_go or now)).delete()


def _split(request: Request, dialect: Dialect) -> tuple[list[Message], list[Message]]:
    """Instructions apply to one request. Only the conversation is inherited by the next."""
    leading = request.messages[:1]
    if leading and leading[0].path[:1] != (dialect.history_key,):
        return leading, request.messages[1:]
    return [], request.messages
