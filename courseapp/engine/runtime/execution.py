"""Running calls. Each guarded one has a LangGraph invocation to itself.

LangGraph re-runs a whole node when it resumes, so a node shared between calls would run a
paused call's siblings twice.
"""

import asyncio
import json
import os
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.messages.tool import tool_call
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command
from langsmith import tracing_context

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import shop
from courseapp.engine.runtime.config import SMALL_REFUND, Config
from courseapp.engine.runtime.tool_body import ToolBody
from courseapp.engine.runtime.toolbox import shop_tool
from courseapp.engine.wire.transcript import Call
from courseapp.tool_calling import InterruptParams, human_in_the_loop, human_in_the_loop_async
from courseapp.tool_calling.edit_notice import notice_of

# With tracing off, LangChain raises if it finds these switches of its retired first tracer.
os.environ.pop("LANGCHAIN_TRACING", None)
os.environ.pop("LANGCHAIN_HANDLER", None)

_THREAD: RunnableConfig = {"configurable": {"thread_id": "call"}}


class _CallState(TypedDict, total=False):
    call: ToolCall
    result: ToolMessage


def approve_small_refunds(params: InterruptParams) -> Any:
    """Run a small refund, and send any other call to a person."""
    tool, args = params["tool"], params["tool_call_args"]
    if args.get("amount") is not None and args["amount"] <= SMALL_REFUND:
        return tool.invoke(args)
    return human_in_the_loop(tool).invoke(args)


@dataclass(frozen=True)
class Executor:
    config: Config
    orders: shop.Orders

    def run_all(self, calls: list[Call]) -> list[ev.Event]:
        """Run the calls, and list what happened in the order that they finished.

        On the simulated clock reads start at once. Writes queue, so that each sees the one before.
        """
        writes = [call for call in calls if self._guard(call)]
        queues = [[call] for call in calls if not self._guard(call)] + [writes]
        ended = [events for queue in queues for events in self._run_in_turn(queue)]
        ended.sort(key=lambda events: events[0].ms if isinstance(events[0], ev.Executed) else 0)
        stages = (ev.Executed, ev.ResultAdded, ev.ReviewAsked)
        events = (event for events in ended for event in events)
        return sorted(events, key=lambda event: stages.index(type(event)))

    def _run_in_turn(self, calls: list[Call]) -> list[list[ev.Event]]:
        ended, executor, clock = [], self, 0
        for call in calls:
            first, *rest = executor.run(call)
            if isinstance(first, ev.Executed):
                clock += first.ms
                executor = replace(executor, orders=shop.changed(executor.orders, first.change))
                first = replace(first, ms=clock)
            ended.append([first, *rest])
        return ended

    def run(self, call: Call, decided: ev.ReviewDecided | None = None) -> list[ev.Event]:
        body = ToolBody(self.config.offered[call.name], self.orders)
        tool, helper = self._guarded(call, body)
        # A learner's own tool ignores its arguments, whose names could clash with LangChain's.
        args = (call.args or {}) if shop_tool(body.tool) else {}
        start = tool_call(name=call.name, args=args, id=call.id)
        decision = decided.decision if decided else None
        outcome: ev.Outcome = "declined" if decision in ("response", "reject") else "ok"
        try:
            # Whatever the environment says, a learner's run is never sent to LangSmith.
            with tracing_context(enabled=False):
                state = _invoke(tool, start, decided, helper)
        except (TimeoutError, ConnectionError, shop.ShopError) as error:
            text, outcome = str(error), "timeout" if isinstance(error, TimeoutError) else "error"
        else:
            if interrupts := state.get("__interrupt__"):
                return [_review(call, helper, interrupts[0].value)]
            text = str(state["result"].text)
        # Two dialects have no error flag, so the text has to say it.
        is_error = outcome != "ok" and decision != "response"
        text = f"Error: {text}" if is_error else text
        if is_error and decided and decision == "edit" and json.loads(decided.detail) != args:
            # The helper can add its notice only to a result, and the tool raised.
            text = f"{notice_of(json.loads(decided.detail))}\n{text}"
        executed = ev.Executed(
            call_id=call.id or "",
            name=call.name,
            helper=helper,
            given=ev.clip(decided.detail if decided and decision == "edit" else call.arguments),
            returned=ev.clip(text),
            outcome=outcome,
            ms=body.ms,
            change=body.change,
        )
        result = ev.ResultAdded(
            call_id=executed.call_id, name=call.name, text=text, is_error=is_error
        )
        return [executed, result]

    def _guard(self, call: Call) -> str | None:
        built_in = shop_tool(self.config.offered[call.name])
        return built_in.guard if built_in else None

    def _guarded(self, call: Call, body: ToolBody) -> tuple[BaseTool, str]:
        """Return the tool wrapped in its review decorator, and that helper's name."""

        async def run_async(**args: Any) -> str:
            return body.run(**args)

        built_in = shop_tool(body.tool)
        tool = StructuredTool(
            name=call.name,
            description=body.tool.description,
            args_schema=built_in.arguments if built_in else {"type": "object", "properties": {}},
            func=body.run,
            coroutine=run_async,
        )
        guard = self._guard(call)
        if guard is None or self.config.review == "never":
            return tool, f"{call.name}.invoke"
        if guard == "async":
            return human_in_the_loop_async(tool), "human_in_the_loop_async"
        if self.config.review == "large":
            helper = f"human_in_the_loop(handler={approve_small_refunds.__name__})"
            return human_in_the_loop(tool, handler=approve_small_refunds), helper
        return human_in_the_loop(tool), "human_in_the_loop"


def _invoke(
    tool: BaseTool, call: ToolCall, decided: ev.ReviewDecided | None, helper: str
) -> dict[str, Any]:
    """Run one call, in a graph if it can pause. The state holds its result or its interrupt."""
    if not helper.startswith("human_in_the_loop"):
        return {"result": tool.invoke(call)}
    is_async = helper == "human_in_the_loop_async"

    def node(state: _CallState) -> _CallState:
        return {"result": tool.invoke(state["call"])}

    async def async_node(state: _CallState) -> _CallState:
        return {"result": await tool.ainvoke(state["call"])}

    builder = StateGraph(_CallState).add_node("tool", async_node if is_async else node)
    graph = builder.add_edge(START, "tool").compile(checkpointer=InMemorySaver())

    def advance(value: Any) -> dict[str, Any]:
        if not is_async:
            return graph.invoke(value, _THREAD)
        # On a thread of its own, because the caller's may already have an event loop.
        with ContextThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, graph.ainvoke(value, _THREAD)).result()

    # The events are the only store. Nothing happens before the interrupt, so running up to it
    # again rebuilds the checkpoint in whichever process receives the decision.
    state = advance({"call": call})
    return advance(Command(resume=decided.resume_value)) if decided else state


def _review(call: Call, helper: str, interrupt_value: object) -> ev.ReviewAsked:
    return ev.ReviewAsked(
        call_id=call.id or "",
        name=call.name,
        helper=helper,
        given=call.arguments,
        returned=json.dumps(interrupt_value),
    )
