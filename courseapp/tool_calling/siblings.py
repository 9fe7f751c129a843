"""Find the other calls that a ToolNode is running in the same task, through its `ToolRuntime`.

This sets the order of the reviews. A call that is missed here is still reviewed when it arrives,
so the use of ToolNode's private `_inject_tool_args` cannot make one run unreviewed.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.tools import BaseTool

from courseapp.tool_calling import arguments
from courseapp.tool_calling.calls import PendingCall
from courseapp.tool_calling.proxy import ToolProxy


def ask_for_runtime(tool: ToolProxy) -> bool:
    """Have ToolNode pass `runtime`, and return whether the name was free for that."""
    annotations = tool.func.__annotations__
    schema = tool.args_schema
    declared = schema.get("properties", {}) if isinstance(schema, dict) else tool.args
    if "runtime" in {*annotations, *declared, *arguments.injected_names(tool.wrapped)}:
        return False
    # First, because ToolNode fills only the last parameter that asks for it.
    tool.func.__annotations__ = {"runtime": Any, **annotations}
    return True


def runtime_in(tool_input: arguments.ToolInput) -> Any:
    values = tool_input.values() if isinstance(tool_input, dict) else ()
    return next((value for value in values if hasattr(value, "stream_writer")), None)


def calls_of_task(runtime: Any) -> list[ToolCall]:
    """List the unanswered calls of the reply that this call is in."""
    # Under Send the state may hold the whole reply, though the task has one call of it.
    if runtime is None or "__pregel_push" in runtime.config["metadata"].get("langgraph_path", ()):
        return []
    state = runtime.state
    fields = state if isinstance(state, Mapping) else getattr(state, "__dict__", {"": state})
    for messages in (value for value in fields.values() if isinstance(value, list)):
        answered = set()
        for message in reversed(messages):
            if isinstance(message, ToolMessage):
                answered.add(message.tool_call_id)
            elif isinstance(message, AIMessage):
                if any(call["id"] == runtime.tool_call_id for call in message.tool_calls):
                    return [call for call in message.tool_calls if call["id"] not in answered]
                break
    return []


def previews(calls: list[tuple[BaseTool, ToolCall]], runtime: Any) -> Iterator[PendingCall]:
    """Validate calls ahead of their turn, with the arguments that ToolNode will inject."""
    from langgraph.prebuilt import ToolNode

    for tool, sent in calls:
        try:
            args = ToolNode([tool])._inject_tool_args(sent, runtime)["args"]
            call = PendingCall.validated(tool, sent["id"], args)
        except Exception:
            # Its own turn will raise this, and nobody is asked about a call that cannot run.
            continue
        yield call
