"""The three panes that select together (conversation, diagram, wire) and the token meter."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from courseapp.engine.runtime import events as ev
from courseapp.practice.playground.diagram_parts import LEADING, Part, parts_of, steps_in
from courseapp.practice.playground.reviewer_edits import edits_in
from courseapp.practice.playground.rows import Bar, Link, Remark, remarks_for
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.practice.playground.wire_pane import WirePane
from courseapp.web.ui.diagram import Step, render_chart

Row = TypeVar("Row")


class Panes:
    def __init__(
        self, viewed: ViewedRun, query: QueryDict, *, known_events: int | None = None
    ) -> None:
        """Select the step that the query names, or else the newest.

        In the query, `at` is an event's position and `step` a number within its part.
        Events from `known_events` on are news to the page.
        """
        self.viewed = viewed
        self.parts = parts_of(viewed)
        number, at = _number(query, "step"), _number(query, "at")
        position = (
            min(at, len(viewed.events) - 1)
            if at is not None
            else 0
            if number
            else self._default_position()
        )
        self.part = next(part for part in self.parts if position in part.events)
        self.steps = [_reword_if_manual(step, viewed) for step in steps_in(self.part, viewed)]
        self._starts = [step.events.start for step in self.steps]
        self.count = len(self.steps)
        self.number = min(number or self._step_for(position), self.count)
        self.first_new = None if known_events is None else self._first_from(known_events)

    @cached_property
    def detail(self) -> WirePane | None:
        return WirePane(self.viewed, self.steps[self.number - 1]) if self.steps else None

    @property
    def selected(self) -> Link:
        return self._to_step(self.number)

    @property
    def earlier(self) -> Link | None:
        if self.number > 1:
            return self._to_step(self.number - 1)
        return self._to_event(self.part.events.start - 1) if self.part.previous else None

    @property
    def later(self) -> Link | None:
        if self.number < self.count:
            return self._to_step(self.number + 1)
        return None if self.part is self.parts[-1] else self._to_event(self.part.events.stop)

    @property
    def part_links(self) -> list[tuple[Part, Link]]:
        return [(part, self._to_event(part.events.start)) for part in self.parts]

    @property
    def chart(self) -> SafeString:
        links = [
            {
                "id": f"step-{number}",
                "href": self._to_step(number).href,
                "data-step": str(number),
                "aria-label": f"Step {number}: {step.label}",
                "data-wait": str(step.wait_ms),
                "tabindex": "0" if number == self.number else "-1",
            }
            for number, step in enumerate(self.steps, 1)
        ]
        return render_chart(self.steps, current=self.number - 1, links=links)

    @property
    def conversation(self) -> list[tuple[Remark, Link, bool]]:
        edits = edits_in(self.viewed.events)
        return self._marked(
            [
                (remark, self._to_event(position))
                for position, event in enumerate(self.viewed.events[1:], 1)
                for remark in remarks_for(event, edits)
            ]
        )

    @cached_property
    def bars(self) -> list[Bar]:
        return [
            Bar(sent.number, sent.position, sent.reply.usage)
            for sent in self.viewed.exchanges
            if sent.reply
        ]

    @property
    def tallest_bar(self) -> int:
        return max((bar.total for bar in self.bars), default=0)

    @property
    def meter(self) -> list[tuple[Bar, Link, bool]]:
        return self._marked([(bar, self._to_event(bar.position)) for bar in self.bars])

    @property
    def tokens(self) -> dict[str, int]:
        read = sum(bar.usage.input_tokens for bar in self.bars)
        written = sum(bar.usage.output_tokens for bar in self.bars)
        return {"input": read, "output": written, "total": read + written}

    def _default_position(self) -> int:
        """Return the position to show when the query names none."""
        last = self.viewed.exchanges[-1] if self.viewed.exchanges else None
        # The provider's error is shown above the panes, so show where the fault is.
        if last and last.findings and self.viewed.state.phase == "refused":
            return last.position
        return len(self.viewed.events) - 1

    def _to_step(self, number: int) -> Link:
        part = f"at={self.part.events.start}&" if self.part.previous else ""
        return Link(self.viewed.url, f"{part}step={number}", number)

    def _to_event(self, position: int) -> Link:
        if position in self.part.events:
            return self._to_step(self._step_for(position))
        return Link(self.viewed.url, f"at={position}")

    def _marked(self, rows: Sequence[tuple[Row, Link]]) -> list[tuple[Row, Link, bool]]:
        """Add to each row whether the selected step belongs to it."""
        steps = [link.step for _, link in rows]
        reached = (index for index, step in enumerate(steps) if step and step <= self.number)
        # Early in a part, that is the last row of the part before.
        ahead = next((index for index, step in enumerate(steps) if step), len(steps))
        current = max(reached, default=max(ahead - 1, 0))
        return [(row, link, index == current) for index, (row, link) in enumerate(rows)]

    def _step_for(self, position: int) -> int:
        if isinstance(self.viewed.events[position], LEADING):
            return self._first_from(position)
        return bisect_right(self._starts, position)

    def _first_from(self, position: int) -> int:
        return bisect_left(self._starts, position) + 1


def _number(query: QueryDict, name: str) -> int | None:
    text = str(query.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 7 else None


def _reword_if_manual(step: Step, viewed: ViewedRun) -> Step:
    """Reword the step if the learner is the runtime, when calls are only parsed."""
    events = viewed.events[step.events.start : step.events.stop]
    gates = {event.gate for event in events if isinstance(event, ev.Checked)}
    if step.failed or gates != {"parse"}:
        return step
    return replace(step, label="Parse", caption="The arguments are parsed. The rest is up to you.")
