"""The three panes that select together (conversation, diagram, wire) and the token meter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from django.http import QueryDict
from django.utils.safestring import SafeString

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history, tampering
from courseapp.practice.playground.diagram_parts import LEADING, Part, parts_of, steps_in
from courseapp.practice.playground.rows import Bar, Link, Remark
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.practice.playground.wire_pane import WirePane
from courseapp.web.ui.diagram import Step, render_chart

_DECIDED: dict[ev.Decision, str] = {
    "accept": "The reviewer accepted",
    "edit": "The reviewer edited the arguments",
    "response": "The reviewer answered instead",
    "reject": "The reviewer rejected",
}


class Panes:
    def __init__(
        self, viewed: ViewedRun, query: QueryDict, *, known_events: int | None = None
    ) -> None:
        """In the query, `at` is an event's position and `step` a number within its part.

        Events from `known_events` on are news to the page.
        """
        self.viewed = viewed
        self.parts = parts_of(viewed)
        step, at = _number(query, "step"), _number(query, "at")
        position = (
            min(at, len(viewed.events) - 1) if at is not None else 0 if step else self._news()
        )
        self.part = next(part for part in self.parts if position in part.events)
        self.steps = [_retold(each, viewed) for each in steps_in(self.part, viewed)]
        self._starts = [each.events.start for each in self.steps]
        self.count = len(self.steps)
        self.number = min(step or self._step_for(position), self.count)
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
                **self._to_step(number).attributes,
                "aria-label": f"Step {number}: {step.label}",
                "data-wait": str(step.wait_ms),
                "tabindex": "0" if number == self.number else "-1",
            }
            for number, step in enumerate(self.steps, 1)
        ]
        return render_chart(self.steps, current=self.number - 1, links=links)

    @property
    def conversation(self) -> SafeString:
        rows = [
            (remark, self._to_event(position))
            for position, event in enumerate(self.viewed.events)
            if position and not isinstance(event, ev.Checked)
            for remark in _remarks(event)
        ]
        current = self._current([link for _, link in rows])
        html = (
            remark.html(link.html(f"remark-{index}", is_current=index == current))
            for index, (remark, link) in enumerate(rows)
        )
        return SafeString("".join(html))

    @cached_property
    def bars(self) -> list[Bar]:
        return [
            Bar(exchange.number, exchange.position, exchange.reply.usage)
            for exchange in self.viewed.exchanges
            if exchange.reply
        ]

    @property
    def meter(self) -> SafeString:
        links = [self._to_event(bar.position) for bar in self.bars]
        current = self._current(links)
        tallest = max((bar.total for bar in self.bars), default=0)
        html = (
            bar.html(link.html(f"bar-{bar.number}", is_current=index == current), tallest)
            for index, (bar, link) in enumerate(zip(self.bars, links, strict=True))
        )
        return SafeString("".join(html))

    @property
    def tokens(self) -> dict[str, int]:
        read = sum(bar.usage.input_tokens for bar in self.bars)
        written = sum(bar.usage.output_tokens for bar in self.bars)
        return {"input": read, "output": written, "total": read + written}

    def _news(self) -> int:
        """The position to show when none is asked for."""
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

    def _current(self, links: Sequence[Link]) -> int:
        """The index of the row that the selected step belongs to."""
        reached = (i for i, link in enumerate(links) if link.step and link.step <= self.number)
        # Early in a part, that is the last row of the part before.
        ahead = next((i for i, link in enumerate(links) if link.step), len(links))
        return max(reached, default=max(ahead - 1, 0))

    def _step_for(self, position: int) -> int:
        if isinstance(self.viewed.events[position], LEADING):
            return self._first_from(position)
        return bisect_right(self._starts, position)

    def _first_from(self, position: int) -> int:
        return bisect_left(self._starts, position) + 1


def _number(query: QueryDict, name: str) -> int | None:
    text = str(query.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 7 else None


def _retold(step: Step, viewed: ViewedRun) -> Step:
    """When the learner is the runtime, calls are parsed and no more."""
    events = viewed.events[step.events.start : step.events.stop]
    gates = {event.gate for event in events if isinstance(event, ev.Checked)}
    if step.failed or gates != {"parse"}:
        return step
    return replace(step, label="Parse", caption="The arguments are parsed. The rest is up to you.")


def _remarks(event: ev.Event) -> Iterator[Remark]:
    match event:
        case ev.UserSaid():
            yield Remark("You", "human", event.text)
        case ev.Replied(reply=reply):
            text, calls = reply.message.text, reply.message.calls
            unusable = {"length": "cut off", "bad-call": "unusable"}.get(reply.stop)
            speaker = f"Model, {unusable}" if unusable else "Model"
            text = text if text or calls else "(an empty reply)"
            yield Remark(speaker, "model", ev.clip(text, 2000), calls, failed=bool(unusable))
        case ev.ResultAdded():
            text = ev.clip(event.text, 200)
            yield Remark("Result", "tool", text, call_id=event.call_id, failed=event.is_error)
        case ev.ResultsWritten():
            for message in history.results_in(event):
                for result in message.results:
                    yield Remark(
                        "Your result", "tool", ev.clip(result.text, 200), [], result.call_id
                    )
        case _:
            if note := _note(event):
                yield Remark("", "app", note, failed=isinstance(event, ev.Refused | ev.Failed))


def _note(event: ev.Event) -> str:
    match event:
        case ev.Refused():
            return f"Refused with {event.refusal.status}"
        case ev.Failed():
            return "No reply"
        case ev.ReviewDecided():
            return _DECIDED[event.decision]
        case ev.Tampered():
            return f"Wire broken: {tampering.LABELS[event.action].lower()}"
        case ev.Edited():
            return "Request edited by hand"
        case ev.Configured():
            return "Settings changed"
    return ""
