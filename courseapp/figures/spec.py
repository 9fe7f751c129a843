from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.runtime import history
from courseapp.runtime.events import Event
from courseapp.runtime.scenarios import load_scenarios, play
from courseapp.wire.dialects.base import Dialect


@dataclass(frozen=True)
class FigureSpec:
    """What a directive asks for. A figure raises `ValueError` if it cannot be drawn from it."""

    id: str
    scenario: str
    options: Mapping[str, str] = field(default_factory=dict)
    # One for each step of a sequence; HTML if marked safe.
    captions: Sequence[str] = ()

    def events(self, dialect: Dialect, *, options: Sequence[str] = ()) -> list[Event]:
        """The scenario's run. `options` are those that the figure understands."""
        if unknown := sorted(set(self.options) - set(options)):
            raise ValueError(f"this figure has no option '{unknown[0]}'")
        if self.scenario not in load_scenarios():
            raise ValueError(f"there is no scenario '{self.scenario}'")
        return play(self.scenario, dialect)

    def exchanges(self, dialect: Dialect, *, options: Sequence[str] = ()) -> list[history.Exchange]:
        return history.exchanges(self.events(dialect, options=options), dialect)

    def needs(self, what: str) -> ValueError:
        return ValueError(f"this figure needs {what}, which '{self.scenario}' does not have")

    def render(self, template: str, **context: Any) -> SafeString:
        return SafeString(render_to_string(f"figures/{template}.html", {"id": self.id, **context}))
