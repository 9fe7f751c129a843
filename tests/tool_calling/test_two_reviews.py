"""Two guarded calls in one reply."""

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command

from courseapp.tool_calling import human_in_the_loop

THREAD = {"configurable": {"thread_id": "1"}}
DECISIONS = {"A1": {"type": "approve"}, "B2": {"type": "reject", "message": "Too late."}}
CALLS = [{"name": "refund", "args": {"order_id": each}, "id": each} for each in DECISIONS]


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **kwargs):
        return self


@pytest.mark.parametrize("batches", [[["A1", "B2"]], [["A1"], ["B2"]], [["B2"], ["A1"]]])
def test_each_decision_reaches_its_own_call_and_no_tool_runs_twice(refund, refunds, batches):
    model = Scripted(messages=iter([AIMessage("", tool_calls=CALLS), "Done."]))
    agent = create_agent(model, [human_in_the_loop(refund)], checkpointer=InMemorySaver())
    state = agent.invoke({"messages": ["Refund both."]}, THREAD)
    ids = {
        each.value["action_request"]["args"]["order_id"]: each.id for each in state["__interrupt__"]
    }
    for batch in batches:
        state = agent.invoke(Command(resume={ids[each]: DECISIONS[each] for each in batch}), THREAD)
    results = {m.tool_call_id: m.content for m in state["messages"] if isinstance(m, ToolMessage)}
    assert (results["A1"], refunds) == ("refunded 10 on A1", [("A1", 10)])
    assert results["B2"].endswith("Reason: Too late.")
    assert state["messages"][-1].content == "Done."


def test_in_one_task_an_accepted_call_runs_again_as_the_manual_warns(refund, refunds):
    builder = StateGraph(MessagesState).add_node("tools", ToolNode([human_in_the_loop(refund)]))
    graph = builder.add_edge(START, "tools").compile(checkpointer=InMemorySaver())
    config = THREAD | {"max_concurrency": 1}
    graph.invoke({"messages": [AIMessage("", tool_calls=CALLS)]}, config)
    for decision in DECISIONS.values():
        graph.invoke(Command(resume=decision), config)
    assert refunds == [("A1", 10)] * 2
