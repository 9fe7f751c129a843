import asyncio

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command

from courseapp.tool_calling import human_in_the_loop, human_in_the_loop_async


class State(MessagesState):
    customer: str


class Harness:
    """Decorates tools and drives them through a real graph, in one sync or async style."""

    config = {"configurable": {"thread_id": "1", "shop": "north"}}

    def __init__(self, style):
        self.is_async = style != "sync"
        self.decorate = human_in_the_loop_async if style == "async" else human_in_the_loop

    def invoke(self, runnable, value):
        if self.is_async:
            return asyncio.run(runnable.ainvoke(value, self.config))
        return runnable.invoke(value, self.config)

    def start(self, tool, args, *, node=None):
        builder = StateGraph(State).add_node("tools", node or ToolNode([tool]))
        builder.add_edge(START, "tools")
        self.graph = builder.compile(checkpointer=InMemorySaver(), store=InMemoryStore())
        message = AIMessage("", tool_calls=[{"name": tool.name, "args": args, "id": "call_1"}])
        return self.invoke(self.graph, {"messages": [message], "customer": "ada"})

    def pause(self, tool, args, *, node=None):
        (pending,) = self.start(tool, args, node=node)["__interrupt__"]
        return pending.value

    def resume(self, decision):
        return self.invoke(self.graph, Command(resume=decision))["messages"][-1]

    def decide(self, target, args, decision):
        self.pause(self.decorate(target, report_edits=False), args)
        return self.resume(decision)

    def handle(self, target, args, handler):
        return self.start(self.decorate(target, handler=handler), args)["messages"][-1]


@pytest.fixture(params=["sync", "async", "sync-tool-in-async-graph"])
def harness(request):
    return Harness(request.param)


@pytest.fixture
def refunds():
    return []


@pytest.fixture
def refund(refunds):
    def refund(order_id: str, amount: int = 10) -> str:
        """Refund an order."""
        refunds.append((order_id, amount))
        return f"refunded {amount} on {order_id}"

    return refund
