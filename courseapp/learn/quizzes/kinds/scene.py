"""One request of a played scenario, for the kinds that take their answer from the engine."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from django.utils.safestring import SafeString
from pydantic import Field

from courseapp.engine.content.explaining import Location
from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime.events import ResultAdded
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Request, Result
from courseapp.learn.quizzes.kinds.base import Prose, Question, UnreadableAnswerError, paragraphs


@dataclass(frozen=True)
class Scene:
    dialect: Dialect
    number: int
    body: JSONObject
    # Decoded from the body, so that each part knows its path there.
    request: Request
    # By call id: what the runtime really appended, before any tampering.
    outputs: dict[str | None, ResultAdded]

    @property
    def title(self) -> str:
        return f"Request {self.number} · {self.dialect.label}"

    @cached_property
    def findings(self) -> list[Finding]:
        return check(self.request, self.dialect)

    @cached_property
    def turn(self) -> list[Message]:
        """Return the model's last turn that has calls. In Responses that is several items."""
        messages = self.request.messages
        end = max((index + 1 for index, message in enumerate(messages) if message.calls), default=0)
        if not end:
            raise ValueError(f"request {self.number} holds no call")
        start = end - 1
        while start and messages[start - 1].role == "assistant":
            start -= 1
        return messages[start:end]

    @cached_property
    def after_turn(self) -> list[Message]:
        last = self.turn[-1].path
        return [
            message
            for message in self.request.messages
            if message.path[0] == last[0] and message.path > last
        ]

    @property
    def calls(self) -> list[Call]:
        return [call for message in self.turn for call in message.calls]

    @property
    def results(self) -> list[Result]:
        return [result for message in self.after_turn for result in message.results]


class Staged(Question):
    scenario: str
    # The one that it is written in. Stored answers that name no dialect are in this one.
    dialect: str
    # Its point is that one provider, so it does not follow the reader.
    fixed: bool = False
    request: int | None = Field(None, ge=1)
    explanation: Prose

    @property
    def dialect_id(self) -> str:
        return self.dialect

    def in_dialect(self, dialect_id: str) -> Self:
        forms = self._forms
        if self.fixed or dialect_id not in DIALECTS:
            return forms[""]
        if dialect_id not in forms:
            forms[dialect_id] = forms[""]._translated(dialect_id)
        return forms[dialect_id]

    def prose(self, text: str) -> SafeString:
        return paragraphs(text, DIALECTS[self.dialect])

    @cached_property
    def _forms(self) -> dict[str, Self]:
        """Return the question's form in each dialect so far, in one dict that they all share."""
        return {"": self, self.dialect: self}

    def _translated(self, dialect_id: str) -> Self:
        """Return a copy in that dialect, unless the scenario shows something else there."""
        other = self.model_validate(self.model_dump() | {"dialect": dialect_id})
        vars(other)["_forms"] = self._forms
        try:
            return other if other.grade(other.solution()).correct else self
        except (ValueError, UnreadableAnswerError):
            return self

    @cached_property
    def scene(self) -> Scene:
        """Return the request that it is about. Raises `ValueError` if there is none."""
        if self.scenario not in load_scenarios():
            raise ValueError(f"there is no scenario '{self.scenario}'")
        dialect = DIALECTS[self.dialect]
        # Stored answers name results by position, and in call order that would give them away.
        events = play(self.scenario, dialect, in_call_order=False)
        sent = exchanges(events, dialect)
        if (self.request or 1) > len(sent):
            raise ValueError(f"'{self.scenario}' makes only {len(sent)} requests")
        exchange = sent[(self.request or 0) - 1]
        earlier = events[: exchange.position]
        return Scene(
            dialect,
            exchange.number,
            exchange.request_json,
            dialect.decode_request(exchange.request_json),
            {event.call_id: event for event in earlier if isinstance(event, ResultAdded)},
        )

    def problems(self) -> Iterator[tuple[Location, str]]:
        if self.dialect not in DIALECTS:
            yield ("dialect",), f"dialect must be one of {', '.join(DIALECTS)}"
