"""A learner's journal: answering each request to their URL, recording it, and forgetting it."""

from dataclasses import asdict
from datetime import timedelta
from itertools import accumulate
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courseapp.engine.mock.api import personal
from courseapp.engine.mock.api.captures import Capture, capture
from courseapp.engine.mock.api.http import Incoming, Received, Response, receive, respond
from courseapp.engine.mock.api.reading import MAX_BODY_BYTES
from courseapp.engine.mock.serving.provider import Outcome
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.mock.serving.streams import FaultyStream
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.practice.mock_api.stored import STORE
from courseapp.practice.traffic import conversations, script
from courseapp.practice.traffic.models import JournalEntry, TrafficEndpoint

MAX_REQUESTS = 200
KEPT_FOR = timedelta(days=7)
BODIES = ("request", "history", "response")


class Limits(NamedTuple):
    # A larger body is answered all the same.
    body_bytes: int
    total_bytes: int


LOCAL_LIMITS = Limits(8 << 20, 128 << 20)
PUBLIC_LIMITS = Limits(256 << 10, 2 << 20)


def limits() -> Limits:
    return PUBLIC_LIMITS if settings.PUBLIC_URL else LOCAL_LIMITS


def entries(learner_id: int) -> QuerySet[JournalEntry]:
    """Return the unexpired entries, oldest first."""
    since = timezone.now() - KEPT_FOR
    return JournalEntry.objects.filter(endpoint__learner=learner_id, received_at__gt=since)


def serve(endpoint: TrafficEndpoint, incoming: Incoming) -> Response:
    """Answer a request as the mock, and record it."""
    read, entry = receive(incoming, STORE), JournalEntry(endpoint=endpoint)
    if isinstance(read, Response):
        received, response = None, read
    else:
        received, response = read, respond(read, _answer(entry, read), STORE)
    if incoming.method == "POST":
        body = incoming.body if len(incoming.body) <= MAX_BODY_BYTES else b""
        captured = capture(incoming.path, body, response.status, response.body, received)
        record(entry, captured, received.request if received else None)
    return response


def record(entry: JournalEntry, captured: Capture, request: Request | None) -> None:
    """Save the entry with the bodies that fit, in the conversation that it continues."""
    for name, value in asdict(captured).items():
        setattr(entry, name, "" if name in BODIES and len(value) > limits().body_bytes else value)
    entry.size = sum(len(getattr(entry, name).encode()) for name in BODIES)
    if request:
        entry.title = conversations.title_of(request)
    else:
        entry.answered = captured.status == 200
        entry.title = conversations.COUNTS if captured.counts_tokens else conversations.UNREAD
    earlier = list(entries(entry.endpoint.learner_id).defer(*BODIES))
    entry.conversation = conversations.find_conversation(entry, request, earlier)
    with transaction.atomic():
        # First, so that the row is locked, or known to have gone with its learner.
        if entry.endpoint.touch():
            entry.save()
            _make_room(entry.endpoint.learner_id)


def sweep() -> None:
    """Delete every journal's expired entries."""
    JournalEntry.objects.filter(received_at__lte=timezone.now() - KEPT_FOR).delete()


def _answer(entry: JournalEntry, received: Received) -> Outcome:
    """Answer from the script or the mock model, and note the outcome on the entry."""

    def take_cue() -> Cue:
        cue = script.take(entry.endpoint.learner_id)
        entry.scripted = bool(cue)
        return cue

    earlier = entries(entry.endpoint.learner_id).values_list("received_at", "prefixes", "answered")
    recalled = [personal.Fingerprint(*row) for row in earlier]
    outcome, fingerprint = personal.answer(received, entry.received_at, recalled, take_cue)
    entry.prefixes = fingerprint.prefixes
    reply = outcome.reply if isinstance(outcome, FaultyStream) else outcome
    if isinstance(reply, Reply) and fingerprint.answered:
        entry.note_reply(reply)
    return outcome


def _make_room(learner_id: int) -> None:
    """Delete the oldest entries, down to the journal's limits."""
    newest = list(entries(learner_id).reverse().values_list("pk", "size")[:MAX_REQUESTS])
    totals = accumulate(size for _, size in newest)
    max_bytes = limits().total_bytes
    kept = [pk for (pk, _), total in zip(newest, totals, strict=True) if total <= max_bytes]
    JournalEntry.objects.filter(endpoint__learner=learner_id, pk__lt=min(kept, default=0)).delete()
