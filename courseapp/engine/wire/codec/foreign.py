"""Calls and results written in another API's shape, or in a framework's.

Left opaque, such a result would look like a missing one. So each is read for whatever can be made
out and marked as misshapen: it pairs like any other, and a rule names its shape.
"""

from collections.abc import Callable
from itertools import product
from typing import Any

from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Mode,
    Opaque,
    Result,
    Text,
    ToolChoice,
)

_CALL_TYPES = ("tool_use", "function_call", "function", "tool_call", "tool-call", "toolCall")
_RESULT_TYPES = ("tool_result", "function_call_output", "function_call_result", "tool-result")
_CALL_WRAPPERS = ("function", "functionCall", "function_call", "toolUse")
_RESULT_WRAPPERS = ("functionResponse", "function_response", "toolResult")
_QUOTED_IDS = ("tool_call_id", "tool_use_id", "call_id", "toolCallId", "toolUseId", "callId")
ID_KEYS = (*_QUOTED_IDS, "id")
_NAME_KEYS = ("name", "toolName")
_ARGUMENT_KEYS = ("arguments", "input", "args", "parameters")
_PAYLOAD_KEYS = ("content", "output", "response", "result")
_MEDIA_MARKS = ("image", "document", "video", "audio", "file")
_CONTENT_KEYS = ("data", "source", "url", "base64", "image_url", "file_id", "file_data", "file_url")
# Every API's words for the modes of a tool choice.
_MODES: dict[str, Mode] = {
    "auto": "auto",
    "validated": "auto",
    "none": "none",
    **dict.fromkeys(("required", "any", "tool", "function"), "required"),
}
_CHOICE_KEYS = ("tool_choice", "toolChoice", "functionCallingConfig")


def read_part(at: Fields) -> Call | Result | None:
    """Read a part or item that the dialect does not know, if it is a call or a result."""
    raw, kind = at.raw, at.raw.get("type")
    if kind in _RESULT_TYPES or _inside(raw, _RESULT_WRAPPERS) is not raw:
        return read_result(at)
    if kind in _CALL_TYPES or _inside(raw, _CALL_WRAPPERS) is not raw:
        return read_call(at)
    if kind is None and "name" in raw and _first(raw, _ARGUMENT_KEYS) is not None:
        return read_call(at)
    return read_result(at) if kind is None and _first(raw, _QUOTED_IDS) else None


def read_call(at: Fields) -> Call | None:
    """Read a call in any shape; None if it names no tool."""
    fields = at.raw | _inside(at.raw, _CALL_WRAPPERS)
    if (name := _first_text(fields, _NAME_KEYS)) is None:
        return None
    arguments = _first(fields, _ARGUMENT_KEYS)
    text = "{}" if arguments is None else as_text(arguments)
    call_id = _first_text(fields, ID_KEYS)
    return at.mark(Call(id=call_id, name=name, arguments=text, misshapen=True))


def read_result(at: Fields) -> Result:
    """Read a result in any shape."""
    fields = at.raw | _inside(at.raw, _RESULT_WRAPPERS)
    payload = _first(fields, _PAYLOAD_KEYS)
    failed = _first(fields, ("is_error", "isError")) or fields.get("status") in ("error", "failed")
    if isinstance(payload, dict) and payload.keys() == {"type", "value"}:
        failed, payload = failed or str(payload["type"]).startswith("error"), payload["value"]
    result = Result(
        call_id=_first_text(fields, ID_KEYS),
        name=_first_text(fields, _NAME_KEYS),
        content=_outputs(payload),
        is_error=bool(failed),
        misshapen=True,
    )
    return at.mark(result)


def read_message(at: Fields) -> Message | None:
    """Read a message that is itself a result, as Chat writes one, whatever its role."""
    if at.raw.keys().isdisjoint(_QUOTED_IDS) or at.raw.get("tool_calls"):
        return None
    return result_message(at) if _first_text(at.raw, _QUOTED_IDS) else None


def result_message(at: Fields) -> Message:
    """Read a message under a role for results: it holds result blocks, or else it is one."""
    blocks = at.raw.get("content")
    results = [*map(read_result, at.each("content"))] if holds_results(blocks) else None
    return Message(role="tool", parts=[*(results or [read_result(at)])], path=at.path)


def holds_results(content: object) -> bool:
    """Return whether a message's content is a list of result blocks."""
    return isinstance(content, list) and bool(content) and all(map(_is_result_block, content))


def _is_result_block(block: object) -> bool:
    if not isinstance(block, dict):
        return False
    return block.get("type") in _RESULT_TYPES or _inside(block, _RESULT_WRAPPERS) is not block


def read_listed_calls(at: Fields) -> list[Call]:
    """Read the calls that a message lists under `tool_calls`, as Chat does."""
    if not isinstance(at.raw.get("tool_calls"), list):
        return []
    return [call for listed in at.each("tool_calls") if (call := read_call(listed))]


def read_choice(
    body: Fields, read_own: Callable[[Fields], ToolChoice | None], holder: Fields | None = None
) -> ToolChoice | None:
    """Read a request's tool choice in its own shape, or else in any other API's.

    `holder` is the object that should hold it, if that is not the body.
    """
    try:
        own = read_own(body)
    except DecodeError:
        if (misshapen := _misshapen_choice(body, holder)) is None:
            raise
        return misshapen
    return own or _misshapen_choice(body, holder)


def _misshapen_choice(body: Fields, holder: Fields | None) -> ToolChoice | None:
    for at, key in product(filter(None, (holder, body)), _CHOICE_KEYS):
        value = at.raw.get(at.spelling(key))
        raw = value if isinstance(value, dict) else {"type": value}
        fields = raw | _inside(raw, ("function", "tool", "functionCallingConfig"))
        word = str(_first(fields, ("type", "mode")) or next(iter(raw), "")).lower()
        name = _first_text(fields, _NAME_KEYS)
        names: Any = [name] if name else fields.get("allowedFunctionNames", [])
        is_list = isinstance(names, list) and all(isinstance(name, str) for name in names)
        if word in _MODES and is_list and (names or word not in ("tool", "function")):
            native = {at.dialect: value if isinstance(value, dict) else {}}
            mode, path = _MODES[word], at.path_to(key)
            return ToolChoice(mode=mode, names=[*names], misshapen=True, path=path, native=native)
    return None


def has_moved_arguments(at: Fields, own_key: str) -> bool:
    """Return whether a call keeps its arguments under another API's key."""
    return own_key not in at.raw and _first(at.raw, _ARGUMENT_KEYS) is not None


def has_moved_payload(at: Fields, own_key: str) -> bool:
    """Return whether a result keeps its payload under another API's key."""
    return own_key not in at.raw and _first(at.raw, _PAYLOAD_KEYS) is not None


def _outputs(payload: Any) -> list[Text | Opaque]:
    if payload is None:
        return []
    blocks = payload if isinstance(payload, list) else []
    if blocks and all(isinstance(block, dict) for block in blocks):
        outputs = [_output(block) for block in blocks]
        if all(outputs):
            return [output for output in outputs if output]
    return [Text(text=as_text(payload))]


def _output(block: JSONObject) -> Text | Opaque | None:
    """Read a content block; None for an object that is the tool's own data."""
    kind = str(block.get("type") or next(iter(block), ""))
    if kind.endswith("text") and isinstance(block.get("text"), str):
        return Text(text=block["text"]) if "type" in block or len(block) == 1 else None
    if block.keys() == {"json"}:
        return Text(text=as_text(block["json"]))
    return Opaque(dialect="", value=block) if is_media(block) else None


def is_media(block: JSONObject) -> bool:
    """Return whether a block holds an image or the like. A record of a file holds no content."""
    kind = str(block.get("type") or next(iter(block), ""))
    has_content = kind in block or not block.keys().isdisjoint(_CONTENT_KEYS)
    return has_content and kind.removeprefix("input_").startswith(_MEDIA_MARKS)


def _inside(raw: JSONObject, wrappers: tuple[str, ...]) -> JSONObject:
    return next((raw[key] for key in wrappers if isinstance(raw.get(key), dict)), raw)


def _first(raw: JSONObject, keys: tuple[str, ...]) -> Any:
    for key in keys:
        if (value := raw.get(key)) is not None:
            return value
    return None


def _first_text(raw: JSONObject, keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if isinstance(value := raw.get(key), str):
            return value
    return None
