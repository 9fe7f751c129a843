"""Calls and results written in another API's shape, or sent in the wrong role.

A decoder carries what it does not know, so to the rules such a call is not there at all.
"""

from collections.abc import Iterator

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import Message, Opaque, Path, Request

# Anthropic's, Responses', the AI SDK's and LangChain's. A dialect never leaves its own opaque.
_TYPES = frozenset(
    {"tool_use", "tool_result", "function_call", "function_call_output"}
    | {"tool-call", "tool-result", "tool_call"}
)
# By whose they are, because Bedrock keeps a tool that it runs itself under the same keys.
_KEYS = {
    "functionCall": "gemini",
    "functionResponse": "gemini",
    "toolUse": "bedrock",
    "toolResult": "bedrock",
}


def foreign_shape(request: Request, dialect: Dialect) -> DecodeError | None:
    """The first call or result that this API would not recognise as one."""
    problems = (each for message in request.messages for each in _problems(message, dialect))
    return next(problems, None)


def _problems(message: Message, dialect: Dialect) -> Iterator[DecodeError]:
    raw = message.native.get(dialect.id, {})
    if raw.get("tool_calls") and not message.calls:
        yield _not_ours((*message.path, "tool_calls"), "tool_calls")
    if message.role != "assistant" and raw.get("role") and message.calls:
        yield DecodeError((*message.path, "role"), "only the model's own turn can hold a call")
    for part in message.parts:
        if isinstance(part, Opaque):
            if (kind := str(part.value.get("type"))) in _TYPES:
                yield _not_ours((*part.path, "type"), kind)
            for key, whose in _KEYS.items():
                if whose != dialect.id and part.value.get(key):
                    yield _not_ours((*part.path, key), key)


def _not_ours(path: Path, mark: str) -> DecodeError:
    return DecodeError(path, f"`{mark}` is not how this API writes a call or a result")
