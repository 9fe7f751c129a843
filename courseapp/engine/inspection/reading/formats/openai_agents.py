"""The OpenAI Agents SDK's run items, results and saved states, in Python and JavaScript."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    History,
    Pause,
    child,
    objects,
    only,
    word,
)
from courseapp.engine.wire.transcript import JSONObject

NAME = "an OpenAI Agents history"
PAUSE = Pause(
    "Take `result.to_state()`, `approve` or `reject` each of `result.interruptions` on it, and "
    "pass the state to `Runner.run`."
)
# Over Chat Completions, the SDK gives every item this id, which it never sends.
_PLACEHOLDER_ID = "__fake_id__"
# In a whole run: the keys of what it started from, and of what it added.
_RUNS = (
    ("input", "new_items"),
    ("original_input", "generated_items"),
    ("originalInput", "generatedItems"),
)


def claims(item: JSONObject) -> bool:
    return (
        "raw_item" in item
        or "rawItem" in item
        or "provider_data" in item
        or item.get("id") == _PLACEHOLDER_ID
        or ("callId" in item and word(item, "type").startswith("function_call"))
        or any(start in item and added in item for start, added in _RUNS)
    )


def read(items: list[Any]) -> Iterator[History]:
    wire = [sent for item in items for sent in _sent(item)]
    # A plain list keeps no record of an approval that is awaited beside a finished call.
    is_plain = any(item.get("id") == _PLACEHOLDER_ID for item in objects(items))
    yield History(NAME, "openai-responses", wire=wire, pause=replace(PAUSE, is_midway=is_plain))


def _sent(item: Any) -> Iterator[Any]:
    if isinstance(item, str):
        yield {"role": "user", "content": item}
    elif isinstance(item, list):
        yield from (sent for member in item for sent in _sent(member))
    elif not isinstance(item, dict):
        yield item
    elif keys := next((keys for keys in _RUNS if all(key in item for key in keys)), None):
        yield from _sent([item[key] for key in keys])
    # An approval only repeats its call, for the reviewer.
    elif item.get("type") not in ("tool_approval_item", "hosted_tool_call"):
        yield _as_responses_item(child(item, "raw_item") or child(item, "rawItem") or item)


def _as_responses_item(item: JSONObject) -> JSONObject:
    """Return the item without what the SDK keeps for itself, and in Python's spelling."""
    own = ["provider_data", "providerData"]
    if word(item, "id").lower() in (_PLACEHOLDER_ID, "fake_id") or "chatcmpl" in word(item, "id"):
        own.append("id")
    item = {key: value for key, value in item.items() if key not in own}
    call_id = {"call_id": item.get("callId")}
    match item.get("type"):
        case "function_call" if "callId" in item:
            return only(item, "type", "id", "name", "arguments") | call_id
        case "function_call_result":
            output = child(item, "output").get("text", item.get("output"))
            return {"type": "function_call_output", **call_id, "output": output}
        case "reasoning" if "summary" not in item:
            return only(item, "type", "id") | {"summary": []}
    return item
