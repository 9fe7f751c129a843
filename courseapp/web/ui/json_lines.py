"""JSON laid out in lines that know their paths, so that a line can be marked or picked."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.wire.transcript import Path
from courseapp.web.ui.chips import chip, printable

WIDTH = 58
_DEEPEST_INDENT_CLASS = 8
_ID_KEYS = frozenset({"tool_call_id", "call_id", "tool_use_id", "toolUseId"})
# `id` names a call only beside one of these; elsewhere it names a reply or an item.
_CALL_SIBLINGS = frozenset({"function", "input", "args", "response"})


@dataclass(frozen=True, slots=True)
class Line:
    # Of the value that the line opens, closes or holds whole.
    path: Path
    depth: int
    html: SafeString

    def render(self, classes: str = "") -> SafeString:
        depth = min(self.depth, _DEEPEST_INDENT_CLASS)
        indent = "  " * self.depth
        names = f"l d{depth} {classes}".rstrip()
        return SafeString(f'<span class="{names}">{indent}{self.html}</span>')


def lines(value: Any, *, width: int = WIDTH, chips: bool = True) -> list[Line]:
    """Lay out JSON as lines. A container that fits in `width` stays on one."""
    return list(_Layout(width, chips).lines(value, (), "", ""))


@dataclass(frozen=True, slots=True)
class _Layout:
    width: int
    chips: bool

    def lines(self, value: Any, path: Path, label: str, comma: str) -> Iterator[Line]:
        depth = len(path)
        key_width = len(path[-1]) + 4 if path and isinstance(path[-1], str) else 0
        if not _has_members(value) or _room_after(value, self.width - 2 * depth - key_width) >= 0:
            yield Line(path, depth, SafeString(f"{label}{self.inline(value)}{comma}"))
            return
        opener, closer = "{}" if isinstance(value, dict) else "[]"
        yield Line(path, depth, SafeString(label + opener))
        for position, (key, member) in enumerate(self.members(value), start=1):
            after = "," if position < len(value) else ""
            yield from self.lines(member, (*path, key), _label(key), after)
        yield Line(path, depth, SafeString(closer + comma))

    def inline(self, value: Any) -> str:
        if isinstance(value, _CallId):
            return f'"{chip(value.id)}"'
        if isinstance(value, dict | list):
            inner = ", ".join(_label(key) + self.inline(item) for key, item in self.members(value))
            return f"{{{inner}}}" if isinstance(value, dict) else f"[{inner}]"
        return f'<span class="{"s" if isinstance(value, str) else "m"}">{_literal(value)}</span>'

    def members(self, value: dict[str, Any] | list[Any]) -> Iterator[tuple[str | int, Any]]:
        if isinstance(value, list):
            yield from enumerate(value)
            return
        for key, item in value.items():
            yield key, _CallId(item) if self.chips and _is_call_id(key, value) else item


@dataclass(frozen=True, slots=True)
class _CallId:
    id: str


def _is_call_id(key: str, owner: dict[str, Any]) -> bool:
    if key not in _ID_KEYS and (key != "id" or _CALL_SIBLINGS.isdisjoint(owner)):
        return False
    value = owner[key]
    # An id that JSON must escape stays plain text, so that a copy of the payload is exact.
    return isinstance(value, str) and bool(value) and _text(value) == f'"{value}"'


def _has_members(value: Any) -> bool:
    return isinstance(value, dict | list) and bool(value)


def _room_after(value: Any, room: int) -> int:
    """Count the room left on a line after `value`, stopping once there is none."""
    if not isinstance(value, dict | list):
        return room - (len(value) + 2 if isinstance(value, str) else len(str(value)))
    for member in value:
        if room < 0:
            break
        if isinstance(value, dict):
            room = _room_after(value[member], room - len(member) - 6)
        else:
            room = _room_after(member, room - 2)
    return room


def _label(key: str | int) -> str:
    return f'<span class="nt">{_literal(key)}</span>: ' if isinstance(key, str) else ""


def _literal(value: Any) -> str:
    return escape(_text(value), quote=False)


def _text(value: Any) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
