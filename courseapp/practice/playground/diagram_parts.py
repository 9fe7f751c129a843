"""A long run's diagram comes in parts, so that drawing it costs the same at any length."""

from dataclasses import dataclass, replace
from itertools import pairwise

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import RunExchange
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.web.ui.diagram import Step
from courseapp.web.ui.steps import steps_from_events

REQUESTS_IN_A_PART = 10
# These draw nothing, and belong with the request that they lead to.
LEADING = (ev.UserSaid, ev.Configured)


@dataclass(frozen=True)
class Part:
    # Positions in the run.
    events: range
    exchanges: list[RunExchange]
    # The last exchange of the part before.
    previous: RunExchange | None

    @property
    def label(self) -> str:
        first, last = self.exchanges[0].number, self.exchanges[-1].number
        return str(first) if first == last else f"{first}–{last}"


def parts_of(viewed: ViewedRun) -> list[Part]:
    """Split a run into parts. There is always one, even before the first request."""
    exchanges = viewed.exchanges
    firsts = range(0, max(len(exchanges), 1), REQUESTS_IN_A_PART)
    starts = [_lead_in(viewed.events, exchanges[first].position) for first in firsts[1:]]
    return [
        Part(
            range(*bounds),
            exchanges[first : first + REQUESTS_IN_A_PART],
            exchanges[first - 1] if first else None,
        )
        for first, bounds in zip(firsts, pairwise([0, *starts, len(viewed.events)]), strict=True)
    ]


def steps_in(part: Part, viewed: ViewedRun) -> list[Step]:
    if part.previous is None:
        return steps_from_events(viewed.events[: part.events.stop], viewed.dialect)
    # Told from one request earlier, because a request is shown with what is new in it.
    start = part.previous.position
    settings = next(e for e in reversed(viewed.events[:start]) if isinstance(e, ev.Configured))
    opening: list[ev.Event] = [settings, ev.Recap(request=part.previous.request)]
    shift = start - len(opening)
    told = steps_from_events([*opening, *viewed.events[start : part.events.stop]], viewed.dialect)
    return [
        replace(step, events=range(step.events.start + shift, step.events.stop + shift))
        for step in told
        if step.events.start + shift in part.events
    ]


def _lead_in(events: list[ev.Event], position: int) -> int:
    while isinstance(events[position - 1], LEADING):
        position -= 1
    return position
