"""Where a run stands, and so what can happen next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import Transcript
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, Reply

Phase = Literal[
    "idle",  # waiting for the user
    "send",
    "check",
    "execute",
    "running",  # tools were started and their outcome is not stored
    "review",
    "write",  # waiting for the learner's own result messages
    "refused",
    "truncated",
    "budget",
]
AUTOMATIC: tuple[Phase, ...] = ("send", "check", "execute")
CAN_SEND: tuple[Phase, ...] = ("send", "refused", "truncated")
CAN_SPEAK: tuple[Phase, ...] = ("idle", "refused", "truncated", "budget")
_AFTER_STOP: dict[ev.StopReason, Phase] = {
    "answered": "idle",
    "budget": "budget",
    "truncated": "truncated",
    "bad-call": "send",
    "declined": "idle",
}


class MoveError(Exception):
    """The move cannot be made, and nothing has changed. The message is for the learner."""


def read_json(text: str) -> Any:
    """Parse JSON that a learner typed, or raise `MoveError` with the place of the mistake."""
    try:
        return jsontext.load(text)
    except jsontext.JSONTextError as error:
        raise MoveError(f"That is not valid JSON. {error}.") from None


@dataclass
class State:
    transcript: Transcript = field(default_factory=Transcript)
    phase: Phase = "idle"
    requests: int = 0
    # Since the user last spoke.
    replies: int = 0
    # Requests in a row that got no usable reply.
    setbacks: int = 0
    reply: Reply | None = None
    # Calls of the latest reply that have no result yet, by id.
    open_calls: dict[str, Call] = field(default_factory=dict)
    running: list[str] = field(default_factory=list)
    reviews: dict[str, ev.ReviewAsked] = field(default_factory=dict)

    @property
    def over_budget(self) -> bool:
        return self.replies >= self.transcript.config.step_budget

    @property
    def can_configure(self) -> bool:
        return self.phase not in ("review", "running")

    def apply(self, event: ev.Event) -> None:
        self.transcript.apply(event)
        if not isinstance(event, ev.Checked):
            self._track_requests(event)
            self._track_calls(event)
        self.phase = self._phase_after(event)

    def _track_requests(self, event: ev.Event) -> None:
        match event:
            case ev.UserSaid():
                self.replies = self.setbacks = 0
            case ev.ResultAdded() | ev.ResultsWritten():
                self.setbacks = 0
            case ev.RequestSent():
                self.requests = event.number
            case ev.Replied():
                self.reply, self.replies = event.reply, self.replies + 1
            case ev.Refused() | ev.Failed() | ev.Stopped(reason="truncated" | "bad-call"):
                self.setbacks += 1

    def _track_calls(self, event: ev.Event) -> None:
        match event:
            case ev.Replied():
                self.open_calls = {call.id or "": call for call in event.reply.message.calls}
            case ev.Started():
                self.running = list(event.call_ids)
            case ev.ReviewAsked():
                self.running.remove(event.call_id)
                self.reviews[event.call_id] = event
            case ev.ReviewDecided():
                del self.reviews[event.call_id]
            case ev.Executed():
                self.running.remove(event.call_id)
            case ev.ResultAdded():
                del self.open_calls[event.call_id]
            case ev.ResultsWritten() | ev.Stopped():
                self.open_calls = {}

    def _phase_after(self, event: ev.Event) -> Phase:
        match event:
            case ev.Configured():
                return self._phase_with_new_settings()
            case ev.Replied():
                return "check"
            case ev.Refused() | ev.Failed():
                return "refused"
            case ev.Stopped():
                return _AFTER_STOP[event.reason]
        if self.running:
            return "running"
        if self.reviews:
            return "review"
        if self.open_calls:
            return "write" if self.transcript.config.manual else "execute"
        return "send"

    def _phase_with_new_settings(self) -> Phase:
        if self.phase in ("execute", "write"):
            # The tools or the user may have changed since the gates passed these calls.
            return "check"
        if self.phase in ("refused", "truncated", "budget") and not self.over_budget:
            return "send"
        return self.phase


def state_of(events: Iterable[ev.Event]) -> State:
    state = State()
    for event in events:
        state.apply(event)
    return state


def end_of_step(events: Sequence[ev.Event], position: int) -> int:
    """Count the events up to the end of the step that holds `position`."""
    deciding = False
    for index, event in enumerate(events):
        begins_step = _begins_step(event) and not (deciding and isinstance(event, ev.Started))
        if begins_step:
            if index > position:
                return index
            deciding = isinstance(event, ev.ReviewDecided)
    return len(events)


def cut_at(events: Sequence[ev.Event], position: int) -> int:
    """Return a step's end like `end_of_step`, but with a request left unsent, to be changed."""
    if isinstance(events[position], ev.RequestSent):
        return position
    return end_of_step(events, position)


def _begins_step(event: ev.Event) -> bool:
    match event:
        case ev.Checked():
            return event.gate == "route" and event.passed
        case ev.Replied() | ev.Refused() | ev.Failed() | ev.Stopped():
            return False
    return not isinstance(event, ev.ReviewAsked | ev.Executed | ev.ResultAdded)
