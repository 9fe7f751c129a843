from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.engine.runtime import history
from courseapp.engine.runtime.events import Event
from courseapp.engine.runtime.scenarios import play
from courseapp.engine.wire.dialect import Dialect


@dataclass(frozen=True)
class FigureSpec:
    """What a directive asks for. A figure raises `ValueError` if it cannot be drawn from it."""

    id: str
    scenario: str
    # For `morph`: which tool to show, if not the first.
    tool: str | None = None
    # One for each step of a sequence; HTML if marked safe.
    captions: Sequence[str] = ()

    def events(self, dialect: Dialect) -> list[Event]:
        return play(self.scenario, dialect)

    def exchanges(self, dialect: Dialect) -> list[history.RunExchange]:
        return history.exchanges(self.events(dialect), dialect)

    def needs(self, what: str) -> ValueError:
        return ValueError(f"this figure needs {what}, which '{self.scenario}' does not have")

    def render(self, template: str, **context: Any) -> SafeString:
        return SafeString(render_to_string(f"figures/{template}.html", {"id": self.id, **context}))
