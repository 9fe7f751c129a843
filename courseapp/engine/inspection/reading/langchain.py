"""LangChain's messages, in each of the ways that they get dumped, as a neutral transcript."""

from typing import Any

from courseapp.engine.inspection.reading.errors import Unreadable
from courseapp.engine.inspection.reading.literals import CLASS_KEY
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Part, Result, Role, Text

_ROLES: dict[str, Role] = {
    "human": "user",
    "user": "user",
    "ai": "assistant",
    "assistant": "assistant",
    "system": "system",
    "developer": "system",
    "tool": "tool",
}
_ARGUMENTS = ("args", "arguments", "input")


def is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if "role" in value:
        return any("args" in call for call in _objects(value.get("tool_calls")))
    role, fields = _opened(value)
    return role is not None and "content" in fields


def read_messages(dumped: list[Any]) -> list[Message]:
    return [_message(value, index) for index, value in enumerate(dumped)]


def _opened(value: JSONObject) -> tuple[Role | None, JSONObject]:
    """From `dumpd`, `messages_to_dict`, `model_dump` or `repr`."""
    kind = value.get(CLASS_KEY) or value.get("role") or value.get("type")
    if kind == "constructor" and isinstance(path := value.get("id"), list) and path:
        kind = path[-1]
    fields = value.get("kwargs") or value.get("data")
    name = str(kind).removesuffix("Chunk").removesuffix("Message").lower()
    return _ROLES.get(name), fields if isinstance(fields, dict) else value


def _message(value: object, index: int) -> Message:
    if isinstance(value, list) and len(value) == 2:
        value = {"role": value[0], "content": value[1]}
    role, fields = _opened(value) if isinstance(value, dict) else (None, {})
    if role is None:
        raise Unreadable(f"Item {index} of this LangChain dump is not a message with a known role.")
    content = fields.get("content")
    if role == "tool":
        result = Result(
            call_id=_id(fields.get("tool_call_id")),
            content=[*(_texts(content) or [Text(text=as_text(content))])],
            is_error=fields.get("status") == "error",
        )
        return Message(role=role, parts=[result])
    parts: list[Part] = [*(text for text in _texts(content) if text.text), *_calls(fields)]
    return Message(role=role, parts=parts)


def _texts(content: object) -> list[Text]:
    """Only the text: a provider's own call blocks are repeated in `tool_calls`."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return [Text(text=text) for text in texts if isinstance(text, str)]


def _calls(fields: JSONObject) -> list[Call]:
    # LangChain sends the calls that it could not parse, too, and they need results.
    dumped = _objects(fields.get("tool_calls")) + _objects(fields.get("invalid_tool_calls"))
    if not dumped and isinstance(extra := fields.get("additional_kwargs"), dict):
        dumped = _objects(extra.get("tool_calls"))
    if not dumped:
        blocks = _objects(fields.get("content"))
        dumped = [block for block in blocks if block.get("type") in ("tool_use", "tool_call")]
    calls = []
    for call in dumped:
        function = call["function"] if isinstance(call.get("function"), dict) else call
        arguments = next((function[key] for key in _ARGUMENTS if key in function), None)
        text = "" if arguments is None else as_text(arguments)
        calls.append(Call(id=_id(call.get("id")), name=str(function.get("name")), arguments=text))
    return calls


def _objects(value: object) -> list[JSONObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _id(value: object) -> str | None:
    return None if value is None else str(value)
