"""Everything that can happen in a run. The transcript and the shop are derived from these.

Events are stored for ever: never rename a kind or a field, and give a new field a default.

A plain round trip is: Configured, UserSaid, RequestSent, Replied, Checked (route, parse,
validate, authorize), Started, Executed, ResultAdded, RequestSent, Replied, Checked (route),
Stopped.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from courseapp.engine.runtime.config import Config
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import Finding, Refusal
from courseapp.engine.wire.transcript import Reply, Request

Gate = Literal["route", "finish", "parse", "validate", "authorize"]
Outcome = Literal["ok", "error", "timeout", "declined", "lost"]
Decision = Literal["accept", "edit", "response", "reject"]
Tamper = Literal["drop-result", "change-id", "swap-ids", "trim", "insert-message", "interrupt"]
StopReason = Literal["answered", "budget", "truncated", "bad-call", "declined"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Configured:
    """The first event, and again whenever a setting changes."""

    kind: Literal["configured"] = "configured"
    config: Config


@dataclass(frozen=True, slots=True, kw_only=True)
class UserSaid:
    kind: Literal["user"] = "user"
    text: str


@dataclass(frozen=True, slots=True, kw_only=True)
class RequestSent:
    """A request went out. Its body follows from earlier events: see `history.exchanges`."""

    kind: Literal["request"] = "request"
    # From 1, refused requests included.
    number: int
    dialect: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Replied:
    kind: Literal["reply"] = "reply"
    reply: Reply
    # The learner wrote it, in the model's place.
    by_learner: bool = False
    # On the simulated clock, if it was slow to arrive.
    ms: int = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Refused:
    """The provider answered with an error: with findings, if the transcript broke a rule."""

    kind: Literal["refusal"] = "refusal"
    refusal: Refusal
    findings: tuple[Finding, ...] = ()
    # The request was too long for the model. Its 400 looks like any other.
    is_overflow: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Failed:
    """No usable answer came: a stream broke off, or a real model timed out or sent nonsense."""

    kind: Literal["failure"] = "failure"
    problem: str
    # What did arrive of a stream that broke off, which may be nothing.
    stream: tuple[StreamEvent, ...] | None = None
    ends_in_error: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Waited:
    """After a failure that passes, the loop waited to send the same request again."""

    kind: Literal["waited"] = "waited"
    # On the simulated clock.
    ms: int
    # The provider named the time, in `Retry-After`.
    was_told: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Checked:
    """One gate. `route` (any calls?) and `finish` (safe to use?) judge a whole reply."""

    kind: Literal["gate"] = "gate"
    gate: Gate
    call_id: str | None = None
    # The function that ran, such as `parse_tool_calling`, and its input and output as text.
    helper: str
    given: str
    returned: str
    passed: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Started:
    """These calls were started together. It is stored before any of them runs."""

    kind: Literal["started"] = "started"
    call_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewAsked:
    kind: Literal["review"] = "review"
    call_id: str
    name: str
    helper: str
    # JSON text: the call's arguments, and the value passed to LangGraph's `interrupt`.
    given: str
    returned: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ReviewDecided:
    kind: Literal["decision"] = "decision"
    call_id: str
    decision: Decision
    # The new arguments as JSON text, the response, or the reason for a rejection.
    detail: str = ""

    @property
    def resume_value(self) -> dict[str, object]:
        """Return the value that LangGraph is resumed with."""
        if self.decision == "accept" or not self.detail:
            return {"type": self.decision}
        args = json.loads(self.detail) if self.decision == "edit" else self.detail
        return {"type": self.decision, "args": args}


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """What a tool did to an order."""

    order_id: str
    status: str
    refunded: float = 0


@dataclass(frozen=True, slots=True, kw_only=True)
class Executed:
    """A call's invocation ended. Calls that started together are listed as they finished.

    `declined` means that a reviewer kept the tool from running, and `lost` that the server
    stopped before the outcome was stored.
    """

    kind: Literal["executed"] = "executed"
    call_id: str
    name: str
    helper: str
    given: str
    # Clipped; the result that follows has all of it.
    returned: str
    outcome: Outcome
    # On the simulated clock, counted from `Started`.
    ms: int = 0
    change: Change | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ResultAdded:
    """The runtime added a result to the transcript. These are listed as the calls finished."""

    kind: Literal["result"] = "result"
    call_id: str
    name: str
    text: str
    is_error: bool = False
    # It takes its call's place among the reply's results. Otherwise it goes at the end.
    in_call_order: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class ResultsWritten:
    """The learner, as the runtime, appended messages of their own."""

    kind: Literal["written"] = "written"
    dialect: str
    # JSON text: a list of that dialect's messages.
    messages: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Tampered:
    """The transcript was damaged on purpose, and stays so."""

    kind: Literal["tampered"] = "tampered"
    action: Tamper
    call_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Edited:
    """The next request was rewritten by hand. Its messages become the transcript."""

    kind: Literal["edited"] = "edited"
    dialect: str
    # JSON text.
    body: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Stopped:
    """The loop ended, or threw the last reply away.

    A `truncated` reply waits for a higher limit. After a `bad-call`, which the provider itself
    marked as unusable, the request is sent again. If the model `declined`, the turn is over.
    """

    kind: Literal["stopped"] = "stopped"
    reason: StopReason


@dataclass(frozen=True, slots=True, kw_only=True)
class Recap:
    """Stands in for the events that led to this request, when a run is read from part-way.

    It is never stored.
    """

    request: Request


Stored = (
    Configured
    | UserSaid
    | RequestSent
    | Replied
    | Refused
    | Failed
    | Waited
    | Checked
    | Started
    | ReviewAsked
    | ReviewDecided
    | Executed
    | ResultAdded
    | ResultsWritten
    | Tampered
    | Edited
    | Stopped
)
Event = Stored | Recap


def clip(text: str, limit: int = 600) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text):,} characters)"


def dump(event: Event) -> str:
    """Serialize the event as ASCII JSON, which any database can hold."""
    return json.dumps(event, default=_stored_fields, separators=(",", ":"))


def load(text: str) -> Event:
    return load_all([text])[0]


def load_all(texts: Iterable[str]) -> list[Event]:
    # Not pydantic's own parser, which refuses a lone surrogate.
    return list(_adapter().validate_python(json.loads(f"[{','.join(texts)}]")))


@cache
def _adapter() -> TypeAdapter[list[Stored]]:
    return TypeAdapter(list[Annotated[Stored, Field(discriminator="kind")]])


def _stored_fields(value: object) -> dict[str, object]:
    if not is_dataclass(value):
        raise TypeError(f"{type(value).__name__} cannot be stored in an event")
    # A decoder's positions (the fields that do not compare) mean nothing outside their body.
    stored = {field.name: getattr(value, field.name) for field in fields(value) if field.compare}
    if not stored.get("native"):
        stored.pop("native", None)
    return stored
