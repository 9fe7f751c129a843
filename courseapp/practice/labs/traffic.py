"""What happens to each request that reaches a lab: graded, answered and recorded."""

import secrets
from dataclasses import asdict
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from courseapp.engine.mock.api.captures import capture, storable
from courseapp.engine.mock.api.http import Incoming, Response, receive, refuse, respond
from courseapp.engine.mock.serving.provider import Refused, judge
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.practice.labs.content import Lab, load_labs
from courseapp.practice.labs.grading import Arrival, Attempt, CheckFailedError
from courseapp.practice.labs.models import LabEndpoint, LabRequest
from courseapp.practice.labs.scripts import SCRIPTS
from courseapp.practice.mock_api.stored import STORE
from courseapp.practice.traffic.endpoints import UNKNOWN_URL
from courseapp.web.learners.achievements import award
from courseapp.web.learners.models import Achievement

# Only the latest attempt is kept, and every script ends within 30 requests.
MAX_REQUEST_BYTES = 32 * 1024
KEPT_FOR = timedelta(days=30)
_MAX_REASON_LENGTH = 500

_TOO_LARGE = Refusal(
    status=413,
    message=f"A lab takes requests of up to {MAX_REQUEST_BYTES // 1024} kB.",
    code="request_too_large",
)
_NO_HISTORY = Refusal(
    status=400, message="A lab holds no conversations. Send the messages with each request."
)
_NO_ATTEMPT = Refusal(
    status=400,
    message="No attempt is under way. Start one with a request that holds no earlier replies.",
    code="lab_not_started",
)


def serve(endpoint: LabEndpoint, incoming: Incoming) -> Response:
    """Grade a request, record it and answer it."""
    if len(incoming.body) > MAX_REQUEST_BYTES:
        return _turn_away(endpoint, incoming, _TOO_LARGE)
    received = receive(incoming, STORE)
    if isinstance(received, Response):
        if received.error and incoming.method == "POST":
            endpoint.touch(turned_away=storable(received.error, _MAX_REASON_LENGTH))
        return received
    request, dialect = received.request, received.dialect
    if request.conversation or not request.messages:
        return _turn_away(endpoint, incoming, _NO_HISTORY)
    if request is not received.sent and _size(request, dialect) > MAX_REQUEST_BYTES:
        return _turn_away(endpoint, incoming, _TOO_LARGE)
    arrival, refused = Arrival(request, dialect, timezone.now()), judge(request, dialect)
    with transaction.atomic():
        # Locked, so that two clients at one URL take turns.
        locked = LabEndpoint.objects.select_for_update().filter(token=endpoint.token).first()
        if locked is None:
            return refuse(incoming.path, UNKNOWN_URL)
        if _opens_an_attempt(locked, arrival):
            _start_again(locked)
        elif locked.state != LabEndpoint.State.RUNNING:
            return _turn_away(locked, incoming, _NO_ATTEMPT)
        response = respond(received, _grade(locked, arrival, refused), STORE)
        captured = capture(incoming.path, incoming.body, response.status, response.body, received)
        locked.exchanges.create(received_at=arrival.at, **asdict(captured))
        locked.turned_away, locked.updated_at = "", timezone.now()
        locked.save()
    return response


@transaction.atomic
def sweep() -> None:
    """Forget old traffic. A pass is an achievement, and stays."""
    old = LabEndpoint.objects.filter(updated_at__lt=timezone.now() - KEPT_FOR)
    LabRequest.objects.filter(endpoint__in=old).delete()
    old.exclude(state=LabEndpoint.State.IDLE).update(
        state=LabEndpoint.State.IDLE, ticked="", failed_check="", failure="", turned_away=""
    )


def _turn_away(endpoint: LabEndpoint, incoming: Incoming, refusal: Refusal) -> Response:
    """Refuse a request that cannot be graded, and note why, so that the page can say."""
    endpoint.touch(turned_away=refusal.message)
    return refuse(incoming.path, refusal)


def _size(request: Request, dialect: Dialect) -> int:
    return len(jsontext.dump_bytes(dialect.encode_request(request)))


def _arrival(exchange: LabRequest) -> Arrival:
    request = exchange.capture.read_request()
    assert request is not None
    return Arrival(request, exchange.capture.api, exchange.received_at)


def _opens_an_attempt(endpoint: LabEndpoint, arrival: Arrival) -> bool:
    """Return whether the request holds no reply, and is not a trim of the attempt under way."""
    if any(message.role == "assistant" or message.results for message in arrival.request.messages):
        return False
    earlier = [*map(_arrival, endpoint.exchanges.all())]
    if endpoint.state != LabEndpoint.State.RUNNING or not earlier:
        return True
    attempt = Attempt(SCRIPTS[endpoint.lab], endpoint.seed, earlier[0])
    try:
        for replayed in earlier:
            attempt.receive(replayed)
    except CheckFailedError:
        # It began under an older release's script.
        return True
    return not attempt.continues(arrival)


def _start_again(endpoint: LabEndpoint) -> None:
    endpoint.exchanges.all().delete()
    endpoint.seed, endpoint.state = secrets.token_hex(8), LabEndpoint.State.RUNNING
    endpoint.ticked = endpoint.failed_check = endpoint.failure = ""


def _grade(endpoint: LabEndpoint, arrival: Arrival, refused: Refused | None) -> Reply | Refused:
    lab = load_labs()[endpoint.lab]
    arrivals = [*map(_arrival, endpoint.exchanges.all()), arrival]
    attempt = Attempt(SCRIPTS[lab.slug], endpoint.seed, arrivals[0])
    try:
        outcome = [attempt.receive(replayed) for replayed in arrivals][-1]
        if refused:
            raise _blame(lab, endpoint, attempt, refused)
    except CheckFailedError as failure:
        endpoint.state, endpoint.failed_check = LabEndpoint.State.FAILED, failure.check
        earlier = endpoint.repeated_failures if endpoint.repeated_check == failure.check else 0
        endpoint.repeated_check, endpoint.repeated_failures = failure.check, earlier + 1
        endpoint.failure = storable(str(failure), _MAX_REASON_LENGTH)
        endpoint.ticked = " ".join(check for check in attempt.ticked if check != failure.check)
        message = f"Lab check failed: {endpoint.failure} The lab’s page has a hint."
        return refused or Refused(Refusal(status=400, message=message, code="lab_check_failed"), [])
    endpoint.ticked = " ".join(attempt.ticked)
    if attempt.finished:
        endpoint.state, endpoint.repeated_failures = LabEndpoint.State.PASSED, 0
        award(endpoint.learner_id, Achievement.Kind.LAB, lab.slug)
    return outcome


def _blame(lab: Lab, endpoint: LabEndpoint, attempt: Attempt, refused: Refused) -> CheckFailedError:
    """Choose the check to fail when the provider refuses a request that the script accepted."""
    finding, before = refused.findings[0], endpoint.ticked.split()
    ids = [check.id for check in lab.checks]
    suspects = [check.id for check in lab.checks if finding.rule in check.rules]
    blamed = (suspects + [id for id in ids if id not in before])[0]
    attempt.ticked = [id for id in attempt.ticked if id in before + ids[: ids.index(blamed)]]
    return CheckFailedError(blamed, f"The provider refuses this request. {finding.explanation}")
