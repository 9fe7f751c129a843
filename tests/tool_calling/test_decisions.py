from typing import Annotated

import pytest
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import InjectedToolCallId, StructuredTool, tool
from langgraph.types import Command

ORDER = {"order_id": "A1", "amount": 40}


def test_the_request_has_exactly_the_documented_shape(harness, refund, refunds):
    assert harness.pause(harness.decorate(refund), ORDER) == {
        "action_request": {"action": "refund", "args": ORDER},
        "config": {"allow_accept": True, "allow_edit": True, "allow_respond": True},
        "description": "Please review tool call: refund",
    }
    assert refunds == []


def test_the_reviewer_sees_the_arguments_that_would_run(harness, refund):
    request = harness.pause(harness.decorate(refund), {"order_id": "A1", "dry_run": True})
    assert request["action_request"]["args"] == {"order_id": "A1", "amount": 10}


def test_an_invalid_call_is_answered_without_troubling_the_reviewer(harness, refund):
    state = harness.start(harness.decorate(refund), {"amount": "lots"})
    assert "__interrupt__" not in state
    assert state["messages"][-1].status == "error"


@pytest.mark.parametrize(
    ("decision", "amount"),
    [
        ({"type": "accept"}, 40),
        ([{"type": "accept", "args": None}], 40),
        ({"type": "approve"}, 40),
        ({"decisions": [{"type": "approve"}]}, 40),
        ({"type": "edit", "edited_action": {"name": "refund", "args": ORDER | {"amount": 5}}}, 5),
        ({"type": "accept", "args": {"order_id": "A1", "amount": 999}}, 40),
        ({"type": "edit", "args": {"order_id": "A1", "amount": "5"}}, 5),
        ({"type": "edit", "args": {"order_id": "A1"}}, 10),
        ([{"type": "edit", "args": {"action": "refund", "args": ORDER | {"amount": 5}}}], 5),
    ],
)
def test_accepting_or_editing_runs_the_tool_once(harness, refund, refunds, decision, amount):
    result = harness.decide(refund, ORDER, decision)
    assert refunds == [("A1", amount)]
    assert (result.content, result.status) == (f"refunded {amount} on A1", "success")
    assert (result.tool_call_id, result.name) == ("call_1", "refund")


@pytest.mark.parametrize(
    ("args", "content"), [("Offer a voucher.", "Offer a voucher."), ({"a": 1}, '{"a": 1}')]
)
def test_a_response_stands_in_for_the_result(harness, refund, refunds, args, content):
    result = harness.decide(refund, ORDER, {"type": "response", "args": args})
    assert (result.content, result.status, refunds) == (content, "success", [])


@pytest.mark.parametrize(
    ("decision", "says"),
    [
        ({"type": "reject"}, "the reviewer rejected it."),
        ([{"type": "reject", "args": "Too late."}], "rejected it. Reason: Too late."),
        ({"type": "reject", "args": {"why": "très tard"}}, '{"why":"très tard"}'),
        ({"type": "reject", "message": "Too late."}, "rejected it. Reason: Too late."),
        ({"type": "ignore"}, "not understood"),
        ({"decisions": [{"type": "approve"}] * 2}, "not understood"),
        ({"type": "respond"}, "has no 'args' or 'message'"),
        ({"type": "edit", "edited_action": {"name": "cancel", "args": ORDER}}, "another tool"),
        ({"type": "edit", "edited_action": {"name": "refund", "args": {}}}, "Field required"),
        ({"type": ["accept"]}, "not understood"),
        ({"args": ORDER}, "not understood"),
        ("accept", "not understood"),
        (True, "not understood"),
        ([], "not understood"),
        ([{"type": "accept"}, {"type": "accept"}], "not understood"),
        ({"type": "response"}, "has no 'args'"),
        ({"type": "edit"}, "no object under 'args'"),
        ({"type": "edit", "args": "amount=5"}, "no object under 'args'"),
        ({"type": "edit", "args": {}}, "order_id: Field required"),
        ({"type": "edit", "args": ORDER | {"amount": "lots"}}, "amount: Input should be"),
        ({"type": "edit", "args": {"action": "cancel", "args": ORDER}}, "another tool, cancel"),
    ],
)
def test_anything_else_gives_an_error_result_and_runs_nothing(
    harness, refund, refunds, decision, says
):
    result = harness.decide(refund, ORDER, decision)
    assert says in result.content
    assert (result.status, result.tool_call_id, refunds) == ("error", "call_1", [])


def test_an_edit_may_set_a_parameter_named_action(harness):
    admin = StructuredTool(
        name="admin", description="Act.", args_schema={"type": "object"}, func=lambda **given: given
    )
    edit = {"type": "edit", "args": {"action": "stop", "args": {"now": 1}}}
    result = harness.decide(admin, {"action": "start", "args": {}}, edit)
    assert result.content == '{"action": "stop", "args": {"now": 1}}'


@pytest.mark.parametrize(
    ("decision", "content"),
    [
        ({"type": "accept"}, "refunded 40 on A1"),
        ({"type": "reject"}, "The call to refund did not run: the reviewer rejected it."),
    ],
)
def test_a_node_can_invoke_the_tool_with_plain_arguments(harness, refund, decision, content):
    reviewed = harness.decorate(refund)

    def plain(state):
        return {"messages": [AIMessage(reviewed.invoke(ORDER))]}

    async def awaiting(state):
        return {"messages": [AIMessage(await reviewed.ainvoke(ORDER))]}

    harness.pause(reviewed, ORDER, node=awaiting if harness.is_async else plain)
    assert harness.resume(decision).content == content


def test_outside_a_graph_the_error_says_what_is_needed(harness, refund, refunds):
    with pytest.raises(RuntimeError, match=r"LangGraph graph with a checkpointer.*custom handler"):
        harness.invoke(harness.decorate(refund), ORDER)
    assert refunds == []


def test_the_middlewares_response_stands_in_for_the_result(harness, refund, refunds):
    result = harness.decide(refund, ORDER, {"type": "respond", "message": "Offer a voucher."})
    assert (result.content, result.status, refunds) == ("Offer a voucher.", "success", [])


NOTICE = (
    "Note: a reviewer edited this call, and it ran with these arguments instead of yours: "
    '{"order_id":"B2","amount":10}'
)


def after_edit(harness, target, args=None):
    harness.pause(harness.decorate(target), ORDER)
    return harness.resume({"type": "edit", "args": args or {"order_id": "B2"}})


def test_a_reported_edit_opens_the_result_with_the_arguments_that_ran(harness, refund):
    assert after_edit(harness, refund).content == f"{NOTICE}\nrefunded 10 on B2"


def test_an_edit_that_changes_nothing_is_not_reported(harness, refund):
    assert after_edit(harness, refund, ORDER | {"amount": "40"}).content == "refunded 40 on A1"


def test_a_reported_edit_keeps_content_blocks_and_the_artifact(harness):
    @tool(response_format="content_and_artifact")
    def refund(order_id: str, amount: int = 10):
        """Refund an order."""
        return [{"type": "text", "text": "done"}], "receipt"

    result = after_edit(harness, refund)
    assert ([block["text"] for block in result.content], result.artifact) == (
        [NOTICE, "done"],
        "receipt",
    )


def test_an_edit_is_reported_inside_a_command_and_without_injected_arguments(harness):
    def refund(order_id: str, call_id: Annotated[str, InjectedToolCallId], amount: int = 10):
        """Refund an order."""
        return Command(update={"messages": [ToolMessage("done", tool_call_id=call_id)]})

    assert after_edit(harness, refund).content == f"{NOTICE}\ndone"


def test_a_program_that_parses_results_can_turn_the_report_off(harness, refund):
    harness.pause(harness.decorate(report_edits=False)(refund), ORDER)
    assert (
        harness.resume({"type": "edit", "args": {"order_id": "B2"}}).content == "refunded 10 on B2"
    )
