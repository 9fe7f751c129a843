"""A run's events as the steps of a sequence diagram."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import TypeVar

from django.template.defaultfilters import pluralize
from django.utils.safestring import SafeString

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import history
from courseapp.engine.runtime.retries import failure_in
from courseapp.engine.wire.dialect import Dialect
from courseapp.web.ui import tiles
from courseapp.web.ui.code import render_code
from courseapp.web.ui.diagram import Step
from courseapp.web.ui.messages import message_label, message_payload
from courseapp.web.ui.payload import render_payload
from courseapp.web.ui.player import Payload
from courseapp.web.ui.runtime_steps import loop_step, review_step, work_step

Kind = TypeVar("Kind", bound=ev.Event)

_UNUSABLE = {
    "length": ("Cut off", "The reply hit the token limit. Nothing in it is safe to run."),
    "bad-call": ("Unusable call", "The stop reason says that the model’s call came out wrong."),
    "refusal": ("Refusal", "The status is 200, but the model declines, and makes no call."),
}


def steps_from_events(events: Sequence[ev.Event], dialect: Dialect) -> list[Step]:
    """Turn a run's events into steps. A payload is encoded only if it is shown."""
    narrator = _Narrator(events, dialect)
    told = [
        (position, step, tuple(narrator.memory.messages))
        for position in range(len(events))
        for step in narrator.steps_at(position)
    ]
    # Events that draw nothing belong to the step before them.
    ends = [*(position for position, _, _ in told[1:]), len(events)]
    return [
        replace(step, events=range(start, max(end, start + 1)), transcript=transcript)
        for (start, step, transcript), end in zip(told, ends, strict=False)
    ]


class _Narrator:
    def __init__(self, events: Sequence[ev.Event], dialect: Dialect) -> None:
        self.events = events
        self.dialect = dialect
        self.exchanges = history.exchanges(events, dialect)
        self.memory = history.Transcript()
        self.sent = 0
        self.ran: set[str] = set()
        self.told_until = 0

    def steps_at(self, position: int) -> Iterator[Step]:
        event = self.events[position]
        if isinstance(event, ev.Replied) and self.sent == 1 and event.reply.message.calls:
            yield self._choice()
        self.memory.apply(event)
        if position >= self.told_until and (step := self._step(event, position)):
            yield step

    def _step(self, event: ev.Event, position: int) -> Step | None:
        match event:
            case ev.RequestSent():
                self.sent += 1
                return self._request()
            case ev.Replied():
                return self._reply(event)
            case ev.Refused() | ev.Failed():
                return self._refusal(event)
            case ev.Checked(gate="parse" | "validate" | "authorize"):
                return self._gates(position)
            case ev.Executed():
                return self._execution(position)
            case ev.ResultAdded():
                return self._result(event)
            case ev.ReviewAsked() | ev.ReviewDecided():
                return review_step(event)
        return loop_step(event)

    def _request(self) -> Step:
        exchange = self.exchanges[self.sent - 1]
        earlier = self.exchanges[self.sent - 2] if self.sent > 1 else None
        messages = exchange.request.messages
        count = len(messages)
        carried = list(takewhile(lambda message: message.results, reversed(messages)))[::-1]
        return Step(
            source="app",
            target="model",
            label=f"Request {exchange.number}",
            caption=(
                f"Your app sends the whole transcript again, now {count} message{pluralize(count)}."
                if earlier
                else "Your app sends the conversation and the tools on offer."
            ),
            call_ids=tuple(call_id for message in carried for call_id in tiles.call_ids(message)),
            payload=lambda: render_payload(
                exchange.request_json,
                title=f"POST {exchange.url_path}",
                previous=earlier and earlier.request_json,
                marks={f.path: f.explanation for f in exchange.findings},
            ),
        )

    def _choice(self) -> Step:
        return work_step(
            "model",
            "Decide",
            "The model chooses between prose and a call. Here it chooses a call.",
            payload=partial(_response, self.exchanges[0]),
        )

    def _reply(self, event: ev.Replied) -> Step:
        exchange = self.exchanges[self.sent - 1]
        message, unusable = event.reply.message, _UNUSABLE.get(event.reply.stop)
        label = message_label(message)
        if unusable:
            label, caption = unusable
        elif message.calls:
            names = ", ".join(dict.fromkeys(call.name for call in message.calls))
            caption = f"The model asks for {names}. Nothing has run yet."
        elif message.text:
            caption = f"The model answers: “{_clip(message.text)}”"
        else:
            label, caption = "Empty reply", "The request is accepted, and the reply holds nothing."
        if event.ms:
            label = f"{label}, after {event.ms / 1000:g} s"
            caption += " The reply is slow, and sound: your app waits for its end."
        return Step(
            source="model",
            target="app",
            label=label,
            caption=caption,
            call_ids=tiles.call_ids(message),
            failed=bool(unusable),
            wait_ms=event.ms,
            payload=message_payload([message], self.dialect, "The model’s message")
            if message.calls and not unusable
            else partial(_response, exchange),
        )

    def _refusal(self, event: ev.Refused | ev.Failed) -> Step:
        exchange = self.exchanges[self.sent - 1]
        payload: Payload | None = None
        if isinstance(event, ev.Refused):
            label, caption = f"HTTP {event.refusal.status}", event.refusal.message
            payload = partial(_response, exchange)
        elif event.stream:
            label, caption = "Error event" if event.ends_in_error else "Stream stops", event.problem
            last = event.stream[-1]
            title = f"The last event: {last.name}" if last.name else "The last event"
            payload = partial(render_payload, last.data, title=title)
        else:
            label, caption = "No reply" if event.stream is None else "Empty stream", event.problem
        if exchange.findings:
            caption = f"The provider refuses the request. {exchange.findings[0].explanation}"
        elif failure := failure_in(event):
            caption = f"{failure.title}. {failure.meaning}"
        return Step(
            source="model", target="app", label=label, caption=caption, failed=True, payload=payload
        )

    def _gates(self, position: int) -> Step:
        gates = self._run_of(ev.Checked, position)
        stopped = [gate for gate in gates if not gate.passed]
        trace = "\n".join(
            f"# {gate.gate}: {'passed' if gate.passed else 'FAILED'}\n"
            f"{gate.helper}({gate.given})\n# -> {_one_line(gate.returned)}\n"
            for gate in gates
        )
        return work_step(
            "app",
            f"Fails to {stopped[0].gate}" if stopped else "Parse, validate, authorize",
            f"The runtime stops the call at the {stopped[0].gate} gate, so its tool does not run."
            if stopped
            else "The runtime parses the arguments, validates them, and checks the user’s rights.",
            failed=bool(stopped),
            payload=partial(render_code, trace, "python", title="In your process"),
        )

    def _execution(self, position: int) -> Step | None:
        runs = [run for run in self._run_of(ev.Executed, position) if run.outcome != "declined"]
        if not runs:
            return None
        self.ran.update(run.call_id for run in runs)
        trace = "\n".join(
            f"{run.name}({_keywords(run.given)})\n# {run.ms} ms -> {_one_line(run.returned)}\n"
            for run in runs
        )
        return Step(
            source="app",
            target="tool",
            label=f"Run {runs[0].name}" if len(runs) == 1 else f"Run {len(runs)} calls",
            caption="Your code runs, with your credentials and timeouts, unseen by the model.",
            call_ids=tuple(run.call_id for run in runs),
            wait_ms=runs[-1].ms,
            payload=partial(render_code, trace, "python", title="In your process"),
        )

    def _result(self, event: ev.ResultAdded) -> Step:
        label = "Error result" if event.is_error else "Result"
        messages = self.memory.messages
        place = max(
            i for i, message in enumerate(messages) if event.call_id in tiles.call_ids(message)
        )
        where = "" if place == len(messages) - 1 else " and in the call’s place"
        return Step(
            source="tool" if event.call_id in self.ran else "app",
            target="app",
            label=label,
            caption=f"Your app adds {'the error' if event.is_error else 'the result'} to the "
            f"transcript, under the call’s id{where}.",
            call_ids=(event.call_id,),
            failed=event.is_error,
            payload=message_payload(messages[: place + 1], self.dialect, "The message to append"),
        )

    def _run_of(self, kind: type[Kind], position: int) -> list[Kind]:
        """Return the consecutive events of one kind, which are drawn as a single step."""
        run = list(takewhile(lambda event: isinstance(event, kind), self.events[position:]))
        self.told_until = position + len(run)
        return [event for event in run if isinstance(event, kind)]


def _response(exchange: history.RunExchange) -> SafeString:
    if exchange.refusal:
        return render_payload(exchange.response_json, title=f"HTTP {exchange.refusal.status}")
    focus = [exchange.dialect.stop_path]
    return render_payload(exchange.response_json, title="HTTP 200", focus=focus)


def _keywords(arguments: str) -> str:
    try:
        return ", ".join(f"{name}={value!r}" for name, value in json.loads(arguments).items())
    except (ValueError, AttributeError):
        return arguments


def _one_line(text: str) -> str:
    return _clip(" ".join(text.split()))


def _clip(text: str) -> str:
    return text if len(text) <= 240 else f"{text[:239]}…"
