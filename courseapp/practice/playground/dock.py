"""The controls above the panes: what can be done next."""

import json
from dataclasses import dataclass, replace
from functools import cached_property

from django.http import QueryDict

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history, tampering
from courseapp.engine.runtime.state import CAN_SPEAK, state_of
from courseapp.engine.wire.transcript import Call
from courseapp.practice.playground.bench import Bench
from courseapp.practice.playground.forms import indented
from courseapp.practice.playground.verdict import Verdict, verdict_on
from courseapp.web.ui.messages import appended

_NEXT_STEP = {
    "send": "send request {}",
    "check": "check the reply’s calls",
    "execute": "run the tools",
}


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
        return verdict_on(self.bench)
