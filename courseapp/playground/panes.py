"""The three panes that select together (conversation, diagram, wire) and the token meter."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from django.utils.safestring import SafeString

from courseapp.playground.bench import Bench
from courseapp.playground.detail import Detail
from courseapp.playground.rows import Bar, Remark
from courseapp.runtime import events as ev
from courseapp.runtime import history, tampering
from courseapp.ui.diagram import Step, render_chart
from courseapp.ui.steps import steps_from_events

_DECIDED: dict[ev.Decision, str] = {
    "accept": "The reviewer accepted",
    "edit": "The reviewer edited the arguments",
    "response": "The reviewer answered instead",
    "reject": "The reviewer rejected",
}


class Panes:
    def __init__(self, bench: Bench, wanted: str = "", *, known_events: int | None = None) -> None:
        """`wanted` is a step's number. Events from `known_events` on are news to the page."""
        self.bench = bench
        self.steps = [
            _retold(step, bench) for step in steps_from_events(bench.events, bench.dialect)
        ]
        self._starts = [step.events.start for step in self.steps]
        self.count = len(self.steps)
        self.number = self._choose(wanted)
        self.first_new = None if known_events is None else self._first_from(known_events)

    @cached_property
    def detail(self) -> Detail | None:
        return Detail(self.bench, self.steps[self.number - 1]) if self.steps else None

    @property
    def chart(self) -> SafeString:
        links = [
            {
                "id": f"step-{number}",
                "href": f"{self.bench.url}?step={number}#wire",
                "aria-label": f"Step {number}: {step.label}",
                "data-step": str(number),
                "tabindex": "0" if number == self.number else "-1",
            }
            for number, step in enumerate(self.steps, 1)
        ]
        return render_chart(self.steps, current=self.number - 1, links=links)

    @cached_property
    def remarks(self) -> list[Remark]:
        remarks = []
        for position, event in enumerate(self.bench.events):
            for remark in _remarks(event) if position else ():
                leads_on = isinstance(event, ev.UserSaid | ev.Configured)
                remark.step = self._first_from(position) if leads_on else self._holding(position)
                remarks.append(remark)
        return remarks

    @property
    def conversation(self) -> SafeString:
        current = self._latest(self.remarks)
        rows = (
            remark.html(number, self.bench.url, is_current=remark is current)
            for number, remark in enumerate(self.remarks, 1)
        )
        return SafeString("".join(rows))

    @cached_property
    def bars(self) -> list[Bar]:
        return [
            Bar(exchange.number, self._holding(exchange.position), exchange.reply.usage)
            for exchange in self.bench.exchanges
            if exchange.reply
        ]

    @property
    def meter(self) -> SafeString:
        current = self._latest(self.bars)
        tallest = max((bar.total for bar in self.bars), default=0)
        rows = (bar.html(tallest, self.bench.url, is_current=bar is current) for bar in self.bars)
        return SafeString("".join(rows))

    @property
    def tokens(self) -> dict[str, int]:
        read = sum(bar.usage.input_tokens for bar in self.bars)
        written = sum(bar.usage.output_tokens for bar in self.bars)
        return {"input": read, "output": written, "total": read + written}

    def _choose(self, wanted: str) -> int:
        if wanted.isdecimal() and len(wanted) < 7:
            return max(min(int(wanted), self.count), 1)
        last = self.bench.exchanges[-1] if self.bench.exchanges else None
        # The provider's error is shown above the panes, so show where the fault is.
        if last and last.findings and self.bench.state.phase == "refused":
            return self._holding(last.position)
        return self.count

    def _latest(self, rows: Sequence[Remark | Bar]) -> Remark | Bar | None:
        """The row that the selected step belongs to."""
        return next((row for row in reversed(rows) if row.step <= self.number), None)

    def _holding(self, position: int) -> int:
        return bisect_right(self._starts, position)

    def _first_from(self, position: int) -> int:
        return bisect_left(self._starts, position) + 1


def _retold(step: Step, bench: Bench) -> Step:
    """When the learner is the runtime, calls are parsed and no more."""
    events = bench.events[step.events.start : step.events.stop]
    if step.failed or {event.gate for event in events if isinstance(event, ev.Checked)} != {
        "parse"
    }:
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
