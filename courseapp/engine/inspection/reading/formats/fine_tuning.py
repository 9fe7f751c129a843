"""An example from a fine-tuning file: a Chat body with no model, ending on the model's turn."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import History, Pause, objects, only
from courseapp.engine.wire.transcript import JSONObject

NAME = "a fine-tuning example"
_KEYS = frozenset({"messages", "tools", "parallel_tool_calls"})


def claims(item: JSONObject) -> bool:
    messages = objects(item.get("messages"))
    is_marked = any("function" in tool for tool in objects(item.get("tools"))) or any(
        "weight" in message for message in messages
    )
    roles = [message.get("role") for message in messages]
    return item.keys() <= _KEYS and is_marked and roles[-1:] == ["assistant"]


def read(items: list[Any]) -> Iterator[History]:
    for example in items:
        fields = only(example, "tools", "parallel_tool_calls")
        yield History(NAME, wire=example["messages"], fields=fields, pause=Pause())
