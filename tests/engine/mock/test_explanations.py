"""What the mock says of its own replies."""

from courseapp.engine.mock.model import explain
from courseapp.engine.wire.transcript import ToolChoice
from tests.engine.mock.toolbox import CHAT, ask, converse, result, send, user


def sources(call):
    return {each.name: each.source for each in call.arguments}


def test_it_gives_the_words_that_chose_the_tool_and_each_arguments_evidence():
    [call] = explain(ask("Please refund £5 on order 1042"), CHAT).calls
    assert (call.tool, call.words) == ("refund_order", ("refund", "order"))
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
    asked, declined = (explain(ask(each), CHAT) for each in ("Refund me", "Write a poem"))
    assert (asked.is_stuck, declined.is_stuck) == (True, True)
    assert "clearly a value for order_id" in asked.summary
    assert "No tool's name or description fits" in declined.summary


def test_a_forced_call_admits_its_stand_ins():
    why = explain(ask("Hello", tool_choice=ToolChoice(mode="required")), CHAT)
    assert "tool_choice requires" in why.summary
    assert "stand-in" in why.calls[0].arguments[0].source
