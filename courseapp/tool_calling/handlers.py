"""What a custom handler is given."""

from collections.abc import Callable
from typing import Any, TypedDict

from langchain_core.messages import ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from pydantic import PrivateAttr, SkipValidation

from courseapp.tool_calling.arguments import ToolInput, as_dict, injected_names
from courseapp.tool_calling.calls import PendingCall
from courseapp.tool_calling.proxy import ToolProxy


class InterruptParams(TypedDict):
    """The one argument of a custom handler.

    `tool_call_name` is the tool's name. `tool_call_args` holds the validated arguments, with
    defaults filled in and injected arguments left out. `tool` runs the tool with no further
    review: `params["tool"].invoke(params["tool_call_args"])` accepts the call, and keeps its
    injected arguments and its artifact.
    """

    tool_call_name: str
    tool_call_args: dict[str, Any]
    tool: BaseTool


HumanInterruptHandler = Callable[[InterruptParams], Any]
"""A function that decides about one call. What it returns is the tool's result."""


class CallTool(ToolProxy):
    """The tool for one call. It adds what a handler lacks: the id and the injected arguments."""

    call: SkipValidation[PendingCall]
    _message: ToolMessage | None = PrivateAttr(default=None)

    def run(self, tool_input: ToolInput, *args: Any, **kwargs: Any) -> Any:
        output = self._run(tool_input, kwargs.get("config"))
        return output if kwargs.get("tool_call_id") else self._content(output)

    async def arun(self, tool_input: ToolInput, *args: Any, **kwargs: Any) -> Any:
        output = await self._arun(tool_input, kwargs.get("config"))
        return output if kwargs.get("tool_call_id") else self._content(output)

    def _run(self, tool_input: ToolInput, config: RunnableConfig | None) -> Any:
        return self.wrapped.invoke(self._invocation(tool_input), config)

    async def _arun(self, tool_input: ToolInput, config: RunnableConfig | None) -> Any:
        return await self.wrapped.ainvoke(self._invocation(tool_input), config)

    def _invocation(self, tool_input: ToolInput) -> Any:
        return self.call.invocation(self.call.with_args(as_dict(self.wrapped, tool_input)))

    def _content(self, output: Any) -> Any:
        if not isinstance(output, ToolMessage):
            return output
        self._message = output
        return output.content

    def restore(self, result: Any) -> Any:
        """Give back the artifact and status of a result that the handler passed on unchanged."""
        return self._message if self._message and result is self._message.content else result


def params_for(call: PendingCall) -> InterruptParams:
    tool = call.tool
    if _needs_its_call(call):
        tool = CallTool.around(tool, call=call)
    return {"tool_call_name": tool.name, "tool_call_args": call.args, "tool": tool}


def result_of(tool: BaseTool, returned: Any) -> Any:
    """The tool's result, given the `tool` that a handler had and what the handler returned."""
    return tool.restore(returned) if isinstance(tool, CallTool) else returned


def _needs_its_call(call: PendingCall) -> bool:
    tool = call.tool
    says_more_than_content = tool.response_format != "content" or bool(tool.handle_tool_error)
    return says_more_than_content or bool(call.injected or injected_names(tool))
