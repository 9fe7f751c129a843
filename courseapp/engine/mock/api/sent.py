"""What an agent sent, as plain values that are the same in every dialect."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, Request, Result


class SentTool(NamedTuple):
    name: str
    description: str | None
    schema: Any


class SentCall(NamedTuple):
    name: str
    # A dict, or the text if it is not a JSON object.
    arguments: Any


class SentResult(NamedTuple):
    # Of the tool whose call it answers. None if it answers no call.
    name: str | None
    # A dict or a list if the text is the JSON of one, and otherwise the text.
    content: Any


@dataclass(frozen=True, slots=True)
class SentRequest:
    path: str
    status: int
    # The id of the rule that refused it, and the message in any error.
    rule: str | None
    error: str | None
    # Parsed JSON, or the bytes if they are not JSON.
    body: Any = field(repr=False)
    # Whether the model's reply to it arrived whole.
    answered: bool = field(repr=False)
    tools: list[SentTool] = field(repr=False)
    calls: list[SentCall] = field(repr=False)
    results: list[SentResult] = field(repr=False)


def sent_call(call: Call) -> SentCall:
    arguments = call.args
    return SentCall(call.name, call.arguments if arguments is None else arguments)


def calls_in(request: Request) -> list[SentCall]:
    return [sent_call(part) for part in request.parts() if isinstance(part, Call)]


def results_in(request: Request) -> list[SentResult]:
    """List the results in the order of their calls, since parallel ones finish in any order."""
    waiting: dict[str, list[tuple[int, str]]] = {}
    placed: list[tuple[int, SentResult]] = []
    for position, part in enumerate(request.parts()):
        if isinstance(part, Call):
            waiting.setdefault(part.id or part.name, []).append((position, part.name))
        elif isinstance(part, Result):
            calls = waiting.get(part.call_id or part.name or "")
            place, name = calls.pop(0) if calls else (position, part.name)
            value = jsontext.structure(part.text)
            placed.append((place, SentResult(name, part.text if value is None else value)))
    return [result for _, result in sorted(placed, key=lambda pair: pair[0])]
