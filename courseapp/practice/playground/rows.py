"""The rows of the conversation and the bars of the token meter."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history, tampering
from courseapp.engine.wire.transcript import Call, Usage
from courseapp.practice.playground.reviewer_edits import ReviewerEdit

_DECIDED: dict[ev.Decision, str] = {
    "accept": "The reviewer accepted",
    "edit": "The reviewer edited the arguments",
    "response": "The reviewer answered instead",
    "reject": "The reviewer rejected",
}
_UNUSABLE = {"length": "cut off", "bad-call": "unusable", "refusal": "declining"}


@dataclass(slots=True)
class Link:
    """What selects a step."""

    url: str
    query: str
    # Its number, or 0 if it is in a part of the run that is not on view.
    step: int = 0

    @property
    def href(self) -> str:
        return f"{self.url}?{self.query}#wire"


@dataclass(slots=True)
class Remark:
    """One entry in the conversation."""

    speaker: str
    role: str
    text: str = ""
    calls: Sequence[Call] = ()
    call_id: str | None = None
    failed: bool = False
    # The label of the way to the mock's reasons, beside one of its replies.
    why: str = ""


@dataclass(slots=True)
class Bar:
    """What one request was billed."""

    number: int
    position: int
    usage: Usage

    @property
    def total(self) -> int:
        return self.usage.input_tokens + self.usage.output_tokens


def remarks_for(event: ev.Event, edits: Mapping[str, ReviewerEdit]) -> Iterator[Remark]:
    match event:
        case ev.UserSaid():
            yield Remark("You", "human", event.text)
        case ev.Replied():
            yield _reply(event)
        case ev.ResultAdded():
            text = ev.clip(event.text, 240)
            yield Remark("Result", "tool", text, call_id=event.call_id, failed=event.is_error)
        case ev.ResultsWritten():
            for result in (r for message in history.results_in(event) for r in message.results):
                text = ev.clip(result.text, 240)
                yield Remark("Your result", "tool", text, call_id=result.call_id)
        case ev.ReviewDecided() if event.call_id in edits:
            yield Remark("", "app", f"The reviewer edited {edits[event.call_id].changes}")
        case _ if note := _note(event):
            yield Remark("", "app", note, failed=isinstance(event, ev.Refused | ev.Failed))


def _reply(event: ev.Replied) -> Remark:
    message, unusable = event.reply.message, _UNUSABLE.get(event.reply.stop)
    speaker = "You, as the model" if event.by_learner else "Model"
    return Remark(
        f"{speaker}, {unusable}" if unusable else speaker,
        "model",
        ev.clip(message.text, 2000) if message.text or message.calls else "(an empty reply)",
        message.calls,
        failed=bool(unusable),
        why="" if event.by_learner else f"Why this {'call' if message.calls else 'reply'}?",
    )


def _note(event: ev.Event) -> str:
    match event:
        case ev.Refused():
            return f"Refused with {event.refusal.status}"
        case ev.Failed():
            return "No reply" if event.stream is None else "The stream broke off"
        case ev.Waited():
            return f"Retrying after {event.ms / 1000:g} s"
        case ev.ReviewDecided():
            return _DECIDED[event.decision]
        case ev.Tampered():
            return f"Wire broken: {tampering.LABELS[event.action].lower()}"
        case ev.Edited():
            return "Request edited by hand"
        case ev.Configured():
            return "Settings changed"
    return ""
