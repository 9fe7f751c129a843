"""Broken requests to try. The mock model makes the calls, and each example damages its history."""

from collections.abc import Callable
from dataclasses import dataclass

from courseapp.engine.content.cache import built_once
from courseapp.engine.inspection.diff import pretty
from courseapp.engine.mock.model import respond
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import JSONObject, Message, Request, Result, Text, Tool

_STOCK = Tool(
    name="get_stock",
    description="Units of a product in stock",
    schema={"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]},
)


@dataclass(frozen=True, slots=True)
class Example:
    label: str
    dialect: str
    damage: Callable[[Request], None]
    # How someone would come to have it.
    written: Callable[[JSONObject, Dialect], str]


@built_once
def example_text(slug: str) -> str:
    example = EXAMPLES[slug]
    dialect = DIALECTS[example.dialect]
    request = _two_calls_answered(dialect)
    example.damage(request)
    return example.written(dialect.encode_request(request), dialect)


def _two_calls_answered(dialect: Dialect) -> Request:
    request = Request(model="mock", messages=[_user("Are A7 and B2 in stock?")], tools=[_STOCK])
    reply = respond(request, dialect).message
    request.messages.append(reply)
    for units, call in enumerate(reply.calls, start=4):
        result = Result(call_id=call.id, content=[Text(text=jsontext.dump({"units": units}))])
        request.messages.append(Message(role="tool", parts=[result]))
    return request


def _user(text: str) -> Message:
    return Message(role="user", parts=[Text(text=text)])


def _interrupt(request: Request) -> None:
    request.messages[-1] = _user("Hello? Are you still there?")


def _trim(request: Request) -> None:
    request.messages[:2] = [_user("Summary so far: the customer asked about A7 and B2.")]
    request.messages.append(_user("I will take two of each."))


def _speak_between(request: Request) -> None:
    request.messages.insert(-1, _user("And please be quick."))


def _lose_a_result(request: Request) -> None:
    del request.messages[-1]


def _as_json(body: JSONObject, dialect: Dialect) -> str:
    return pretty(body)


def _as_log(body: JSONObject, dialect: Dialect) -> str:
    options = {"method": "post", "url": dialect.url_path("mock"), "json_data": body}
    return f"[2026-01-01 02:04:11 - DEBUG] Request options: {options!r}"


def _as_curl(body: JSONObject, dialect: Dialect) -> str:
    url = f"http://127.0.0.1:8000/mock{dialect.url_path('mock')}"
    return f"curl {url} \\\n  -H 'Content-Type: application/json' \\\n  -d '{pretty(body)}'"


def _as_error(body: JSONObject, dialect: Dialect) -> str:
    finding = check(dialect.decode_request(body), dialect)[0]
    envelope, _ = dialect.encode_refusal(Refusal(status=400, message=finding.message))
    return f"Error code: 400 - {envelope!r}"


EXAMPLES = {
    "interrupted": Example("An interrupted run", "openai-chat", _interrupt, _as_json),
    "debug-log": Example("An SDK’s debug log", "anthropic", _trim, _as_log),
    "curl": Example("A curl command", "bedrock", _speak_between, _as_curl),
    "error": Example("Only the error", "gemini", _lose_a_result, _as_error),
}
