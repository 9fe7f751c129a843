"""The OpenAI Agents SDK's run items, results and saved states, in Python and JavaScript.

Python's `to_input_list()` needs no reader, because it is the Responses API's own `input`.
"""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import History, child, only, word
from courseapp.engine.wire.transcript import JSONObject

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
        or ("callId" in item and word(item, "type").startswith("function_call"))
        or any(start in item and added in item for start, added in _RUNS)
    )


def read(items: list[Any]) -> History:
    wire = [sent for item in items for sent in _sent(item)]
    return History("an OpenAI Agents history", "openai-responses", wire=wire)


def _sent(item: Any) -> Iterator[Any]:
    if isinstance(item, str):
        yield {"role": "user", "content": item}
    elif isinstance(item, list):
        yield from (sent for each in item for sent in _sent(each))
    elif not isinstance(item, dict):
        yield item
    elif keys := next((keys for keys in _RUNS if all(key in item for key in keys)), None):
        yield from _sent([item[key] for key in keys])
    # An approval only repeats its call, for the reviewer.
    elif item.get("type") not in ("tool_approval_item", "hosted_tool_call"):
        yield _as_responses_item(child(item, "raw_item") or child(item, "rawItem") or item)


def _as_responses_item(item: JSONObject) -> JSONObject:
    """Return the item with JavaScript's spellings undone."""
    call_id = {"call_id": item.get("callId")}
    match item.get("type"):
        case "function_call" if "callId" in item:
            return only(item, "type", "id", "name", "arguments") | call_id
        case "function_call_result":
            output = child(item, "output").get("text", item.get("output"))
            return {"type": "function_call_output", **call_id, "output": output}
        case "reasoning" if "summary" not in item:
            return only(item, "type", "id") | {"summary": []}
    return {key: value for key, value in item.items() if key != "providerData"}
