"""Telling the model that a reviewer changed its arguments."""

from dataclasses import replace
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.messages.tool import ToolOutputMixin
from pydantic_core import to_json

OPENING = "Note: a reviewer edited this call, and it ran with these arguments instead of yours: "


def notice_of(args: dict[str, Any]) -> str:
    """One line that names the arguments which the tool ran with."""
    return OPENING + to_json(args, fallback=str).decode()


def with_notice(result: Any, notice: str, call_id: str | None) -> Any:
    """The tool's result, with the notice at the start of what the model will read."""
    match result:
        case ToolMessage():
            return _noticed(result, notice, call_id)
        case [ToolOutputMixin(), *_]:
            return [with_notice(output, notice, call_id) for output in result]
        # LangGraph's `Command`, which carries the result among its updates.
        case ToolOutputMixin() if isinstance(update := getattr(result, "update", None), dict):
            update = {key: _noticed(value, notice, call_id) for key, value in update.items()}
            return replace(result, update=update)  # type: ignore[type-var]
        case ToolOutputMixin():
            return result
    text = result if isinstance(result, str) else to_json(result, fallback=str).decode()
    return f"{notice}\n{text}"


def _noticed(value: Any, notice: str, call_id: str | None) -> Any:
    if isinstance(value, list):
        return [_noticed(item, notice, call_id) for item in value]
    if not isinstance(value, ToolMessage) or call_id not in (None, value.tool_call_id):
        return value
    if isinstance(value.content, str):
        return value.model_copy(update={"content": f"{notice}\n{value.content}"})
    return value.model_copy(update={"content": [{"type": "text", "text": notice}, *value.content]})
