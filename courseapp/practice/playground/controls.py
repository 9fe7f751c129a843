"""The controls above the panes: what can be done next."""

import json
from dataclasses import dataclass

from django.http import QueryDict
from django.utils.functional import cached_property

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history, tampering
from courseapp.engine.runtime.state import CAN_SPEAK, state_of
from courseapp.engine.wire.transcript import Call
from courseapp.practice.playground.be_the_model import ModelTurn, model_turn
from courseapp.practice.playground.forms import indented
from courseapp.practice.playground.verdict import TurnVerdict, verdict_on
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.web.ui.messages import appended

_NEXT_STEP = {
    "send": "send request {}",
    "check": "check the reply’s calls",
    "execute": "run the tools",
}


@dataclass
class Controls:
    viewed: ViewedRun
    # The form that was just refused, so that nothing typed is lost.
    draft: QueryDict
    is_editing: bool = False

    @property
    def phase(self) -> str:
        return self.viewed.state.phase

    @property
    def next_step(self) -> str:
        return _NEXT_STEP.get(self.phase, "").format(self.viewed.state.requests + 1)

    @property
    def can_speak(self) -> bool:
        return self.phase in CAN_SPEAK

    @property
    def can_undo(self) -> bool:
        # In a challenge the scripted damage is the puzzle, and not the learner's to undo.
        damage, scenario = self.viewed.last_damage, self.viewed.scenario
        if damage is None:
            return False
        is_scripted = scenario and scenario.goals and any(move.tamper for move in scenario.script)
        return not (is_scripted and isinstance(self.viewed.events[damage], ev.Tampered))

    @property
    def undo_forks(self) -> bool:
        return len(self.viewed.moves_from(self.viewed.last_damage or 0)) > 1

    @cached_property
    def stuck_turn(self) -> ModelTurn | None:
        """Return the turn in which the mock has just asked a question or declined."""
        turn = model_turn(self.viewed, str(self.viewed.state.requests), QueryDict())
        is_latest = self.phase == "idle" and isinstance(self.viewed.events[-1], ev.Stopped)
        return turn if is_latest and turn and turn.why and turn.why.explanation.is_stuck else None

    @property
    def has_unused_settings(self) -> bool:
        """Return whether settings were applied and the run could not go on under them."""
        is_waiting = self.phase in ("idle", "budget")
        return is_waiting and isinstance(self.viewed.events[-1], ev.Configured)

    @property
    def awaits_message(self) -> bool:
        return self.phase == "idle" and not (self.has_unused_settings or self.stuck_turn)

    @property
    def follows_a_decision(self) -> bool:
        return any(isinstance(event, ev.ReviewDecided) for event in self.viewed.latest_turn)

    @cached_property
    def breaks(self) -> list[tuple[str, str]]:
        """List the name and label of each one-click break that applies here."""
        messages = history.transcript(self.viewed.events[: self.viewed.breaking_point]).messages
        return [
            (action, label)
            for action, label in tampering.LABELS.items()
            if tampering.plan(action, messages)
        ]

    @property
    def request_to_break(self) -> int:
        is_next = self.viewed.breaking_point == len(self.viewed.events)
        return self.viewed.state.requests + is_next

    @property
    def request_text(self) -> str:
        if self.draft.get("move") == "edit":
            return str(self.draft.get("text", ""))
        memory = history.transcript(self._spoken[: self.viewed.breaking_point])
        return indented(self.viewed.speaks.encode_request(memory.request()))

    @property
    def open_calls(self) -> list[Call]:
        return list(state_of(self._spoken).open_calls.values())

    @cached_property
    def _spoken(self) -> list[ev.Event]:
        return self.viewed.events_in(self.viewed.speaks)

    @property
    def results_text(self) -> str:
        """Return the learner's draft, or else a blank result in this dialect."""
        if self.draft.get("text") and self.draft.get("move", "write") == "write":
            return str(self.draft["text"])
        blank = ev.ResultAdded(call_id="CALL_ID", name=self.open_calls[0].name, text="RESULT")
        return indented([appended([history.result_message(blank)], self.viewed.speaks)])

    @property
    def reviews(self) -> list[tuple[ev.ReviewAsked, str, str]]:
        """Return each pending review, its arguments, and its decision that was just refused."""
        # Accept sends the edited arguments too.
        decision = str(self.draft.get("decision", "")).replace("accept", "edit")
        refused = {self.draft.get("review"): decision} if "text" in self.draft else {}
        return [
            (asked, indented(json.loads(asked.given)), refused.get(str(index), ""))
            for index, asked in enumerate(self.viewed.state.reviews.values())
        ]

    @cached_property
    def verdict(self) -> TurnVerdict | None:
        return verdict_on(self.viewed)
