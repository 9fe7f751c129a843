"""LangChain's messages, from `dumpd`, `messages_to_dict`, `model_dump`, `repr` or Node."""

from typing import Any

from courseapp.engine.inspection.reading.errors import UnreadableInput
from courseapp.engine.inspection.reading.formats.history import (
    History,
    call,
    child,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.inspection.reading.literals import CLASS_KEY
from courseapp.engine.wire.transcript import Call, JSONObject, Result, Role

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
_CALL_BLOCKS = ("tool_use", "tool_call", "function_call")


def claims(item: JSONObject) -> bool:
    if "role" in item:
        return any("args" in each for each in objects(item.get("tool_calls")))
    role, fields = _opened(item)
    return role is not None and "content" in fields


def read(items: list[Any]) -> History:
    history = History("a list of LangChain messages")
    for index, item in enumerate(items):
        if isinstance(item, list) and len(item) == 2:
            item = {"role": item[0], "content": item[1]}
        role, fields = _opened(item) if isinstance(item, dict) else (None, {})
        if role is None:
            raise UnreadableInput(
                f"Item {index} of this LangChain dump is not a message with a known role."
            )
        if role == "tool":
            history.add(role, _result(fields, "tool_call_id"))
        else:
            _add_message(history, role, fields, index)
    return history


def _opened(item: JSONObject) -> tuple[Role | None, JSONObject]:
    kind = item.get(CLASS_KEY) or item.get("role") or item.get("type")
    if kind == "constructor" and isinstance(path := item.get("id"), list) and path:
        kind = path[-1]
    name = str(kind).removesuffix("Chunk").removesuffix("Message").lower()
    return _ROLES.get(name), child(item, "kwargs") or child(item, "data") or item


def _add_message(history: History, role: Role, fields: JSONObject, index: int) -> None:
    calls = _calls(fields)
    ids = {each.id or "" for each in calls}
    for at, block in enumerate(objects(fields.get("content"))):
        repeats_a_call = (word(block, "call_id") or word(block, "id")) in ids
        if block.get("type") == "tool_result":
            history.add("tool", _result(block, "tool_use_id"))
        elif not repeats_a_call:
            history.pass_over(block, (index, "content", at))
    if child(fields, "additional_kwargs").get("function_call") and not calls:
        history.unread.append((index, "additional_kwargs", "function_call"))
    history.add(role, *texts(fields.get("content")), *calls)


def _result(fields: JSONObject, id_key: str) -> Result:
    content = fields.get("content")
    failed = fields.get("status") == "error" or fields.get("is_error") is True
    read = result(fields.get(id_key), content, is_error=failed)
    if isinstance(content, list) and content and len(words := texts(content)) == len(content):
        read.content = [*words]
    return read


def _calls(fields: JSONObject) -> list[Call]:
    # LangChain sends the calls that it could not parse, too, and they need results.
    dumped = (
        objects(fields.get("tool_calls")) + objects(fields.get("invalid_tool_calls"))
        or objects(child(fields, "additional_kwargs").get("tool_calls"))
        or [block for block in objects(fields.get("content")) if block.get("type") in _CALL_BLOCKS]
    )
    calls = []
    for each in dumped:
        function = child(each, "function") or each
        arguments = next((function[key] for key in _ARGUMENTS if key in function), None)
        call_id = each.get("call_id") or each.get("id")
        calls.append(call(call_id, function.get("name"), "" if arguments is None else arguments))
    return calls
