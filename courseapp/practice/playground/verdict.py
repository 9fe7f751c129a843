"""Why the latest request failed, or what the learner's change to it did."""

from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.providers import received
from courseapp.engine.wire import rules
from courseapp.engine.wire.findings import Finding, Refusal
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.learn.course.lessons import Lesson
from courseapp.practice.playground.catalogue import lesson_for
from courseapp.practice.playground.viewed_run import ViewedRun

_SWAPPED = (
    "Every call has one result, so no rule is broken. But the model pairs results with calls by "
    "id alone, so it gave each answer to the wrong question."
)


@dataclass(frozen=True)
class Reason:
    title: str
    explanation: str
    fix: str
    lesson: Lesson | None


@dataclass(frozen=True)
class Verdict:
    heading: str
    tone: str
    said: str = ""
    is_verbatim: bool = False
    reasons: tuple[Reason, ...] = ()


def verdict_on(viewed: ViewedRun) -> Verdict | None:
    if viewed.state.phase == "refused":
        last = viewed.exchanges[-1]
        if last.refusal:
            return _refused(last.refusal, last.findings, viewed)
        return Verdict("No usable reply", "warn", last.failure or "")
    if (damage := viewed.last_damage) is None:
        return None
    sent = next((each for each in viewed.exchanges if each.position > damage), None)
    return _accepted(sent, viewed.events[damage], viewed) if sent else None


def _refused(refusal: Refusal, findings: tuple[Finding, ...], viewed: ViewedRun) -> Verdict:
    heading = f"{viewed.speaks.label} answered {refusal.status}"
    if findings:
        return Verdict(heading, "bad", refusal.message, findings[0].verbatim, _reasons(findings))
    wait = f" Retry-After: {refusal.retry_after}" if refusal.retry_after is not None else ""
    return Verdict(heading, "warn", refusal.message + wait)


def _accepted(sent: history.Exchange, damage: ev.Event, viewed: ViewedRun) -> Verdict:
    findings = rules.check(received(sent.request, viewed.dialect), viewed.dialect)
    if any(finding.severity == "error" for finding in findings):
        heading = f"Accepted when it was sent, but {viewed.dialect.label} would refuse it"
        return Verdict(heading, "warn", reasons=_reasons(findings))
    if findings:
        return Verdict("Accepted, but the transcript is faulty", "warn", reasons=_reasons(findings))
    if isinstance(damage, ev.Tampered) and damage.action == "swap-ids":
        fix = "Take each result’s id from the call that produced it, never from its position."
        reason = Reason("The ids were swapped", _SWAPPED, fix, lesson_for("round-trip"))
        return Verdict("Accepted, and the answer is wrong", "warn", reasons=(reason,))
    return Verdict(f"Request {sent.number} was accepted, with your change in it", "good")


def _reasons(findings: Sequence[Finding]) -> tuple[Reason, ...]:
    """One for each rule, however many calls broke it. The wire pane marks them all."""
    firsts: dict[str, Finding] = {}
    for finding in findings:
        firsts.setdefault(finding.rule, finding)
    return tuple(
        Reason(rule.title, finding.explanation, finding.fix, lesson_for(rule.lesson))
        for finding in list(firsts.values())[:3]
        if (rule := RULES.get(finding.rule))
    )
