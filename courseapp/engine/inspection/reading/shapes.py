"""Telling a request, a list of messages, a lone message and a reply from whatever wraps them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from courseapp.engine.inspection.reading.formats import (
    MESSAGE_READERS,
    RECORD_READERS,
    declarations,
    ollama,
    openai_agents,
    reply,
    stream,
    vercel_stream,
)
from courseapp.engine.inspection.reading.tool_use import (
    holds_tool_use,
    is_refusal,
    looks_like_tool_use,
)
from courseapp.engine.providers import DIALECTS

# A `record` is a span or a recording, and a `tool` is one declaration. A `stray` looks like a call
# or a result and is in no message. A `remark` may be an error or a URL.
Kind = Literal["record", "body", "history", "message", "reply", "tool", "stray", "remark"]

HISTORY_KEYS = tuple(dict.fromkeys(dialect.history_key for dialect in DIALECTS.values()))
# A structured log's message may have words of its own before the body.
HOLDS_HISTORY = re.compile(rf"""\b(?:{"|".join(HISTORY_KEYS)})\\*+["']?\s*+[:=]\s*+\[""")
_BODY_KEYS = frozenset({"model", "modelId", "tools", "toolConfig", "previous_response_id"})
_ITEM_TYPES = ("_call", "_call_output", "reasoning", "item_reference")
_REMARK_KEY = re.compile("err|exc|message|msg|detail|response|stack|url|code", re.I)


@dataclass(frozen=True, slots=True)
class Found:
    kind: Kind
    value: Any


def find_within(
    value: object, in_text: Callable[[str], list[Found]], *, remarks: bool = False
) -> Iterator[Found]:
    """Yield what the value holds. `in_text` looks in a string, which a logger may have made."""
    if isinstance(value, dict) and value.keys() >= {"loc", "msg"}:
        # A validator quotes the message at fault, which alone is no conversation.
        quoted = find_within(value.get("input"), in_text)
        yield from (found for found in quoted if found.kind in ("body", "history"))
        yield Found("remark", repr({key: value[key] for key in ("loc", "msg")}))
    elif kind := _kind_of(value):
        yield Found(kind, value)
    elif isinstance(value, str):
        is_data = value.lstrip().startswith(("{", "[", '"', "data:", "event:"))
        inside = in_text(value) if is_data or HOLDS_HISTORY.search(value) else []
        yield from inside or [Found("remark", value)] * remarks
    elif isinstance(value, list):
        for member in value:
            yield from find_within(member, in_text, remarks=remarks)
    elif isinstance(value, dict):
        is_stray = looks_like_tool_use(value) or holds_tool_use(value) or reply.is_bare_call(value)
        if is_stray and not is_refusal(value):
            yield Found("stray", value)
        for key, member in value.items():
            if isinstance(member, str | list | dict):
                telling = remarks or bool(_REMARK_KEY.search(key))
                yield from find_within(member, in_text, remarks=telling)


def _kind_of(value: object) -> Kind | None:
    if isinstance(value, list):
        return "history" if any(map(_is_message, value)) else None
    if not isinstance(value, dict):
        return None
    if _is_message(value):
        return "message"
    if any(reader.claims(value) for reader in RECORD_READERS):
        return "record"
    if any(_holds_history(value, key) for key in HISTORY_KEYS if key in value):
        return "body"
    if ollama.is_reply(value) or any(kind.claims(value) for kind in (reply, stream, vercel_stream)):
        return "reply"
    return "tool" if declarations.claims(value) else None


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
    if not isinstance(value, dict) or is_refusal(value):
        return False
    if any(isinstance(value.get(key), list) for key in HISTORY_KEYS):
        # Only a whole run of the Agents SDK has such a list and is no request.
        return openai_agents.claims(value)
    kind = value.get("type")
    return (
        isinstance(value.get("role"), str)
        or "parts" in value
        # LangChain's `tool_call` is a part of a message, not an item of Responses.
        or (isinstance(kind, str) and kind.endswith(_ITEM_TYPES) and "args" not in value)
        or any(reader.claims(value) for reader in MESSAGE_READERS)
    )
