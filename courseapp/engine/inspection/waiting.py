"""Tells a run that is waiting at a call from one that has lost a result."""

from dataclasses import dataclass

from courseapp.engine.inspection.reading.formats.history import Pause
from courseapp.engine.wire.rules.pairing import Pairing
from courseapp.engine.wire.transcript import Call, Path, Result, Text

# What LangGraph, Strands, Pydantic AI and the Agents SDK print beside a paused run's history.
_MARKS = (
    "__interrupt__",
    "Interrupt(",
    '"activated": true',
    "'activated': True",
    "DeferredToolRequests(",
    "tool_approval_item",
)


@dataclass(frozen=True, slots=True)
class Waiting:
    calls: list[Call]
    # The key of the history, and the index in it at which their turn starts.
    key: str
    start: int
    resume: str
    is_certain: bool

    def holds(self, path: Path) -> bool:
        """Say whether a place is in the waiting turn, or after it."""
        return len(path) > 1 and path[0] == self.key and int(path[1]) >= self.start

    @property
    def summary(self) -> str:
        if self.is_certain:
            return "this run is paused for approval"
        return "this run is paused at a call, or stopped there"

    @property
    def advice(self) -> str:
        names = ", ".join(dict.fromkeys(f"`{call.name:.80}`" for call in self.calls[:10]))
        if self.is_certain:
            return f"The call to {names} is waiting, and has not been lost. {self.resume}"
        return (
            f"It ends on a call to {names}, as a run does that is paused for approval. "
            f"{self.resume} If nothing will resume it, give each call a result before you send "
            "this history, or the provider will refuse it."
        )


def shows_a_pause(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def find_waiting(pairing: Pairing, pause: Pause, *, is_marked: bool) -> Waiting | None:
    """Return the unanswered calls of the model's last turn, if nobody has spoken since."""
    if not pairing.pairs:
        return None
    last = pairing.pairs[-1].turn
    turn, later = pairing.turns[last], pairing.turns[last + 1 :]
    is_certain = is_marked or pause.is_certain
    if isinstance(turn.parts[-1], Text) or (later and not (is_certain or pause.is_midway)):
        return None
    if any(not isinstance(part, Result) for following in later for part in following.parts):
        return None
    calls = [paired.call for paired in turn.pairs if not paired.answers]
    if not calls or any(orphan.turn > last for orphan in pairing.orphans):
        return None
    key, start = turn.messages[0].path[:2]
    return Waiting(calls, str(key), int(start), pause.resume, is_certain)
