"""The tool that the decorators return."""

import asyncio
import functools
import inspect
from concurrent.futures import wait
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig, ensure_config
from langchain_core.runnables.config import run_in_executor
from langchain_core.tools import BaseTool, Tool

from courseapp.tool_calling import arguments, siblings
from courseapp.tool_calling.calls import PendingCall
from courseapp.tool_calling.decisions import Run, Skip
from courseapp.tool_calling.edit_notice import notice_of, with_notice
from courseapp.tool_calling.handlers import HumanInterruptHandler, params_for, result_of
from courseapp.tool_calling.proxy import ToolProxy

if TYPE_CHECKING:
    from courseapp.tool_calling.reviews import Review


class ReviewedTool(ToolProxy):
    """Validates a call, has it reviewed, and only then lets the wrapped tool see it."""

    handler: HumanInterruptHandler | None
    asynchronous: bool
    report_edits: bool
    adds_runtime: bool = False
    """Whether ToolNode's `runtime` argument is for the review alone."""

    @functools.cached_property
    def _injected_args_keys(self) -> frozenset[str]:
        own = self.wrapped._injected_args_keys
        return own | {"runtime"} if self.adds_runtime else own

    def _to_args_and_kwargs(
        self, tool_input: arguments.ToolInput, tool_call_id: str | None
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        runtime = siblings.runtime_in(tool_input)
        if self.adds_runtime and isinstance(tool_input, dict):
            tool_input = {name: value for name, value in tool_input.items() if name != "runtime"}
        # Validation comes first, so that nobody is asked to approve a call that cannot run.
        return (PendingCall.validated(self.wrapped, tool_call_id, tool_input), runtime), {}

    def _run(self, call: PendingCall, runtime: Any) -> Any:
        if self.asynchronous:
            raise NotImplementedError(
                f"{self.name} is under human_in_the_loop_async: call it with ainvoke()."
            )
        review = self._start_review(call, runtime)
        if review is None:
            return self._shaped(self._execute(call, Run(call.tool_input)))
        try:
            outcome = review.decide()
            if isinstance(outcome, Skip):
                return self._shaped(outcome.result)
            result = self._execute(call, outcome)
            review.finish(result)
        except Exception as error:
            review.fail(error)
            raise
        finally:
            wait(review.end())
        return self._shaped(result)

    async def _arun(self, call: PendingCall, runtime: Any) -> Any:
        review = self._start_review(call, runtime)
        if review is None:
            return self._shaped(await self._aexecute(call, Run(call.tool_input)))
        try:
            outcome = await run_in_executor(None, review.decide)
            if isinstance(outcome, Skip):
                return self._shaped(outcome.result)
            result = await self._aexecute(call, outcome)
            await run_in_executor(None, review.finish, result)
        except Exception as error:
            await run_in_executor(None, review.fail, error)
            raise
        finally:
            for other in review.end():
                await asyncio.wrap_future(other)
        return self._shaped(result)

    def _start_review(self, call: PendingCall, runtime: Any) -> "Review | None":
        """Return the call's review. A custom handler needs one only beside other guarded calls."""
        tools = {
            tool.name: tool
            for tool in getattr(runtime, "tools", [])
            if isinstance(tool, ReviewedTool)
        }
        guarded = [sent for sent in siblings.calls_of_task(runtime) if sent["name"] in tools]
        if self.handler is not None and len(guarded) < 2:
            return None
        # Imported here so that reading messages, or a custom handler, does not load LangGraph.
        from courseapp.tool_calling.reviews import Review
        from courseapp.tool_calling.task_records import TaskRecords

        records = TaskRecords.of(ensure_config())
        if records is None:
            if self.handler is not None:
                return None
            raise RuntimeError(
                f"Reviewing {self.name} with the default handler needs a LangGraph graph with a "
                "checkpointer. Call the tool from such a graph, or pass a custom handler."
            )
        sent_calls = [
            (tools[sent["name"]].wrapped, sent)
            for sent in guarded
            if tools[sent["name"]].handler is None and len(guarded) > 1
        ]
        batch = siblings.previews(sent_calls, runtime)
        return Review(call, batch, records, has_handler=self.handler is not None)

    def _execute(self, call: PendingCall, run: Run) -> Any:
        if self.handler is None:
            return self._reported(self.wrapped.invoke(call.invocation(run.tool_input)), call, run)
        params = params_for(call)
        return result_of(params["tool"], self.handler(params))

    async def _aexecute(self, call: PendingCall, run: Run) -> Any:
        if not self.asynchronous:
            return await run_in_executor(None, self._execute, call, run)
        if self.handler is None:
            result = await self.wrapped.ainvoke(call.invocation(run.tool_input))
            return self._reported(result, call, run)
        params = params_for(call)
        # A plain handler may block while it waits for a person. An async one returns at once.
        returned = await run_in_executor(None, self.handler, params)
        if inspect.isawaitable(returned):
            returned = await returned
        return result_of(params["tool"], returned)

    def _reported(self, result: Any, call: PendingCall, run: Run) -> Any:
        if not (self.report_edits and run.is_edited):
            return result
        args = arguments.validated(self.wrapped, run.tool_input, call.id)
        return result if args == call.args else with_notice(result, notice_of(args), call.id)

    def _shaped(self, result: Any) -> Any:
        """Make the result a pair if the tool declares an artifact, as LangChain insists."""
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
    kind = ReviewedStringTool if isinstance(tool, Tool) else ReviewedTool
    guarded = kind.around(
        tool, handler=handler, asynchronous=asynchronous, report_edits=report_edits
    )
    guarded.adds_runtime = siblings.ask_for_runtime(guarded)
    return guarded
