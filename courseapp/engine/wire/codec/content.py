"""Text, arguments and result payloads, in the forms that several dialects have in common."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.codec import Codec
from courseapp.engine.wire.codec.fields import Fields, wrong_type
from courseapp.engine.wire.transcript import Call, JSONObject, Part, Result, Text

P = TypeVar("P", bound=Part)
_ERROR = re.compile(r"\s*(?:[Ee]rror\s*(?::|$)|ERROR\b|[A-Z]\w*(?:Error|Exception):)")


def read_content(at: Fields, key: str, read_part: Callable[[Fields], P]) -> list[P | Text]:
    """Read a field that holds either a string or a list of parts."""
    value = at.value(key)
    if isinstance(value, str):
        return [Text(text=value, path=at.path_to(key))]
    if value is not None and not isinstance(value, list):
        raise wrong_type(at.path_to(key), "a string or an array", value)
    return [read_part(part) for part in at.each(key)]


def write_content(
    codec: Codec, parts: Sequence[Part], write_part: Callable[[Part], JSONObject]
) -> str | list[JSONObject]:
    """Write a lone text as a string, and anything else as a list of parts."""
    parts = codec.writable(parts)
    if len(parts) == 1 and isinstance(parts[0], Text) and not codec.decoded(parts[0]):
        return parts[0].text
    return [write_part(part) for part in parts]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else jsontext.dump(value)


def as_value(text: str) -> Any:
    """Return the object or array that the text spells, or else the text."""
    value = jsontext.structure(text)
    return text if value is None else value


def read_call(call_id: str | None, name: str, arguments: object, wants: type) -> Call:
    mistyped = not isinstance(arguments, wants)
    return Call(id=call_id, name=name, arguments=as_text(arguments), mistyped=mistyped)


def string_arguments(call: Call) -> Any:
    return jsontext.structure(call.arguments) if call.mistyped else call.arguments


def object_arguments(call: Call) -> Any:
    return call.arguments if call.mistyped else salvage_object(call.arguments)


def salvage_object(arguments: str) -> JSONObject:
    """Parse as much of an object as the text holds, even if it was cut off."""
    value = jsontext.structure(arguments)
    if value is None:
        # Imported here because only broken arguments need it, and `inspect` must start quickly.
        from pydantic_core import from_json

        try:
            value = jsontext.structure(jsontext.dump(from_json(arguments, allow_partial=True)))
        except (ValueError, TypeError):
            return {}
    return value if isinstance(value, dict) else {}


def mistyped_result(at: Fields, key: str, call_id: str | None) -> Result:
    """Read a result's payload as text, so that clearing `mistyped` mends it."""
    value = at.value(key)
    text = [] if value is None else [Text(text=as_text(value), path=at.path_to(key))]
    return Result(call_id=call_id, content=[*text], mistyped=True)


def read_result(
    at: Fields, key: str, call_id: str | None, read_part: Callable[[Fields], Any]
) -> Result:
    """Read a result whose payload should be a string or a list of typed parts."""
    value = at.value(key)
    if isinstance(value, str) or (isinstance(value, list) and all(map(_is_typed_part, value))):
        return Result(call_id=call_id, content=read_content(at, key, read_part))
    return mistyped_result(at, key, call_id)


def write_result(codec: Codec, result: Result, write_part: Callable[[Part], JSONObject]) -> Any:
    if result.mistyped:
        return jsontext.structure(result.text)
    return write_content(codec, result.content, write_part) or ""


def reads_as_error(text: str) -> bool:
    """Return whether a result says that it failed, as it must where there is no flag for that."""
    if isinstance(value := jsontext.structure(text), dict):
        return bool(value.get("error"))
    return _ERROR.match(text) is not None


def say_error(result: Result) -> None:
    """Put a result's error flag into its words, for a dialect that has no flag."""
    if result.is_error and not reads_as_error(result.text):
        result.content = [Text(text=f"Error: {result.text}")]


def _is_typed_part(part: object) -> bool:
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str):
        return False
    if kind in ("tool_use", "tool_result"):
        return False
    return kind not in ("text", "input_text", "output_text") or isinstance(part.get("text"), str)
