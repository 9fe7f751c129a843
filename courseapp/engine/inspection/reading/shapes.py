"""Telling a request, a list of messages and a lone message from whatever wraps them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from courseapp.engine.inspection.reading import langchain
from courseapp.engine.providers import DIALECTS

Kind = Literal["body", "history", "message", "reply"]

HISTORY_KEYS = tuple(dict.fromkeys(dialect.history_key for dialect in DIALECTS.values()))
_BODY_KEYS = frozenset({"model", "modelId", "tools", "toolConfig", "previous_response_id"})
_REPLY_KEYS = frozenset({"choices", "candidates", "stopReason"})
_ITEM_TYPES = ("_call", "_call_output", "reasoning", "item_reference")
# A structured log's message may have words of its own before the body.
_HOLDS_HISTORY = re.compile(rf"""\b(?:{"|".join(HISTORY_KEYS)})\\*+["']?\s*+[:=]\s*+\[""")


@dataclass(frozen=True, slots=True)
class Found:
    kind: Kind
    value: Any


def find_within(value: object, in_text: Callable[[str], list[Found]]) -> Iterator[Found]:
    """`in_text` looks inside a string, for a body that was encoded again by a logger."""
    if kind := _kind_of(value):
        yield Found(kind, value)
    elif isinstance(value, str):
        if value.lstrip().startswith(("{", "[", '"')) or _HOLDS_HISTORY.search(value):
            yield from in_text(value)
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from find_within(member, in_text)


def _kind_of(value: object) -> Kind | None:
    if isinstance(value, list):
        return "history" if any(map(_is_message, value)) else None
    if not isinstance(value, dict):
        return None
    if _is_message(value):
        return "message"
    if any(_holds_history(value, key) for key in HISTORY_KEYS if key in value):
        return "body"
    if value.get("object") == "response" or not _REPLY_KEYS.isdisjoint(value):
        return "reply"
    return None


def _holds_history(body: dict[str, Any], key: str) -> bool:
    history = body[key]
    if isinstance(history, list) and any(map(_is_message, history)):
        return True
    # A trace's `input` holds the request, and a batch's `messages` holds lists of them.
    inner = next(iter(history), None) if isinstance(history, list) else history
    if isinstance(inner, list) or (isinstance(inner, dict) and _is_wrapper(inner)):
        return False
    return not _BODY_KEYS.isdisjoint(body) or len(body) == 1


def _is_wrapper(value: dict[str, Any]) -> bool:
    return "inputBodyJson" in value or any(key in value for key in HISTORY_KEYS)


def _is_message(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    if any(isinstance(value.get(key), list) for key in HISTORY_KEYS):
        return False
    kind = value.get("type")
    return (
        isinstance(value.get("role"), str)
        or "parts" in value
        # LangChain's `tool_call` is a part of a message, not an item of Responses.
        or (isinstance(kind, str) and kind.endswith(_ITEM_TYPES) and "args" not in value)
        or langchain.is_message(value)
    )
