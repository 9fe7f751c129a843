"""Judging a challenge from a run's events."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.providers import received
from courseapp.engine.runtime.scenario_file import Goal, Scenario
from courseapp.engine.wire import rules
from courseapp.engine.wire.transcript import Reply


def judge(scenario: Scenario, events: Sequence[ev.Event]) -> list[tuple[Goal, bool]]:
    """Each goal, and whether the latest turn meets it."""
    start = max((i for i, event in enumerate(events) if isinstance(event, ev.UserSaid)), default=0)
    turn = _Turn(scenario.config, events[:start], events[start:])
    return [(goal, _CHECKS[goal.check](turn, goal.value)) for goal in scenario.goals]


@dataclass
class _Turn:
    original: Config
    before: Sequence[ev.Event]
    events: Sequence[ev.Event]

    @property
    def configs(self) -> list[Config]:
        """All that were in force: putting a setting back at the end does not count."""
        earlier = [event.config for event in self.before if isinstance(event, ev.Configured)]
        return earlier[-1:] + [e.config for e in self.events if isinstance(e, ev.Configured)]

    @property
    def replies(self) -> list[Reply]:
        return [event.reply for event in self.events if isinstance(event, ev.Replied)]

    @property
    def answer(self) -> str:
        if ev.Stopped(reason="answered") not in self.events or self.replies[-1].stop != "end":
            return ""
        return self.replies[-1].message.text

    def ran(self, name: str) -> bool:
        runs = (event for event in self.events if isinstance(event, ev.Executed))
        return any(run.name == name and run.outcome == "ok" for run in runs)

    def called(self, name: str) -> bool:
        return any(call.name == name for reply in self.replies for call in reply.message.calls)

    def keeps(self, setting: str) -> bool:
        # Tools that are switched off, and the order of the rest, change nothing.
        setting = "offered" if setting == "tools" else setting
        wanted = getattr(self.original, setting)
        return all(getattr(config, setting) == wanted for config in self.configs)

    def is_strict(self, name: str) -> bool:
        return all(name in each.offered and each.offered[name].strict for each in self.configs)

    def is_accepted(self, dialect_id: str) -> bool:
        """Whether the latest request breaks no rule, of that dialect or else of its own."""
        sent = [event for event in self.events if isinstance(event, ev.RequestSent)]
        if not sent:
            return False
        dialect = DIALECTS[dialect_id or sent[-1].dialect]
        request = exchanges([*self.before, *self.events], dialect)[-1].request
        return not rules.check(received(request, dialect), dialect)


_CHECKS: dict[str, Callable[[_Turn, str], bool]] = {
    "answered": lambda turn, _: bool(turn.answer),
    "says": lambda turn, text: text.casefold() in turn.answer.casefold(),
    "ran": _Turn.ran,
    "never-ran": lambda turn, name: not turn.ran(name),
    "called": _Turn.called,
    "keeps": _Turn.keeps,
    "strict": _Turn.is_strict,
    "edited": lambda turn, _: any(isinstance(event, ev.Edited) for event in turn.events),
    "accepted": _Turn.is_accepted,
}
