"""A call that waits for the reader's decision, which the real helper then acts on."""

from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.runtime.events import Decision, ReviewDecided
from courseapp.engine.runtime.history import exchanges
from courseapp.engine.runtime.scenarios import play
from courseapp.engine.runtime.state import MoveError, state_of
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Request
from courseapp.web.figures.spec import FigureSpec
from courseapp.web.ui.chips import printable
from courseapp.web.ui.payload import render_payload

MAX_DETAIL_LENGTH = 200
# Each decision with its button, its field's label and an example. An edit starts as the call.
CHOICES: list[tuple[Decision, str, str, str]] = [
    ("accept", "Accept", "", "Run it as it stands."),
    ("edit", "Edit", "The edited arguments", ""),
    ("response", "Respond", "Your response", "Refunded by hand this morning."),
    ("reject", "Reject", "Your reason", "It is past the return date."),
]


def review(spec: FigureSpec, dialect: Dialect) -> SafeString:
    if not (context := review_context(spec.scenario, dialect)):
        raise spec.needs("a `review` move")
    return spec.render("review", **context)


def review_context(
    scenario: str, dialect: Dialect, decided_as: str = "", detail: str = ""
) -> dict[str, Any] | None:
    """Play a scenario to its first review, and on from the decision. None if it has no review."""
    # LangGraph is slow to import, and most pages do not need it.
    from courseapp.engine.runtime.loop import Loop

    events = play(scenario, dialect)
    decided = next((event for event in events if isinstance(event, ReviewDecided)), None)
    if decided is None:
        return None
    paused = events[: events.index(decided)]
    call = state_of(paused).open_calls[decided.call_id]
    question = exchanges(paused, dialect)[-1].request.messages[-1].text
    context = {"scenario": scenario, "dialect": dialect, "call": call, "question": question}
    decision = next((name for name, *_ in CHOICES if name == decided_as), None)
    detail = printable(detail[:MAX_DETAIL_LENGTH])
    context |= {"choices": CHOICES, "decision": decision, "detail": detail}
    if decision is None:
        return context
    loop = Loop(paused, dialect)
    try:
        loop.decide(decided.call_id, decision, detail)
    except MoveError as error:
        return context | {"refusal": str(error)}
    loop.run()
    last = exchanges(loop.events, dialect)[-1]
    results = Request(messages=[message for message in last.request.messages if message.results])
    sent = dialect.encode_request(results)[dialect.history_key][-1]
    return context | {"result": render_payload(sent, title="The result"), "reply": last.reply}
