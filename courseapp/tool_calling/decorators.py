"""The decorators that put a review in front of a tool."""

import functools
import inspect
from collections.abc import Callable
from typing import Any, overload

from langchain_core.tools import BaseTool, StructuredTool

from courseapp.tool_calling.handlers import HumanInterruptHandler
from courseapp.tool_calling.reviewed import ReviewedTool, reviewed

Reviewable = Callable[..., Any] | BaseTool
Decorator = Callable[[Reviewable], BaseTool]


@overload
def human_in_the_loop(
    func: Reviewable, *, handler: HumanInterruptHandler | None = None, report_edits: bool = True
) -> BaseTool: ...
@overload
def human_in_the_loop(
    func: None = None, *, handler: HumanInterruptHandler | None = None, report_edits: bool = True
) -> Decorator: ...
def human_in_the_loop(
    func: Reviewable | None = None,
    *,
    handler: HumanInterruptHandler | None = None,
    report_edits: bool = True,
) -> BaseTool | Decorator:
    """Make a tool that waits for a person's decision before it runs.

    Use it bare or called, over a plain function or an existing `BaseTool`. The result is a new
    tool with the same name, schema, `return_direct`, artifacts and injected arguments. The
    reviewer neither sees nor can edit the injected ones.

    The default handler calls LangGraph's `interrupt`, so it needs a graph with a checkpointer.
    Resume the graph with one of these decisions, alone or in a one-item list:

    - `{"type": "accept"}` runs the tool.
    - `{"type": "edit", "args": {...}}` validates the new arguments and runs the tool with them.
    - `{"type": "response", "args": ...}` gives `args` as the result. The tool does not run.
    - `{"type": "reject", "args": "why"}` gives an error result. The reason is optional.

    The decisions of LangChain's `HumanInTheLoopMiddleware` work too: `approve`, an `edit` with
    `edited_action`, and `respond` or `reject` with a `message`. Any other decision, or an edit
    that is not valid, gives an error result and runs nothing.

    Several guarded calls in one task are reviewed one at a time. A decision reaches only the call
    that was shown, and a call runs at most once for each approval.

    The model cannot see an edit, so the result opens with a line that gives the arguments that
    ran. `report_edits=False` leaves it out, for a program that parses results.

    A custom `handler` takes `InterruptParams`, and what it returns is the tool's result.

    Raises `TypeError` for an async function, tool or handler (use `human_in_the_loop_async`).
    """
    if _is_async(handler):
        raise TypeError("The handler is async: use human_in_the_loop_async.")
    if func is None:
        return functools.partial(human_in_the_loop, handler=handler, report_edits=report_edits)
    tool = _as_tool(func)
    if _is_async_only(tool):
        raise TypeError(f"{tool.name} is async: use human_in_the_loop_async.")
    return reviewed(tool, handler, asynchronous=False, report_edits=report_edits)


@overload
def human_in_the_loop_async(
    func: Reviewable, *, handler: HumanInterruptHandler | None = None, report_edits: bool = True
) -> BaseTool: ...
@overload
def human_in_the_loop_async(
    func: None = None, *, handler: HumanInterruptHandler | None = None, report_edits: bool = True
) -> Decorator: ...
def human_in_the_loop_async(
    func: Reviewable | None = None,
    *,
    handler: HumanInterruptHandler | None = None,
    report_edits: bool = True,
) -> BaseTool | Decorator:
    """The same as `human_in_the_loop`, for a tool that is called with `ainvoke`.

    The function and the handler may each be plain or async. A plain one runs in a worker thread,
    so it can block without holding up the event loop.
    """
    if func is None:
        return functools.partial(
            human_in_the_loop_async, handler=handler, report_edits=report_edits
        )
    return reviewed(_as_tool(func), handler, asynchronous=True, report_edits=report_edits)


def _as_tool(func: Reviewable) -> BaseTool:
    if isinstance(func, BaseTool):
        return func
    if not callable(func):
        raise TypeError(f"Expected a function or a BaseTool, not {type(func).__name__}.")
    if _is_async(func):
        return StructuredTool.from_function(coroutine=func)
    return StructuredTool.from_function(func)


def _is_async(func: object) -> bool:
    return inspect.iscoroutinefunction(func) or inspect.iscoroutinefunction(type(func).__call__)


def _is_async_only(tool: BaseTool) -> bool:
    if isinstance(tool, ReviewedTool):
        return tool.asynchronous
    return getattr(tool, "func", None) is None and getattr(tool, "coroutine", None) is not None
