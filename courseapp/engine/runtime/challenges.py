"""Judging a challenge from a run's events."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.config import Config
from courseapp.engine.runtime.history import exchanges, transcript
from courseapp.engine.runtime.providers import received, refusal_of
from courseapp.engine.runtime.scenario_file import Goal, Scenario
from courseapp.engine.wire import rules
from courseapp.engine.wire.transcript import Reply

_UNAIDED = Goal(label="The model writes every reply itself", check="answered")
# A number by itself: not part of a code or a longer figure, and not denied.
_NUMBER = re.compile(r"(?<![\w.,-])(?<!not )(?<!no )\d+(?=(?:\.0+)?(?![.,]?\d))", re.IGNORECASE)


def judge(scenario: Scenario, events: Sequence[ev.Event]) -> list[tuple[Goal, bool]]:
    """Pair each goal with whether the latest turn meets it."""
    start = max((i for i, event in enumerate(events) if isinstance(event, ev.UserSaid)), default=0)
    turn = _Turn(scenario, events[:start], events[start:])
    judged = [(goal, _CHECKS[goal.check](turn, goal)) for goal in scenario.goals]
    if judged and any(isinstance(event, ev.Replied) and event.by_learner for event in events):
        judged.append((_UNAIDED, False))
    return judged


@dataclass
class _Turn:
    scenario: Scenario
    before: Sequence[ev.Event]
    events: Sequence[ev.Event]

    @property
    def configs(self) -> list[Config]:
        """Return all settings used in the turn, so that restoring one does not hide a change."""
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

    def reports(self, goal: Goal) -> bool:
        """Check that the call's result gives the goal's number, and no other goal's."""
        messages = transcript([*self.before, *self.events]).messages
        calls = (call for message in messages for call in message.calls)
        ids = [call.id for call in calls if goal.about in (call.args or {}).values()][-1:]
        results = (
            result for message in messages for result in message.results if not result.is_error
        )
        given = {
            n for result in results if result.call_id in ids for n in _NUMBER.findall(result.text)
        }
        wanted = {other.value for other in self.scenario.goals if other.check == "reports"}
        return given & wanted == {goal.value}

    def keeps(self, setting: str) -> bool:
        wanted = _setting(self.scenario.config, setting)
        return all(_setting(config, setting) == wanted for config in self.configs)

    def is_strict(self, name: str) -> bool:
        return all(
            name in config.offered and config.offered[name].strict for config in self.configs
        )

    def is_accepted(self, dialect_id: str) -> bool:
        """Check the latest request against the rules of that dialect, or else of its own."""
        sent = [event for event in self.events if isinstance(event, ev.RequestSent)]
        if not sent:
            return False
        dialect = DIALECTS[dialect_id or sent[-1].dialect]
        request = exchanges([*self.before, *self.events], dialect)[-1].request
        return not (
            refusal_of(request, dialect) or rules.check(received(request, dialect), dialect)
        )


def _setting(config: Config, name: str) -> object:
    """Return a setting, with tools compared by behaviour: a saved run may word them otherwise."""
    if name == "tools":
        return {name: (tool.fault, tool.sample) for name, tool in config.offered.items()}
    return getattr(config, name)


_CHECKS: dict[str, Callable[[_Turn, Goal], bool]] = {
    "answered": lambda turn, _: bool(turn.answer),
    "says": lambda turn, goal: goal.value.casefold() in turn.answer.casefold(),
    "reports": _Turn.reports,
    "ran": lambda turn, goal: turn.ran(goal.value),
    "never-ran": lambda turn, goal: not turn.ran(goal.value),
    "called": lambda turn, goal: turn.called(goal.value),
    "keeps": lambda turn, goal: turn.keeps(goal.value),
    "strict": lambda turn, goal: turn.is_strict(goal.value),
    "edited": lambda turn, _: any(isinstance(event, ev.Edited) for event in turn.events),
    "accepted": lambda turn, goal: turn.is_accepted(goal.value),
}
