"""The controls above the panes: what can be done next, and why the last thing went wrong."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import QueryDict

from courseapp.course.lessons import Lesson
from courseapp.playground.bench import Bench
from courseapp.playground.catalogue import lesson_for
from courseapp.playground.forms import indented
from courseapp.runtime import events as ev
from courseapp.runtime import history, tampering
from courseapp.runtime.providers import received
from courseapp.runtime.state import CAN_SPEAK, state_of
from courseapp.ui.messages import appended
from courseapp.wire import rules
from courseapp.wire.findings import Finding, Refusal
from courseapp.wire.rules.catalogue import RULES
from courseapp.wire.transcript import Call

_NEXT_STEP = {
    "send": "send request {}",
    "check": "check the reply’s calls",
    "execute": "run the tools",
}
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
    """What became of the latest request, when it failed or had been tampered with."""

    heading: str
    tone: str
    said: str = ""
    is_verbatim: bool = False
    reasons: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Option:
    """A decision that needs some text."""

    decision: str
    label: str
    prompt: str
    button: str
    text: str = ""
    is_open: bool = False


@dataclass(frozen=True)
class Review:
    asked: ev.ReviewAsked
    arguments: str
    options: list[Option]


@dataclass
class Dock:
    bench: Bench
    # The form that was just refused, so that nothing typed is lost.
    draft: QueryDict
    is_editing: bool = False

    @property
    def phase(self) -> str:
        return self.bench.state.phase

    @property
    def next_step(self) -> str:
        return _NEXT_STEP.get(self.phase, "").format(self.bench.state.requests + 1)

    @property
    def can_speak(self) -> bool:
        return self.phase in CAN_SPEAK

    @property
    def can_undo(self) -> bool:
        # In a challenge the scripted damage is the puzzle, and not the learner's to undo.
        damage, scenario = self.bench.last_damage, self.bench.scenario
        if damage is None:
            return False
        is_scripted = scenario and scenario.goals and any(move.tamper for move in scenario.script)
        return not (is_scripted and isinstance(self.bench.events[damage], ev.Tampered))

    @cached_property
    def breaks(self) -> list[tuple[str, str]]:
        """The name and label of each one-click break that can apply here."""
        messages = history.transcript(self.bench.events[: self.bench.breaking_point]).messages
        return [
            (action, label)
            for action, label in tampering.LABELS.items()
            if tampering.plan(action, messages)
        ]

    @property
    def request_to_break(self) -> int:
        is_next = self.bench.breaking_point == len(self.bench.events)
        return self.bench.state.requests + is_next

    @property
    def request_text(self) -> str:
        if self.draft.get("move") == "edit":
            return str(self.draft.get("text", ""))
        memory = history.transcript(self._spoken[: self.bench.breaking_point])
        return indented(self.bench.speaks.encode_request(memory.request()))

    @property
    def open_calls(self) -> list[Call]:
        return list(state_of(self._spoken).open_calls.values())

    @cached_property
    def _spoken(self) -> list[ev.Event]:
        return self.bench.events_in(self.bench.speaks)

    @property
    def results_text(self) -> str:
        """The learner's own draft, or else one result in this dialect with the blanks to fill."""
        if self.draft.get("text"):
            return str(self.draft["text"])
        blank = ev.ResultAdded(call_id="CALL_ID", name=self.open_calls[0].name, text="RESULT")
        return indented([appended([history.result_message(blank)], self.bench.speaks)])

    @property
    def reviews(self) -> list[Review]:
        found = []
        for index, asked in enumerate(self.bench.state.reviews.values()):
            arguments = indented(json.loads(asked.given))
            options = [
                Option("edit", "Edit", "Arguments", "Run with these", arguments),
                Option("response", "Respond", "Answer in the tool’s place", "Send the response"),
                Option("reject", "Reject", "Reason (optional)", "Reject the call"),
            ]
            found.append(Review(asked, arguments, [self._drafted(index, each) for each in options]))
        return found

    def _drafted(self, index: int, option: Option) -> Option:
        if (self.draft.get("review"), self.draft.get("decision")) != (str(index), option.decision):
            return option
        return replace(option, text=str(self.draft.get("text", "")), is_open=True)

    @cached_property
    def verdict(self) -> Verdict | None:
        bench, damage = self.bench, self.bench.last_damage
        if self.phase == "refused":
            last = bench.exchanges[-1]
            if last.refusal:
                return _refused(last.refusal, last.findings, bench)
            return Verdict("No usable reply", "warn", last.failure or "")
        if damage is None:
            return None
        sent = next((each for each in bench.exchanges if each.position > damage), None)
        return _accepted(sent, bench.events[damage], bench) if sent else None


def _refused(refusal: Refusal, findings: tuple[Finding, ...], bench: Bench) -> Verdict:
    heading = f"{bench.speaks.label} answered {refusal.status}"
    if findings:
        return Verdict(heading, "bad", refusal.message, findings[0].verbatim, _reasons(findings))
    wait = f" Retry-After: {refusal.retry_after}" if refusal.retry_after is not None else ""
    return Verdict(heading, "warn", refusal.message + wait)


def _accepted(sent: history.Exchange, damage: ev.Event, bench: Bench) -> Verdict:
    findings = rules.check(received(sent.request, bench.dialect), bench.dialect)
    if any(finding.severity == "error" for finding in findings):
        heading = f"Accepted when it was sent, but {bench.dialect.label} would refuse it"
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
