"""Judging a challenge from a run's events."""

from collections.abc import Sequence

from courseapp.runtime import events as ev
from courseapp.runtime.history import exchanges
from courseapp.runtime.providers import received
from courseapp.runtime.scenario_file import Goal, Scenario
from courseapp.wire import rules
from courseapp.wire.dialects import DIALECTS


def judge(scenario: Scenario, events: Sequence[ev.Event]) -> list[tuple[Goal, bool]]:
    """Each goal, and whether the latest turn meets it."""
    start = max((i for i, event in enumerate(events) if isinstance(event, ev.UserSaid)), default=0)
    turn = events[start:]
    # Every config in force during the turn: putting a setting back at the end is no fix.
    earlier = [event.config for event in events[:start] if isinstance(event, ev.Configured)]
    configs = earlier[-1:] + [event.config for event in turn if isinstance(event, ev.Configured)]

    def is_met(goal: Goal) -> bool:
        tools = [config.offered.get(goal.value) for config in configs]
        match goal.check:
            case "answered":
                return bool(_answer(turn))
            case "says":
                return goal.value.casefold() in _answer(turn).casefold()
            case "ran":
                return goal.value in _ran(turn)
            case "never-ran":
                return goal.value not in _ran(turn)
            case "called":
                return any(
                    call.name == goal.value
                    for e in _replies(turn)
                    for call in e.reply.message.calls
                )
            case "keeps":
                wanted = getattr(scenario.config, goal.value)
                return all(getattr(config, goal.value) == wanted for config in configs)
            case "strict":
                return all(tool and tool.strict for tool in tools)
            case "edited":
                return any(isinstance(event, ev.Edited) for event in turn)
            case "accepted":
                return _is_sound(events, goal.value)

    return [(goal, is_met(goal)) for goal in scenario.goals]


def _replies(turn: Sequence[ev.Event]) -> list[ev.Replied]:
    return [event for event in turn if isinstance(event, ev.Replied)]


def _answer(turn: Sequence[ev.Event]) -> str:
    if ev.Stopped(reason="answered") not in turn:
        return ""
    reply = _replies(turn)[-1].reply
    return reply.message.text if reply.stop == "end" else ""


def _ran(turn: Sequence[ev.Event]) -> set[str]:
    return {e.name for e in turn if isinstance(e, ev.Executed) and e.outcome == "ok"}


def _is_sound(events: Sequence[ev.Event], dialect_id: str) -> bool:
    """Whether the latest request breaks no rule, of that dialect or else of its own."""
    sent = [event for event in events if isinstance(event, ev.RequestSent)]
    if not sent:
        return False
    dialect = DIALECTS[dialect_id or sent[-1].dialect]
    return not rules.check(received(exchanges(events, dialect)[-1].request, dialect), dialect)
