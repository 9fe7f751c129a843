"""A learner's journal: answering each request to their URL, recording it, and forgetting it."""

from dataclasses import asdict
from datetime import timedelta
from itertools import accumulate

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from courseapp.engine.mock.api import personal
from courseapp.engine.mock.api.captures import capture
from courseapp.engine.mock.api.http import Incoming, Received, Response, receive, respond
from courseapp.engine.mock.serving.provider import Outcome
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.mock.serving.streams import FaultyStream
from courseapp.engine.wire.transcript import Reply
from courseapp.practice.mock_api.stored import STORE
from courseapp.practice.traffic import conversations, script
from courseapp.practice.traffic.models import JournalEntry, TrafficEndpoint

MAX_REQUESTS = 200
MAX_BYTES = 2 * 1024 * 1024
# A larger body is answered all the same.
MAX_KEPT_BODY_BYTES = 256 * 1024
KEPT_FOR = timedelta(days=7)
BODIES = ("request", "history", "response")


def entries(learner_id: int) -> QuerySet[JournalEntry]:
    """Return the unexpired entries, oldest first."""
    since = timezone.now() - KEPT_FOR
    return JournalEntry.objects.filter(endpoint__learner=learner_id, received_at__gt=since)


def serve(endpoint: TrafficEndpoint, incoming: Incoming) -> Response:
    received = receive(incoming, STORE)
    entry = JournalEntry(endpoint=endpoint)
    earlier = list(entries(endpoint.learner_id).defer(*BODIES))
    if isinstance(received, Response):
        entry.title = conversations.COUNTS if received.status == 200 else conversations.UNREAD
        entry.answered = received.status == 200
        if incoming.method == "POST":
            _record(entry, incoming, None, received, earlier)
        return received
    response = respond(received, _answer(entry, received, earlier), STORE)
    _record(entry, incoming, received, response, earlier)
    return response


def sweep() -> None:
    """Delete every journal's expired entries."""
    JournalEntry.objects.filter(received_at__lte=timezone.now() - KEPT_FOR).delete()


def _answer(entry: JournalEntry, received: Received, earlier: list[JournalEntry]) -> Outcome:
    """Answer from the script or the mock model, and note the outcome on the entry."""

    def take_cue() -> Cue:
        cue = script.take(entry.endpoint.learner_id)
        entry.scripted = bool(cue)
        return cue

    recalled = [personal.Fingerprint(e.received_at, e.prefixes, e.answered) for e in earlier]
    outcome, fingerprint = personal.answer(received, entry.received_at, recalled, take_cue)
    entry.prefixes, entry.answered = fingerprint.prefixes, fingerprint.answered
    entry.title = conversations.title_of(received.request)
    reply = outcome.reply if isinstance(outcome, FaultyStream) else outcome
    if isinstance(reply, Reply) and entry.answered:
        entry.reply_digest = conversations.reply_digest(reply.message)
        entry.input_tokens, entry.output_tokens = (
            reply.usage.input_tokens,
            reply.usage.output_tokens,
        )
        entry.cached_tokens = reply.usage.cached_tokens
    return outcome


def _record(
    entry: JournalEntry,
    incoming: Incoming,
    received: Received | None,
    response: Response,
    earlier: list[JournalEntry],
) -> None:
    body = incoming.body if len(incoming.body) <= MAX_KEPT_BODY_BYTES else b""
    captured = capture(incoming.path, body, response.status, response.body, received)
    for name, value in asdict(captured).items():
        setattr(entry, name, "" if name in BODIES and len(value) > MAX_KEPT_BODY_BYTES else value)
    entry.size = sum(len(getattr(entry, name).encode()) for name in BODIES)
    request = received.request if received else None
    entry.conversation = conversations.find_conversation(entry, request, earlier)
    with transaction.atomic():
        # First, so that the row is locked, or known to have gone with its learner.
        if entry.endpoint.touch():
            entry.save()
            _make_room(entry.endpoint.learner_id)


def _make_room(learner_id: int) -> None:
    """Delete the oldest entries, down to the journal's limits."""
    newest = list(entries(learner_id).reverse().values_list("pk", "size")[:MAX_REQUESTS])
    totals = accumulate(size for _, size in newest)
    kept = [pk for (pk, _), total in zip(newest, totals, strict=True) if total <= MAX_BYTES]
    JournalEntry.objects.filter(endpoint__learner=learner_id, pk__lt=min(kept, default=0)).delete()
