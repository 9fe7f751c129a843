"""What happens to each request that reaches a lab: graded, answered and recorded."""

import secrets
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from courseapp.engine.mock.serving.provider import Refused, judge
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Reply, Request
from courseapp.practice.labs.content import Lab, load_labs
from courseapp.practice.labs.grading import Arrival, Attempt, CheckFailedError
from courseapp.practice.labs.models import Bench, Exchange
from courseapp.practice.labs.scripts import SCRIPTS
from courseapp.practice.mock_api import stored
from courseapp.web.learners.achievements import award
from courseapp.web.learners.models import Achievement
from courseapp.web.ui.chips import printable

# Only the latest attempt is kept, and every script ends within 25 requests.
LARGEST_REQUEST = 32 * 1024
KEPT_FOR = timedelta(days=30)

UNKNOWN_URL = Refusal(
    status=404,
    message="This is not a lab's base URL, or it has been replaced. Copy it from the lab's page.",
    code="unknown_url",
)
_TOO_LARGE = Refusal(
    status=413,
    message=f"A lab takes requests of up to {LARGEST_REQUEST // 1024} kB.",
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


def answer(token: str, request: Request, dialect: Dialect) -> Reply | Refused:
    arrival = Arrival(request, dialect, timezone.now())
    body = jsontext.dump_bytes(dialect.encode_request(request)).decode()
    if len(body) > LARGEST_REQUEST:
        return turn_away(token, _TOO_LARGE)
    if request.conversation or not request.messages:
        return turn_away(token, _NO_HISTORY)
    refused = judge(request, dialect)
    with transaction.atomic():
        # Locked, so that two clients at one URL take turns.
        bench = Bench.objects.select_for_update().filter(token=token).first()
        if bench is None:
            return Refused(UNKNOWN_URL, [])
        if not any(message.role == "assistant" or message.results for message in request.messages):
            _start_again(bench)
        elif bench.state != Bench.State.RUNNING:
            return turn_away(token, _NO_ATTEMPT)
        outcome = _grade(bench, arrival, refused)
        if isinstance(outcome, Reply):
            outcome = stored.remember(request, outcome, dialect)
        _record(bench, arrival, body, outcome)
    return outcome


def turn_away(token: str, refusal: Refusal) -> Refused:
    """Note a request that cannot be graded, so that the page does not just sit there."""
    benches = Bench.objects.filter(token=token)
    benches.update(turned_away=_storable(refusal.message), updated_at=timezone.now())
    return Refused(refusal, [])


def request_of(exchange: Exchange) -> Request:
    request = DIALECTS[exchange.dialect].decode_request(jsontext.load(exchange.request))
    request.model, request.stream = exchange.model, exchange.streamed
    return request


@transaction.atomic
def sweep() -> None:
    """Forget old traffic. A pass is an achievement, and stays."""
    old = Bench.objects.filter(updated_at__lt=timezone.now() - KEPT_FOR)
    Exchange.objects.filter(bench__in=old).delete()
    old.exclude(state=Bench.State.IDLE).update(
        state=Bench.State.IDLE, ticked="", failed_check="", failure="", turned_away=""
    )


def _storable(text: str, most: int = 500) -> str:
    return printable(text[:most]).replace("\0", "\\0")[:most]


def _start_again(bench: Bench) -> None:
    bench.exchanges.all().delete()
    bench.seed, bench.state = secrets.token_hex(8), Bench.State.RUNNING
    bench.ticked = bench.failed_check = bench.failure = ""


def _grade(bench: Bench, arrival: Arrival, refused: Refused | None) -> Reply | Refused:
    lab = load_labs()[bench.lab]
    arrivals = [
        Arrival(request_of(each), DIALECTS[each.dialect], each.received_at)
        for each in bench.exchanges.all()
    ] + [arrival]
    attempt = Attempt(SCRIPTS[lab.slug], bench.seed, arrivals[0])
    try:
        outcome = [attempt.receive(each) for each in arrivals][-1]
        if refused:
            raise _blame(lab, bench, attempt, refused)
    except CheckFailedError as failure:
        bench.state, bench.failed_check = Bench.State.FAILED, failure.check
        bench.failure = _storable(str(failure))
        bench.ticked = " ".join(check for check in attempt.ticked if check != failure.check)
        message = f"Lab check failed: {bench.failure} The lab’s page has a hint."
        return refused or Refused(Refusal(status=400, message=message, code="lab_check_failed"), [])
    bench.ticked = " ".join(attempt.ticked)
    if attempt.finished:
        bench.state = Bench.State.PASSED
        award(bench.learner_id, Achievement.Kind.LAB, lab.slug)
    return outcome


def _blame(lab: Lab, bench: Bench, attempt: Attempt, refused: Refused) -> CheckFailedError:
    """The script saw nothing wrong, but the provider did: that fails a check all the same."""
    finding, before = refused.findings[0], bench.ticked.split()
    ids = [check.id for check in lab.checks]
    suspects = [check.id for check in lab.checks if finding.rule in check.rules]
    blamed = (suspects + [each for each in ids if each not in before])[0]
    attempt.ticked = [each for each in attempt.ticked if each in before + ids[: ids.index(blamed)]]
    return CheckFailedError(blamed, f"The provider refuses this request. {finding.explanation}")


def _record(bench: Bench, arrival: Arrival, body: str, outcome: Reply | Refused) -> None:
    request, dialect = arrival.request, arrival.dialect
    if isinstance(outcome, Refused):
        status, response = outcome.refusal.status, dialect.encode_refusal(outcome.refusal)[0]
    else:
        status, response = 200, dialect.encode_reply(outcome, request)
    bench.exchanges.create(
        dialect=dialect.id,
        model=_storable(request.model or "", 100),
        streamed=request.stream,
        request=body,
        status=status,
        response=jsontext.dump_bytes(response).decode(),
        received_at=arrival.at,
    )
    bench.turned_away, bench.updated_at = "", timezone.now()
    bench.save()
