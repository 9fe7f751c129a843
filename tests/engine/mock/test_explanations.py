"""What the mock says of its own replies."""

import pytest

from courseapp.engine.mock.model import explain
from courseapp.engine.wire.transcript import Call, Message, ToolChoice
from tests.engine.mock.toolbox import CHAT, ask, converse, result, send, user


def sources(call):
    return {argument.name: argument.source for argument in call.arguments}


def test_it_gives_the_words_that_chose_the_tool_and_each_arguments_evidence():
    [call] = explain(ask("Please refund £5 on order 1042"), CHAT).calls
    assert (call.tool, call.spans) == ("refund_order", ((7, 13), (20, 25)))
    assert sources(call) == {
        "order_id": "You wrote “1042”, after “order”.",
        "amount": "You wrote “£5”, a sum of money.",
    }


def test_a_chained_value_is_traced_to_its_result():
    request = ask("Track order 1042")
    assert "needs the tracking number" in explain(request, CHAT).calls[0].reason
    message = send(request).message
    request.messages += [message, result(message.calls[0], {"tracking_number": "T1"})]
    assert sources(explain(request, CHAT).calls[0]) == {
        "tracking_number": "get_order returned it, as “tracking_number”."
    }


def test_a_pronoun_is_traced_to_the_earlier_call():
    request = ask("Check order 1044")
    converse(request)
    request.messages.append(user("Cancel it"))
    assert sources(explain(request, CHAT).calls[0]) == {
        "order_id": "“it” points back. The earlier call to get_order used it."
    }


def test_it_says_why_it_asked_or_declined():
    asked, declined = (explain(ask(text), CHAT) for text in ("Refund me", "Write a poem"))
    assert (asked.is_stuck, declined.is_stuck) == (True, True)
    assert "clearly a value for order_id" in asked.summary
    assert "No tool's name or description fits" in declined.summary


def test_a_forced_call_admits_its_stand_ins():
    why = explain(ask("Hello", tool_choice=ToolChoice(mode="required")), CHAT)
    assert "tool_choice requires" in why.summary
    assert "stand-in" in why.calls[0].arguments[0].source


def marked(why, spans):
    return [why.prompt[start:end] for start, end in spans]


def test_the_spans_give_the_tool_each_argument_and_the_words_left_over():
    why = explain(ask("  Refund twenty five pounds on order 1042 next week"), CHAT)
    [call] = why.proposals
    assert (why.calls, call.args, call.missing) == ((), {"order_id": "1042", "amount": 25}, ())
    assert marked(why, call.spans) == ["Refund", "order"]
    assert [marked(why, argument.spans) for argument in call.arguments] == [
        ["1042"],
        ["twenty five pounds"],
    ]
    assert marked(why, why.left_over) == ["next week"]


def test_words_of_an_earlier_turn_are_not_marked_in_this_one():
    request = ask("Please refund £5")
    converse(request)
    request.messages.append(user("Sorry, it is order 1043"))
    why = explain(request, CHAT)
    [call] = why.calls
    assert call.spans == ()
    assert [marked(why, argument.spans) for argument in call.arguments] == [["1043"], []]


@pytest.mark.parametrize(
    ("prompt", "tool", "args", "missing"),
    [
        ("Refund £5", "refund_order", {"amount": 5}, ("order_id",)),
        ("Change the address on order 1044", "get_order", {"order_id": "1044"}, ()),
        ("How much is the A7?", "get_stock", {"sku": "A7"}, ()),
        ("Write a poem", "get_stock", {}, ("sku",)),
    ],
)
def test_asking_or_declining_proposes_a_call_with_nothing_made_up(prompt, tool, args, missing):
    why = explain(ask(prompt), CHAT)
    assert why.is_stuck
    assert [(call.tool, call.args, call.missing) for call in why.proposals] == [
        (tool, args, missing)
    ]


@pytest.mark.parametrize("keeps_question", [False, True])
@pytest.mark.parametrize("prompt", ["Refund the postage on order 1042", "Refund me", "A poem!"])
def test_after_a_call_made_in_its_place_it_answers_from_the_result(prompt, keeps_question):
    request = ask(prompt)
    if keeps_question:
        converse(request)
    call = Call(id="call_1", name="refund_order", arguments='{"order_id": "1042", "amount": 4}')
    request.messages += [Message(role="assistant", parts=[call]), result(call, {"amount": 4})]
    assert converse(request) == ([], "For order 1042, the amount is 4.")
    request.messages.append(user("yes"))
    assert converse(request)[0] == []
