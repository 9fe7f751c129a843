"""What to say above the panes: why a request failed, or what a person's change did."""

from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.mock.model import respond
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.providers import received, refusal_of
from courseapp.engine.runtime.retries import failure_in
from courseapp.engine.wire import jsontext, rules
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.lessons import Lesson, find_lesson
from courseapp.practice.playground.reviewer_edits import edits_in
from courseapp.practice.playground.viewed_run import ViewedRun

_SWAPPED = (
    "Every call has one result, so no rule is broken. But the model pairs results with calls by "
    "id alone, so it reads each as the answer to the other call."
)
_TOLD = (
    "So the result opens with a note of what really ran, which "
    "`human_in_the_loop` adds. With `report_edits=False` the model reports the old arguments."
)
_NOT_TOLD = "Nothing in the result says otherwise, so its answer may give the old arguments."


@dataclass(frozen=True)
class Reason:
    title: str
    explanation: str
    fix: str
    lesson: Lesson | None
    # The anchor of the passage in it.
    passage: str


@dataclass(frozen=True)
class TurnVerdict:
    heading: str
    tone: str
    said: str = ""
    # Whether `said` is in the provider's own words. None where that does not arise.
    is_verbatim: bool | None = None
    reasons: tuple[Reason, ...] = ()
    # Sending the same request again may work.
    invites_retry: bool = False


def verdict_on(viewed: ViewedRun) -> TurnVerdict | None:
    if viewed.state.phase == "refused":
        return _refused(viewed.events[viewed.exchanges[-1].position + 1], viewed)
    return _declined(viewed) or _damaged(viewed) or _reviewed(viewed) or _retried(viewed)


def _refused(event: ev.Event, viewed: ViewedRun) -> TurnVerdict:
    failure, reasons = failure_in(event), _failure_reasons(event)
    if not isinstance(event, ev.Refused):
        return TurnVerdict(
            "No usable reply", "warn", _said(event), None, reasons, invites_retry=True
        )
    heading = f"{viewed.speaks.label} answered {event.refusal.status}"
    if findings := event.findings:
        return TurnVerdict(heading, "bad", _said(event), findings[0].verbatim, _reasons(findings))
    is_transient = failure.is_transient if failure else event.refusal.status != 400
    return TurnVerdict(
        heading, "warn" if is_transient else "bad", _said(event), None, reasons, is_transient
    )


def _declined(viewed: ViewedRun) -> TurnVerdict | None:
    reply = viewed.state.reply
    if not (reply and ev.Stopped(reason="declined") in viewed.latest_turn):
        return None
    reasons = _failure_reasons(ev.Replied(reply=reply))
    return TurnVerdict("A refusal, with status 200", "warn", reply.message.text, reasons=reasons)


def _damaged(viewed: ViewedRun) -> TurnVerdict | None:
    if (damage := viewed.last_damage) is None:
        return None
    sent = next((sent for sent in viewed.exchanges if sent.position > damage), None)
    return _accepted(sent, viewed.events[damage], viewed) if sent else None


def _accepted(sent: history.RunExchange, damage: ev.Event, viewed: ViewedRun) -> TurnVerdict:
    dialect = viewed.speaks
    if refused := refusal_of(sent.request, dialect):
        heading = f"Accepted when it was sent, but {dialect.label} would refuse it"
        said = "" if refused.findings else refused.refusal.message
        return TurnVerdict(heading, "warn", said, reasons=_reasons(refused.findings))
    if findings := rules.check(received(sent.request, dialect), dialect):
        return TurnVerdict(
            "Accepted, but the transcript is faulty", "warn", reasons=_reasons(findings)
        )
    if _is_swap(damage) and (verdict := _swapped(viewed)):
        return verdict
    return TurnVerdict(f"Request {sent.number} was accepted, with your change in it", "good")


def _is_swap(event: ev.Event) -> bool:
    return isinstance(event, ev.Tampered) and event.action == "swap-ids"


def _swapped(viewed: ViewedRun) -> TurnVerdict | None:
    """Compare the answer with the one that the mock gives when no ids are swapped."""
    last, dialect = viewed.exchanges[-1], viewed.speaks
    swaps = [event for event in viewed.latest_turn if _is_swap(event)]
    unswapped = (event for event in viewed.events[: last.position] if event not in swaps)
    sound = history.transcript(unswapped).request()
    if sound == last.request:
        return None
    why = viewed.reasons_for(last.number)
    if not (viewed.state.phase == "idle" and last.reply and why and why.explanation.prompt):
        heading = "Accepted, with two results under the wrong ids"
    elif respond(received(sound, dialect), dialect).message.text == last.reply.message.text:
        heading = "Accepted, and by luck the answer is the same"
    else:
        heading = "Accepted, and the answer is wrong"
    fix = "Take each result’s id from the call that produced it, never from its position."
    reason = Reason("The ids were swapped", _SWAPPED, fix, find_lesson("round-trip"), "call-id")
    return TurnVerdict(heading, "warn", reasons=(reason,))


def _reviewed(viewed: ViewedRun) -> TurnVerdict | None:
    edits = edits_in(viewed.latest_turn).values()
    if not edits:
        return None
    reason = Reason(
        "The model never sees an edit",
        "The transcript keeps the call as the model wrote it.",
        _TOLD if all(edit.was_reported for edit in edits) else _NOT_TOLD,
        find_lesson("your-runtime"),
        "review",
    )
    said = "\n".join(f"{edit.tool}: {edit.changes}" for edit in edits)
    return TurnVerdict(
        "The reviewer’s arguments ran, not the model’s", "info", said, None, (reason,)
    )


def _retried(viewed: ViewedRun) -> TurnVerdict | None:
    failed = [event for event in viewed.latest_turn if failure_in(event)]
    if not (failed and (failure := failure_in(failed[-1])) and failure.is_transient):
        return None
    is_due = viewed.state.setbacks and viewed.state.phase == "send"
    heading = f"A request failed, and {'the loop will send it' if is_due else 'was sent'} again"
    return TurnVerdict(heading, "info", _said(failed[-1]), reasons=_failure_reasons(failed[-1]))


def _said(event: ev.Event) -> str:
    if isinstance(event, ev.Refused):
        seconds = event.refusal.retry_after
        return event.refusal.message + ("" if seconds is None else f" Retry-After: {seconds}")
    if isinstance(event, ev.Failed) and event.stream and event.ends_in_error:
        return ev.clip(jsontext.dump(event.stream[-1].data), 300)
    return event.problem if isinstance(event, ev.Failed) else ""


def _failure_reasons(event: ev.Event) -> tuple[Reason, ...]:
    lesson, found = find_lesson("the-loop-in-production"), failure_in(event)
    return (Reason(found.title, found.meaning, found.advice, lesson, "retries"),) if found else ()


def _reasons(findings: Sequence[Finding]) -> tuple[Reason, ...]:
    """Give one reason for each broken rule, however many calls broke it."""
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.rule, finding)
    return tuple(
        Reason(rule.title, finding.explanation, finding.fix, find_lesson(rule.lesson), rule.passage)
        for finding in list(firsts.values())[:3]
        if (rule := RULES.get(finding.rule))
    )
