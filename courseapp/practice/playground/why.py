"""Why this call? The mock's own account of one of its replies."""

from dataclasses import dataclass

from courseapp.engine.mock.explanation import Explanation
from courseapp.engine.mock.model import explain, respond
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import Exchange
from courseapp.engine.runtime.providers import received
from courseapp.engine.wire.transcript import Reply

_CHANGED = (
    "The mock would not give this reply to this request now, so it cannot account for it. "
    "The reply came in another dialect, or from an earlier version of the mock."
)


@dataclass(frozen=True)
class Why:
    explanation: Explanation
    # What became of the reply that the explanation is about.
    note: str = ""


def why(exchange: Exchange, event: ev.Replied) -> Why:
    """The reasons for a reply, or why none can be given. They are never for a different reply."""
    reply = event.reply
    if event.by_learner:
        return _without_reasons("You wrote this reply, in the model’s place.")
    if exchange.is_real:
        return _without_reasons("A real model gives no account of its choice. Only the mock can.")
    if reply.stop == "refusal":
        return _without_reasons(f"{reply.model} declines every request, whatever it says.")
    request = received(exchange.request, exchange.dialect)
    explanation = explain(request, exchange.dialect)
    if reply.stop != "length" and _is_same(reply, respond(request, exchange.dialect, attempt=1)):
        return Why(explanation)
    if reply.stop == "length":
        return Why(explanation, "That is what it meant, before a token limit cut it off.")
    if reply.model in MODELS and _is_same(reply, respond(request, exchange.dialect)):
        return Why(explanation, f"That is what it meant. {reply.model}: {MODELS[reply.model]}")
    return _without_reasons(_CHANGED)


def _is_same(*replies: Reply) -> bool:
    one, other = (
        (each.message.text, [(call.name, call.args) for call in each.message.calls])
        for each in replies
    )
    return one == other


def _without_reasons(sentence: str) -> Why:
    return Why(Explanation(sentence))
