"""The tool that the decorators return."""

import inspect
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import run_in_executor
from langchain_core.tools import BaseTool, Tool

from courseapp.tool_calling import arguments, decisions
from courseapp.tool_calling.calls import PendingCall
from courseapp.tool_calling.edit_notice import notice_of, with_notice
from courseapp.tool_calling.handlers import HumanInterruptHandler, params_for, result_of
from courseapp.tool_calling.proxy import ToolProxy


class ReviewedTool(ToolProxy):
    """Validates a call, has it reviewed, and only then lets the wrapped tool see it."""

    handler: HumanInterruptHandler | None
    asynchronous: bool
    report_edits: bool

    def _to_args_and_kwargs(
        self, tool_input: arguments.ToolInput, tool_call_id: str | None
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        # Validation comes first, so that nobody is asked to approve a call that cannot run.
        args = arguments.validated(self.wrapped, tool_input, tool_call_id)
        return (PendingCall(self.wrapped, tool_call_id, tool_input, args),), {}

    def _run(self, call: PendingCall) -> Any:
        if self.asynchronous:
            raise NotImplementedError(
                f"{self.name} is under human_in_the_loop_async: call it with ainvoke()."
            )
        if self.handler is not None:
            params = params_for(call)
            return self._shaped(result_of(params["tool"], self.handler(params)))
        outcome = decisions.review(call)
        if isinstance(outcome, decisions.Skip):
            return self._shaped(outcome.result)
        result = self.wrapped.invoke(call.invocation(outcome.tool_input))
        return self._shaped(self._reported(result, call, outcome))

    async def _arun(self, call: PendingCall) -> Any:
        if not self.asynchronous:
            return await run_in_executor(None, self._run, call)
        if self.handler is not None:
            params = params_for(call)
            # A plain handler may block while it waits for a person. An async one returns at once.
            returned = await run_in_executor(None, self.handler, params)
            if inspect.isawaitable(returned):
                returned = await returned
            return self._shaped(result_of(params["tool"], returned))
        outcome = decisions.review(call)
        if isinstance(outcome, decisions.Skip):
            return self._shaped(outcome.result)
        result = await self.wrapped.ainvoke(call.invocation(outcome.tool_input))
        return self._shaped(self._reported(result, call, outcome))

    def _reported(self, result: Any, call: PendingCall, run: decisions.Run) -> Any:
        if not (self.report_edits and run.is_edited):
            return result
        args = arguments.validated(self.wrapped, run.tool_input, call.id)
        return result if args == call.args else with_notice(result, notice_of(args), call.id)

    def _shaped(self, result: Any) -> Any:
        """The result as a pair, if the tool declares an artifact: LangChain insists on one."""
        is_pair = isinstance(result, tuple) and len(result) == 2
        return result if self.response_format == "content" or is_pair else (result, None)


class ReviewedStringTool(ReviewedTool, Tool):  # type: ignore[misc]  # _run takes a PendingCall
    """A reviewed single-string tool, which LangChain knows only by its class."""

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **kwargs: Any) -> Any:
        # Tool.ainvoke would see no coroutine here and fall back to the sync path.
        return await BaseTool.ainvoke(self, input, config, **kwargs)


def reviewed(
    tool: BaseTool, handler: HumanInterruptHandler | None, *, asynchronous: bool, report_edits: bool
) -> BaseTool:
    if handler is not None and report_edits:
        raise TypeError("report_edits is for the default handler. A custom one writes the result.")
    kind = ReviewedStringTool if isinstance(tool, Tool) else ReviewedTool
    return kind.around(tool, handler=handler, asynchronous=asynchronous, report_edits=report_edits)
