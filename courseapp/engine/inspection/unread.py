"""Calls and results that a decoder carried along without understanding them."""

from collections import Counter

from courseapp.engine.inspection.reading.tool_use import is_run_by_provider, tool_use_within
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, JSONObject, Opaque, Path, Request, Result

# In the model's own turn, these keys hold a tool that the provider ran, or its result.
_RUN_BY_PROVIDER = {"bedrock": ("toolUse", "toolResult"), "gemini": ("toolCall", "toolResponse")}
_PROVIDER_KEYS = ("toolUse", "toolResult", "toolCall", "toolResponse", "executableCode")


def count_provider_run(request: Request) -> int:
    """Return the number of parts that belong to the provider's own tools."""
    values = (part.value for part in request.parts() if isinstance(part, Opaque))
    return sum(
        is_run_by_provider(value)
        or not value.keys().isdisjoint(_PROVIDER_KEYS)
        or str(value.get("type")).endswith("_call")
        for value in values
        if isinstance(value, dict)
    )


def unread_parts(body: JSONObject, request: Request, dialect: Dialect) -> list[Path]:
    """Return the places in a request's history that look like tool use and were not read as it."""
    known: set[int] = set()
    other_items: list[JSONObject] = []
    own_keys = _RUN_BY_PROVIDER.get(dialect.id, ())
    for message in request.messages:
        for part in message.parts:
            if isinstance(part, Call | Result):
                known.add(id(part.native.get(dialect.id)))
            elif not isinstance(part, Opaque) or not isinstance(part.value, dict):
                continue
            elif message.role == "assistant" and any(key in part.value for key in own_keys):
                known.add(id(part.value))
            elif part.path == message.path and isinstance(part.value.get("call_id"), str):
                other_items.append(part.value)
    # Responses has further kinds of call. No rule reads them, but a whole pair can hide nothing.
    sides = Counter(item["call_id"] for item in other_items)
    sides.update(part.call_id for part in request.parts() if isinstance(part, Result))
    continues = request.previous_response_id or request.conversation
    known.update(id(item) for item in other_items if continues or sides[item["call_id"]] == 2)
    return list(tool_use_within(body.get(dialect.history_key), (dialect.history_key,), known))
