"""An attempt as the lab's page shows it: a list of checks, and its traffic on the diagram."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Message, Request
from courseapp.practice.labs.content import Check, Lab
from courseapp.practice.labs.models import Bench, Exchange
from courseapp.practice.labs.traffic import request_of
from courseapp.web.ui import tiles
from courseapp.web.ui.diagram import Step, render_diagram
from courseapp.web.ui.messages import message_label
from courseapp.web.ui.payload import render_payload

_STOPS = {"length": "Cut off", "bad-call": "Malformed call"}
_WORDS = {
    "passed": "Passed",
    "failed": "Failed",
    "waiting": "Waiting",
    "pending": "Not reached",
    "skipped": "Not in this dialect",
}


@dataclass(frozen=True, slots=True)
class Row:
    check: Check
    state: str

    @property
    def word(self) -> str:
        return _WORDS[self.state]


def progress_of(lab: Lab, bench: Bench | None, chosen: Dialect) -> dict[str, Any]:
    """The context for the parts of the page that change."""
    exchanges = list(bench.exchanges.all()) if bench else []
    rows = list(_rows(lab, bench, exchanges[0].dialect if exchanges else chosen.id))
    steps = list(_steps(exchanges))
    return {
        "rows": rows,
        "passed": sum(row.state == "passed" for row in rows),
        "applicable": sum(row.state != "skipped" for row in rows),
        "requests": len(exchanges),
        "diagram": _diagram(steps, bench.seed) if bench else "",
    }


def _rows(lab: Lab, bench: Bench | None, dialect_id: str) -> Iterator[Row]:
    ticked = bench.ticked.split() if bench else []
    is_next = bench is not None and bench.state == Bench.State.RUNNING
    for each in lab.checks:
        if dialect_id in each.not_in:
            yield Row(each, "skipped")
        elif each.id in ticked:
            yield Row(each, "passed")
        elif bench and each.id == bench.failed_check:
            yield Row(each, "failed")
        else:
            yield Row(each, "waiting" if is_next else "pending")
            is_next = False


def _diagram(steps: list[Step], seed: str) -> SafeString:
    # A failure opens on the request that caused it, and anything else on the latest step.
    current = -2 if steps and steps[-1].failed else -1
    return render_diagram(
        steps, id=f"attempt-{seed}", label="Your traffic", current=current, wire_only=True
    )


def _steps(exchanges: list[Exchange]) -> Iterator[Step]:
    previous = None
    transcript: Sequence[Message] = []
    for number, exchange in enumerate(exchanges, 1):
        request, body = request_of(exchange), jsontext.load(exchange.request)
        dialect = DIALECTS[exchange.dialect]
        findings = check(request, dialect) if exchange.status == 400 else []
        marks = {each.path: each.explanation for each in findings if each.severity == "error"}
        request.messages = _reusing(transcript, request.messages)
        added = list(takewhile(lambda m: m.role != "assistant", reversed(request.messages)))
        count = len(request.messages)
        yield Step(
            source="app",
            target="model",
            label=f"Request {number}",
            caption=f"Your program sends {count} message{'s' * (count != 1)}.",
            call_ids=tuple(each for m in reversed(added) for each in tiles.call_ids(m)),
            payload=partial(
                render_payload,
                body,
                title=f"POST {dialect.url_path(exchange.model, stream=exchange.streamed)}",
                previous=previous,
                marks=marks,
            ),
            transcript=request.messages,
        )
        response = _response_step(exchange, request, dialect)
        yield response
        previous, transcript = body, response.transcript


def _reusing(earlier: Sequence[Message], messages: list[Message]) -> list[Message]:
    """The diagram follows a message by its identity, and each request is decoded afresh."""
    unused = list(earlier)
    return [unused.pop(unused.index(each)) if each in unused else each for each in messages]


def _response_step(exchange: Exchange, request: Request, dialect: Dialect) -> Step:
    body = jsontext.load(exchange.response)
    step = partial(Step, source="model", target="app")
    if exchange.status != 200:
        label = f"HTTP {exchange.status}"
        return step(
            label=label,
            caption="Too many requests." if exchange.status == 429 else "The request is refused.",
            failed=True,
            payload=partial(render_payload, body, title=label),
            transcript=request.messages,
        )
    reply = dialect.decode_reply(body)
    names = ", ".join(dict.fromkeys(call.name for call in reply.message.calls))
    said = f"The model asks for {names}." if names else reply.message.text
    title = "200 OK, the stream put together" if exchange.streamed else "200 OK"
    return step(
        label=_STOPS.get(reply.stop) or message_label(reply.message),
        caption=said or "The reply is empty.",
        call_ids=tiles.call_ids(reply.message),
        payload=partial(render_payload, body, title=title),
        transcript=[*request.messages, reply.message],
    )
