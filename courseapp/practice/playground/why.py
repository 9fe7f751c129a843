"""Why this call? The mock's own account of one of its replies."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from courseapp.engine.mock.explanation import Explanation
from courseapp.engine.mock.model import explain, respond
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.history import RunExchange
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

    @property
    def marked_prompt(self) -> list[tuple[str, str, str]]:
        """Split the prompt into its text, what that gave (tool, argument or nothing) and a name."""
        found = self.explanation
        marks = [("", "")] * len(found.prompt)
        spans = [(span, "unread", "left over") for span in found.left_over]
        for call in found.calls or found.proposals:
            spans += [(span, "tool", call.tool) for span in call.spans]
            spans += [(span, "argument", arg.name) for arg in call.arguments for span in arg.spans]
        for (start, end), kind, name in spans:
            marks[start:end] = [(kind, name)] * (end - start)
        runs = groupby(zip(found.prompt, marks, strict=True), key=itemgetter(1))
        pieces = [("".join(char for char, _ in run), kind, name) for (kind, name), run in runs]
        return pieces if spans else []


def why(exchange: RunExchange, event: ev.Replied) -> Why:
    """Explain the reply, unless the mock did not give it or would not give it now."""
    reply, dialect = event.reply, exchange.dialect
    if event.by_learner:
        return Why(Explanation("You wrote this reply, in the model’s place."))
    if exchange.is_real:
        return Why(Explanation("A real model gives no account of its choice. Only the mock can."))
    if reply.stop == "refusal":
        return Why(Explanation(f"{reply.model} declines every request, whatever it says."))
    request = received(exchange.request, dialect)
    explanation = explain(request, dialect)
    if reply.stop == "length":
        return Why(explanation, "That is what it meant, before a token limit cut it off.")
    if _content_of(reply) == _content_of(respond(request, dialect, attempt=1)):
        return Why(explanation)
    if reply.model in MODELS and _content_of(reply) == _content_of(respond(request, dialect)):
        return Why(explanation, f"That is what it meant. {reply.model}: {MODELS[reply.model]}")
    return Why(Explanation(_CHANGED))


def _content_of(reply: Reply) -> object:
    """Return the reply's words and calls, without the ids."""
    return reply.message.text, [(call.name, call.args) for call in reply.message.calls]
