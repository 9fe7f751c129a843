"""From pasted text to what is wrong with it. The page and the command share this."""

from contextlib import suppress
from dataclasses import replace

from courseapp.engine.inspection.error_messages import Diagnosis, diagnose
from courseapp.engine.inspection.outcomes import Inspection, Judgement, ReplyInspection
from courseapp.engine.inspection.reading import NoRequest, Paste, UnreadableInput, read
from courseapp.engine.inspection.replies import judge_reply
from courseapp.engine.inspection.requests import Ambiguous, Destination, judge_request
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.server import Server

Outcome = Inspection | ReplyInspection | Diagnosis


def inspect(text: str, dialect: Dialect | None = None, server: Server | None = None) -> Outcome:
    """Judge the request in the text, or else its reply, or else its error."""
    pastes = read(text)
    total = number = sum(len(paste.requests) for paste in pastes)
    best: Outcome | None = None
    for paste in reversed(pastes):
        outcome, offset = _inspect_paste(paste, Destination.of(paste.around, dialect, server))
        number -= len(paste.requests)
        if best is None or _gravity(outcome) > _gravity(best):
            best, chosen = outcome, number + offset
        if _gravity(best)[0]:
            break
    assert best is not None
    if total > 1 and not isinstance(best, Diagnosis):
        why = "the last with an error" if best.errors else "and none of them has an error"
        why = "the last that drew an error" if best.verdict == "error-reported" else why
        best.notes.append(f"The input holds {total} requests. This is number {chosen}, {why}.")
    return best


def _gravity(outcome: Outcome) -> tuple[bool, ...]:
    """Return what to rank outcomes by: a log goes on after the request that failed."""
    if isinstance(outcome, Diagnosis):
        return False, False, True, False
    return tuple(map(bool, (outcome.errors, outcome.unread, outcome.diagnosis, outcome.findings)))


def _inspect_paste(paste: Paste, destination: Destination) -> tuple[Outcome, int]:
    """Return the most telling outcome, and the number of the request that it is about."""
    try:
        judgement, number = _judge(paste, destination)
    except Ambiguous:
        raise
    except UnreadableInput as problem:
        if not (diagnosis := diagnose(paste.around)):
            raise
        if not isinstance(problem, NoRequest):
            diagnosis.beside_request = True
            diagnosis.notes.append(f"Only the error message could be used. {problem}")
        return diagnosis, len(paste.requests)
    judgement.notes += paste.notes
    if (diagnosis := diagnose(paste.around)) and diagnosis.certain:
        # A validator quotes the message at fault, and that alone is no conversation.
        if paste.gathered and len(paste.requests[0].value) == 1 and not judgement.source:
            return diagnosis, number
        judgement.diagnosis = diagnosis
    _believe_the_provider(judgement)
    return judgement, number


def _judge(paste: Paste, destination: Destination) -> tuple[Inspection | ReplyInspection, int]:
    if paste.problem:
        raise paste.problem
    if not paste.requests:
        return judge_reply(paste.replies), 0
    inspection, number = _most_telling(paste, destination)
    inspection.unread += [()] * paste.strays
    if paste.replies and not inspection.findings and not inspection.unread:
        # The request stands by itself, even if a log has mangled its reply.
        with suppress(UnreadableInput):
            if (reply := judge_reply(paste.replies)).findings:
                reply.notes.append(f"The request has no faults: {inspection.understood}")
                return reply, number
            inspection.diagnosis = inspection.diagnosis or reply.diagnosis
    return inspection, number


def _most_telling(paste: Paste, destination: Destination) -> tuple[Inspection, int]:
    total = len(paste.requests)
    best: tuple[Inspection, int] | None = None
    for number in range(total, 0, -1):
        try:
            inspection = judge_request(paste.requests[number - 1], destination)
        except UnreadableInput as error:
            if total > 1:
                error.args = (f"Request {number} of {total}: {error}",)
            raise
        if best is None or _gravity(inspection) > _gravity(best[0]):
            best = inspection, number
        if inspection.errors:
            break
    assert best is not None
    return best


def _believe_the_provider(judgement: Judgement) -> None:
    """Make a warning an error, where the input shows that the provider refused it for that."""
    if not judgement.diagnosis or judgement.errors:
        return
    refused = {match.rule.id for match in judgement.diagnosis.matches}
    findings = (
        replace(finding, severity="error") if finding.rule in refused else finding
        for finding in judgement.findings
    )
    judgement.findings = sorted(findings, key=lambda finding: finding.severity != "error")
