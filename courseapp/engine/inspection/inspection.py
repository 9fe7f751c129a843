"""From pasted text to what is wrong with it. The page and the command share this."""

from dataclasses import replace
from functools import cache

from courseapp.engine.inspection.error_messages import Diagnosis, diagnose
from courseapp.engine.inspection.exchanges import judge_exchange
from courseapp.engine.inspection.outcomes import (
    Inspection,
    Judgement,
    ListedExchange,
    ReplyInspection,
)
from courseapp.engine.inspection.reading import Evidence, UnknownInput, UnreadableInput, read
from courseapp.engine.inspection.reading.declined import why_declined
from courseapp.engine.inspection.reading.wrappers import traceback
from courseapp.engine.inspection.replies import judge_text
from courseapp.engine.inspection.requests import Ambiguous, Destination
from courseapp.engine.inspection.waiting import shows_a_pause
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import errors_first
from courseapp.engine.wire.server import Server

Outcome = Inspection | ReplyInspection | Diagnosis


def inspect(
    text: str, dialect: Dialect | None = None, server: Server | None = None, number: int = 0
) -> Outcome:
    """Judge each exchange in the text, and return the gravest, or the one with this number.

    Raises `UnreadableInput`.
    """
    try:
        outcome = _inspect_all(text, dialect, server, number)
    except UnknownInput as problem:
        if reply := judge_text(text):
            return reply
        raise UnknownInput(why_declined(text) or problem) from None
    if not isinstance(outcome, Diagnosis) and outcome.unread and (why := why_declined(text)):
        outcome.notes.append(why)
    return outcome


def _inspect_all(text: str, dialect: Dialect | None, server: Server | None, number: int) -> Outcome:
    exchanges = read(text)
    if not 0 <= number <= len(exchanges):
        raise UnreadableInput(f"There is no exchange {number}. The input holds {len(exchanges)}.")
    is_paused, frames = shows_a_pause(text), traceback.frames(text)

    # The exchanges of a log share the text around them.
    @cache
    def context(around: str) -> tuple[Destination, Diagnosis | None]:
        return Destination.of(around, dialect, server), diagnose(around, frames)

    # An error in a log is about one exchange only, and it is taken to be the gravest.
    is_shared = len(exchanges) > 1 and not exchanges[0].recording
    listed: list[ListedExchange] = []
    best: tuple[tuple[bool, ...], int, Outcome | UnreadableInput] | None = None
    for at, evidence in enumerate(exchanges, start=1):
        destination, diagnosis = context(evidence.around)
        outcome = _outcome(evidence, destination, None if is_shared else diagnosis, is_paused)
        listed.append(_listed(at, outcome))
        rank = (at == number, *_gravity(evidence, outcome))
        if best is None or rank >= best[0]:
            best = rank, at, outcome
    assert best is not None
    _, shown, outcome = best
    destination, diagnosis = context(exchanges[shown - 1].around)
    if is_shared and diagnosis:
        outcome = _outcome(exchanges[shown - 1], destination, diagnosis, is_paused)
    if isinstance(outcome, UnreadableInput):
        if len(listed) > 1:
            outcome.args = (f"Exchange {shown} of {len(listed)}: {outcome}",)
        raise outcome
    if len(listed) > 1 and not isinstance(outcome, Diagnosis):
        listed[shown - 1] = replace(_listed(shown, outcome), is_shown=True)
        outcome.exchanges = listed
        outcome.notes.append(f"The input holds {len(listed):,} requests. This is number {shown}.")
    return outcome


def _outcome(
    evidence: Evidence, destination: Destination, diagnosis: Diagnosis | None, is_paused: bool
) -> Outcome | UnreadableInput:
    is_refused = bool(diagnosis and diagnosis.names("unanswered-call"))
    try:
        judgement = judge_exchange(
            evidence, destination, is_paused=is_paused, may_wait=not is_refused
        )
    except UnreadableInput as problem:
        if not diagnosis or isinstance(problem, Ambiguous):
            return problem
        if isinstance(problem, UnknownInput):
            return diagnosis
        notes = [f"Only the error message could be used. {problem}"]
        return replace(diagnosis, beside_request=True, notes=notes)
    if diagnosis and (diagnosis.certain or diagnosis.exception):
        # A validator quotes the message at fault, and that alone is no conversation.
        if evidence.is_fragment and not judgement.source:
            return diagnosis
        judgement.diagnosis = diagnosis
    _believe_the_provider(judgement)
    return judgement


def _gravity(evidence: Evidence, outcome: Outcome | UnreadableInput) -> tuple[bool, ...]:
    """Return what to rank outcomes by: a log goes on after the request that failed."""
    if isinstance(outcome, UnreadableInput):
        # A reply to nothing that a log has mangled is the least of them.
        return (False, True) if evidence.request or evidence.problem else ()
    if isinstance(outcome, Diagnosis):
        return False, False, True, False
    signs = outcome.errors, outcome.unread, outcome.diagnosis, outcome.findings, evidence.request
    return tuple(map(bool, signs))


def _listed(number: int, outcome: Outcome | UnreadableInput) -> ListedExchange:
    if isinstance(outcome, UnreadableInput):
        return ListedExchange(number, "unreadable", str(outcome))
    if isinstance(outcome, Diagnosis):
        return ListedExchange(number, "error-message", outcome.title)
    rules = tuple(dict.fromkeys(finding.rule for finding in outcome.findings))
    return ListedExchange(number, outcome.verdict, outcome.summary, rules)


def _believe_the_provider(judgement: Judgement) -> None:
    """Make a warning an error, where the input shows that the provider refused it for that."""
    if not judgement.reported or not (diagnosis := judgement.diagnosis):
        return
    judgement.findings = errors_first(
        replace(finding, severity="error") if diagnosis.names(finding.rule) else finding
        for finding in judgement.findings
    )
