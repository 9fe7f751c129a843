"""The one reader for untrusted JSON text: strict, bounded, and exact about where it stopped.

The standard library parses. The tokens here only find the place of a fault for which it gives
none. pydantic-core's parser would not spare them: it reads 1e999 as infinity, has a fixed depth
of 200, and counts columns in bytes.
"""

import json
import math
import re
import sys
from itertools import islice
from typing import Any, NoReturn

MAX_DEPTH = 64
# Python converts no longer integer.
MAX_DIGITS = sys.int_info.default_max_str_digits

_TOO_DEEP = f"Nested more than {MAX_DEPTH} levels deep"
_OUT_OF_RANGE = "Number out of range"
_HALF_A_PAIR = "Half of a surrogate pair in the string"
_MAX_TOKENS_SEARCHED = 50_000

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[\[\]{}]|-?Infinity|NaN|-?\d[\d.eE+-]*+', re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


class JSONTextError(ValueError):
    def __init__(self, problem: str, text: str = "", position: int | None = None) -> None:
        self.problem = problem
        super().__init__(problem if position is None else f"{problem} at {place(text, position)}")


class _ExcessError(JSONTextError):
    """The parser gives no position for these, so one is sought only if the message is read."""

    def __init__(self, problem: str, text: str) -> None:
        super().__init__(problem)
        self._text = text

    def __str__(self) -> str:
        return str(_first_excess(self._text) or self.problem)


def place(text: str, position: int) -> str:
    line = text.count("\n", 0, position) + 1
    column = position - text.rfind("\n", 0, position)
    return f"line {line}, column {column}"


def load(source: str | bytes) -> Any:
    """Parse JSON that is safe to walk, store and send on, or raise `JSONTextError`.

    Beyond bad syntax it refuses NaN, numbers out of range, lone surrogates and deep nesting.
    """
    text = source if isinstance(source, str) else _decode_utf8(source)
    try:
        value = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise JSONTextError(error.msg.removesuffix(" at"), text, error.pos) from None
    except RecursionError:
        raise _ExcessError(_TOO_DEEP, text) from None
    except ValueError as error:
        raise _ExcessError(_number_problem(error), text) from None
    # Counting brackets spares a small document the walk.
    brackets = text.count("{") + text.count("[")
    if brackets > MAX_DEPTH and _depth(value) > MAX_DEPTH:
        raise _ExcessError(_TOO_DEEP, text)
    if _may_hold_surrogate(text) and _SURROGATE.search(dump(value)):
        raise _ExcessError(_HALF_A_PAIR, text)
    return value


def structure(text: str) -> dict[str, Any] | list[Any] | None:
    """Return the object or array that the text spells, if it spells one."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        value: dict[str, Any] | list[Any] = load(text)
    except JSONTextError:
        return None
    return value


def dump(value: object) -> str:
    """Write compact JSON, as models write their arguments."""
    return _ENCODER.encode(value)


def canonical(text: str) -> str:
    """Return JSON text with its keys sorted and its spacing dropped, or other text as it is."""
    value = structure(text)
    return text if value is None else json.dumps(value, sort_keys=True)


def dump_bytes(value: object) -> bytes:
    """Write compact JSON in ASCII, so that no string can fail to encode."""
    return _ASCII_ENCODER.encode(value).encode()


def _depth(value: object) -> int:
    depth, level = 0, [value] if isinstance(value, _CONTAINERS) else []
    while level:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, _CONTAINERS)
        ]
    return depth


def _decode_utf8(source: bytes) -> str:
    try:
        return source.decode()
    except UnicodeDecodeError as error:
        before = source[: error.start].decode()
        raise JSONTextError("Invalid UTF-8", before, len(before)) from None


def _may_hold_surrogate(text: str) -> bool:
    return bool(_ESCAPED_SURROGATE.search(text) or (not text.isascii() and _SURROGATE.search(text)))


def _first_excess(text: str) -> JSONTextError | None:
    """Find the first token that is past a limit. It is slow, so it gives up on a huge text."""
    depth = 0
    for match in islice(_TOKEN.finditer(text), _MAX_TOKENS_SEARCHED):
        token = match[0]
        if token in "[]{}":
            depth += 1 if token in "[{" else -1
            found = _TOO_DEEP if depth > MAX_DEPTH else None
        else:
            found = _scalar_problem(token)
        if found:
            return JSONTextError(found, text, match.start())
    return None


def _scalar_problem(token: str) -> str | None:
    if token[0] == '"' and not _may_hold_surrogate(token):
        return None
    try:
        value = _DECODER.decode(token)
    except json.JSONDecodeError:
        return "Invalid value"
    except ValueError as error:
        return _number_problem(error)
    return _HALF_A_PAIR if isinstance(value, str) and _SURROGATE.search(value) else None


def _number_problem(error: ValueError) -> str:
    """Describe a bad number. Python raises its own error for an integer that is too long."""
    return error.problem if isinstance(error, JSONTextError) else _OUT_OF_RANGE


def _refuse_constant(name: str) -> NoReturn:
    raise JSONTextError(f"{name} is not allowed in JSON")


def _finite_float(token: str) -> float:
    if math.isinf(value := float(token)):
        raise JSONTextError(_OUT_OF_RANGE)
    return value


_CONTAINERS = (dict, list)
_DECODER = json.JSONDecoder(parse_constant=_refuse_constant, parse_float=_finite_float)
_ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)
_ASCII_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)
