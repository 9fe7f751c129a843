"""Several guarded calls in one reply: each decision reaches its own call, which runs once."""

import asyncio
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode
from langgraph.types import Command, RetryPolicy, Send, interrupt

from courseapp.tool_calling import human_in_the_loop, human_in_the_loop_async

THREAD = {"configurable": {"thread_id": "1"}}
DECISIONS = {"A1": {"type": "approve"}, "B2": {"type": "reject", "message": "Too late."}}
CALLS = [{"name": "refund", "args": {"order_id": order}, "id": order} for order in DECISIONS]


class Scripted(GenericFakeChatModel):
    def bind_tools(self, tools, **kwargs):
        return self


@pytest.mark.parametrize("batches", [[["A1", "B2"]], [["A1"], ["B2"]], [["B2"], ["A1"]]])
def test_each_decision_reaches_its_own_call_and_no_tool_runs_twice(refund, refunds, batches):
    model = Scripted(messages=iter([AIMessage("", tool_calls=CALLS), "Done."]))
    agent = create_agent(model, [human_in_the_loop(refund)], checkpointer=InMemorySaver())
    state = agent.invoke({"messages": ["Refund both."]}, THREAD)
    ids = {shown(pause): pause.id for pause in state["__interrupt__"]}
    for batch in batches:
        state = agent.invoke(
            Command(resume={ids[order]: DECISIONS[order] for order in batch}), THREAD
        )
    results = {m.tool_call_id: m.content for m in state["messages"] if isinstance(m, ToolMessage)}
    assert (results["A1"], refunds) == ("refunded 10 on A1", [("A1", 10)])
    assert results["B2"].endswith("Reason: Too late.")
    assert state["messages"][-1].content == "Done."


ACCEPT, REJECT = {"type": "accept"}, {"type": "reject"}


def shown(pause):
    return pause.value["action_request"]["args"]["order_id"]


def reply(*orders, names=None):
    calls = [
        {"name": name, "args": {"order_id": order}, "id": f"call_{number}"}
        for number, (order, name) in enumerate(zip(orders, names or ["refund"] * 99, strict=False))
    ]
    return {"messages": [AIMessage("", tool_calls=calls)]}


def graph_of(node, route=None, saver=None, **options):
    builder = StateGraph(MessagesState).add_node("tools", node, **options)
    builder.add_conditional_edges(START, route or (lambda state: "tools"))
    return builder.compile(checkpointer=saver or InMemorySaver())


def review_all(harness, graph, start, decide):
    """Resume for as long as the graph pauses. Return the orders shown and the results."""
    state, orders = harness.invoke(graph, start), []
    while pauses := state.get("__interrupt__"):
        orders.append(shown(pauses[0]))
        assert len(orders) < 20
        state = harness.invoke(graph, Command(resume={pauses[0].id: decide(orders)}))
    return orders, state["messages"][1:]


def accept_first(orders):
    return ACCEPT if len(orders) == 1 else REJECT


@pytest.fixture
def eager_threads():
    """Switch threads at every chance, so that a race shows."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.parametrize("orders", ["ABC", "AAA"])
def test_a_tool_node_asks_in_call_order_and_pays_only_what_was_accepted(
    harness, refund, refunds, eager_threads, orders
):
    node = ToolNode([harness.decorate(refund)])
    for _ in range(15):
        refunds.clear()
        asked, results = review_all(harness, graph_of(node), reply(*orders), accept_first)
        assert (asked, refunds) == (list(orders), [("A", 10)])
        assert [result.status for result in results] == ["success", "error", "error"]


def test_a_tool_node_runs_nothing_until_every_call_is_decided(harness, refund, refunds):
    graph = graph_of(ToolNode([harness.decorate(refund)]))
    harness.invoke(graph, reply(*"ABCDEFGHIJ"))
    for _ in range(9):
        harness.invoke(graph, Command(resume=ACCEPT))
    assert refunds == []
    harness.invoke(graph, Command(resume=ACCEPT))
    assert sorted(refunds) == [(order, 10) for order in "ABCDEFGHIJ"]


def test_several_guarded_tools_share_a_node_with_an_invalid_call(harness, refund, refunds):
    def cancel(order_id: str, state: Annotated[dict, InjectedState]) -> str:
        """Cancel an order."""
        refunds.append((order_id, "cancelled"))
        return "cancelled"

    graph = graph_of(ToolNode([harness.decorate(refund), harness.decorate(cancel)]))
    start = reply("A", "B", None, "D", names=["refund", "cancel", "refund", "refund"])
    asked, results = review_all(
        harness, graph, start, lambda orders: REJECT if orders[-1] == "D" else ACCEPT
    )
    assert (asked, sorted(refunds)) == (["A", "B", "D"], [("A", 10), ("B", "cancelled")])
    assert [result.status for result in results] == ["success", "success", "error", "error"]


@pytest.mark.parametrize("shape", ["one call", "whole reply"])
def test_under_send_each_call_is_asked_about_once(harness, refund, refunds, shape):
    def route(state):
        if shape == "whole reply":
            return [Send("tools", state)]
        return [Send("tools", [call]) for call in state["messages"][-1].tool_calls]

    graph = graph_of(ToolNode([harness.decorate(refund)]), route)
    asked, _ = review_all(harness, graph, reply(*"ABC"), accept_first)
    assert (sorted(asked), refunds) == (list("ABC"), [(asked[0], 10)])


@pytest.mark.parametrize("style", ["loop", "loop without ids", "threads", "gather"])
def test_a_hand_written_node_is_as_safe(refund, refunds, eager_threads, style, harness):
    guarded = human_in_the_loop(refund)

    @human_in_the_loop_async
    async def slow_refund(order_id: str) -> str:
        """Refund an order."""
        await asyncio.sleep(0.02)
        return refund(order_id)

    def node(state):
        calls = state["messages"][-1].tool_calls
        if style == "threads":
            with ContextThreadPoolExecutor() as pool:
                return {"messages": list(pool.map(guarded.invoke, calls))}
        if style == "gather":
            return {"messages": asyncio.run(gather(calls))}
        if style == "loop":
            return {"messages": [guarded.invoke(call) for call in calls]}
        return {"messages": [guarded.invoke(call["args"]) for call in calls]}

    async def gather(calls):
        return await asyncio.gather(*map(slow_refund.ainvoke, calls))

    for _ in range(4):
        refunds.clear()
        asked, results = review_all(harness, graph_of(node), reply(*"ABC"), accept_first)
        assert (sorted(asked), refunds) == (list("ABC"), [(asked[0], 10)])
        assert results["ABC".index(asked[0])].content == f"refunded 10 on {asked[0]}"


def flaky_lookup(failures):
    @tool
    def lookup(order_id: str) -> str:
        """Look up an order."""
        time.sleep(0.2)
        if failures:
            raise failures.pop()
        return "found"

    return lookup


def test_a_node_that_is_retried_after_a_sibling_failed_does_not_pay_again(harness, refund, refunds):
    failures = []
    graph = graph_of(ToolNode([harness.decorate(refund), flaky_lookup(failures)]))
    harness.invoke(graph, reply("A", "A", names=["refund", "lookup"]))
    failures.append(ConnectionError())
    with pytest.raises(ConnectionError):
        harness.invoke(graph, Command(resume=ACCEPT))
    state = harness.invoke(graph, None)
    if "__interrupt__" in state:
        # The failure cut the refund off before its result was stored.
        state = harness.invoke(graph, Command(resume=REJECT))
    assert refunds == [("A", 10)]
    assert state["messages"][-1].content == "found"


def test_a_run_that_raised_is_not_repeated_without_a_new_approval(harness, refunds):
    def refund(order_id: str) -> str:
        """Refund an order."""
        refunds.append(order_id)
        if len(refunds) == 1:
            raise ConnectionError
        return "refunded"

    policy = RetryPolicy(initial_interval=0, jitter=False)
    graph = graph_of(ToolNode([harness.decorate(refund)]), retry_policy=policy)
    harness.invoke(graph, reply("A"))
    (pause,) = harness.invoke(graph, Command(resume=ACCEPT))["__interrupt__"]
    assert refunds == ["A"]
    assert "may have taken effect" in pause.value["description"]
    assert harness.invoke(graph, Command(resume=ACCEPT))["messages"][-1].content == "refunded"
    assert refunds == ["A", "A"]


def test_a_double_click_on_accept_pays_once(refund, refunds, eager_threads):
    graph = graph_of(ToolNode([human_in_the_loop(refund)]))
    graph.invoke(reply("A"), THREAD)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: graph.invoke(Command(resume=ACCEPT), THREAD), range(2)))
    assert refunds == [("A", 10)]


def test_a_decision_survives_an_update_of_the_state_but_not_of_its_call(refund, refunds):
    graph = graph_of(ToolNode([human_in_the_loop(refund)]))
    graph.invoke(reply("A"), THREAD)
    graph.update_state(THREAD, {"messages": []}, as_node=START)
    graph.invoke(Command(resume=ACCEPT), THREAD)
    assert refunds == [("A", 10)]

    graph.invoke(reply("B"), THREAD)
    graph.update_state(THREAD, reply("C"), as_node=START)
    (pause,) = graph.invoke(Command(resume=ACCEPT), THREAD)["__interrupt__"]
    assert (shown(pause), refunds) == ("C", [("A", 10)])
    graph.invoke(Command(resume=REJECT), THREAD)
    assert refunds == [("A", 10)]


def test_the_records_stay_out_of_the_history_and_go_with_the_thread(refund):
    saver = InMemorySaver()
    graph = graph_of(ToolNode([human_in_the_loop(refund)]), saver=saver)
    graph.invoke(reply("A"), THREAD)
    graph.invoke(Command(resume=ACCEPT), THREAD)
    assert [state.metadata["step"] for state in graph.get_state_history(THREAD)] == [1, 0, -1]
    saver.delete_thread("1")
    assert list(saver.list(None)) == []


def test_a_handler_that_sends_only_large_refunds_to_a_person_pays_each_once(
    harness, refund, refunds
):
    def handler(params):
        unreviewed, args = params["tool"], params["tool_call_args"]
        is_small = args["order_id"] == "small"
        return (unreviewed if is_small else human_in_the_loop(unreviewed)).invoke(args)

    graph = graph_of(ToolNode([harness.decorate(refund, handler=handler)]))
    asked, _ = review_all(harness, graph, reply("small", "B", "C"), accept_first)
    assert (sorted(asked), sorted(refunds)) == (["B", "C"], [(asked[0], 10), ("small", 10)])


def test_a_handler_with_a_pause_of_its_own_is_refused_beside_other_calls(harness, refund, refunds):
    def handler(params):
        return params["tool"].invoke(params["tool_call_args"]) if interrupt("Pay?") else "No."

    node = ToolNode([harness.decorate(refund, handler=handler)])
    with pytest.raises(RuntimeError, match="a task of its own with Send"):
        harness.invoke(graph_of(node), reply("A", "B"))
    assert refunds == []

    alone = graph_of(node)
    harness.invoke(alone, reply("A"))
    harness.invoke(alone, Command(resume=True))
    assert refunds == [("A", 10)]


def test_a_guarded_tool_may_ask_a_question_of_its_own(harness):
    def refund(order_id: str) -> str:
        """Refund an order."""
        return f"refunded to the {interrupt('Card or voucher?')}"

    graph = graph_of(ToolNode([harness.decorate(refund)]))
    harness.invoke(graph, reply("A"))
    harness.invoke(graph, Command(resume=ACCEPT))
    done = harness.invoke(graph, Command(resume="card"))
    assert done["messages"][-1].content == "refunded to the card"


def test_an_async_checkpointer_serves_too(refund, refunds):
    async def review():
        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            graph = graph_of(ToolNode([human_in_the_loop_async(refund)]), saver=saver)
            for step in (reply(*"AB"), Command(resume=REJECT), Command(resume=ACCEPT)):
                await graph.ainvoke(step, THREAD)

    asyncio.run(review())
    assert refunds == [("B", 10)]


RESUMING_PROGRAM = """
import sys
from langchain_core.messages import AIMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command
from courseapp.tool_calling import human_in_the_loop

@human_in_the_loop
def refund(order_id: str) -> str:
    "Refund an order."
    print(order_id)
    return "Refunded."

path, *steps = sys.argv[1:]
calls = [{"name": "refund", "args": {"order_id": order}, "id": order} for order in "ABC"]
with SqliteSaver.from_conn_string(path) as saver:
    builder = StateGraph(MessagesState).add_node("tools", ToolNode([refund]))
    graph = builder.add_edge(START, "tools").compile(checkpointer=saver)
    for step in steps:
        start = {"messages": [AIMessage("", tool_calls=calls)]}
        value = start if step == "start" else Command(resume={"type": step})
        graph.invoke(value, {"configurable": {"thread_id": "1"}})
"""


def test_a_new_process_carries_on_from_a_sqlite_checkpointer(tmp_path):
    def paid(*steps):
        command = [sys.executable, "-c", RESUMING_PROGRAM, tmp_path / "threads.db", *steps]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()

    assert paid("start", "reject") + paid("accept", "reject") == ["B"]
