import json

import pytest

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import shop
from courseapp.engine.runtime.state import MoveError
from tests.engine.runtime.driving import ask, calling, of, restarted, results


def decide(loop, decision, detail=""):
    loop = restarted(loop)
    loop.decide(next(iter(loop.state.reviews)), decision, detail)
    return loop


def refunded(loop, order_id="1043"):
    return shop.orders_after(loop.events)[order_id].refunded


def test_a_guarded_call_pauses_with_langgraphs_interrupt():
    loop = ask("Refund 18 on order 1043.")
    [asked] = loop.state.reviews.values()
    request = {"action": "refund_order", "args": {"order_id": "1043", "amount": 18}}
    assert json.loads(asked.returned)["action_request"] == request
    assert (asked.helper, refunded(loop)) == ("human_in_the_loop", 0)


@pytest.mark.parametrize("review", ["always", "large"])
@pytest.mark.parametrize(
    ("decision", "detail", "paid", "said", "is_error"),
    [
        ("accept", "", 64, '"amount": 64', False),
        ("edit", '{"order_id": "1042", "amount": 9.5}', 9.5, '"amount": 9.5', False),
        ("response", "Offer a voucher.", 0, "Offer a voucher.", False),
        ("reject", "Too late.", 0, "Reason: Too late.", True),
        ("reject", "", 0, "the reviewer rejected it", True),
    ],
)
def test_each_decision_resumes_from_stored_events(review, decision, detail, paid, said, is_error):
    loop = decide(ask("Refund 64 on order 1042.", review=review), decision, detail)
    [result] = of(ev.ResultAdded, loop.events)
    assert said in result.text
    assert (refunded(loop, "1042"), result.is_error) == (paid, is_error)


@pytest.mark.parametrize(
    ("detail", "problem"),
    [
        ('{"order_id": "2001"}', "authorize gate"),
        ('{"order_id": 1043}', "validate gate"),
        ('{"order_id":\n}', "line 2, column 1"),
        ("[]", "one JSON object"),
    ],
)
def test_a_bad_edit_leaves_the_review_pending(detail, problem):
    loop = ask("Refund 18 on order 1043.")
    with pytest.raises(MoveError, match=problem):
        loop.decide(next(iter(loop.state.reviews)), "edit", detail)
    assert loop.state.phase == "review"


def test_the_async_decorator_guards_cancelling():
    loop = decide(ask("Cancel order 1044."), "accept")
    assert of(ev.Executed, loop.events)[0].helper == "human_in_the_loop_async"
    assert shop.orders_after(loop.events)["1044"].status == "cancelled"


def test_the_custom_handler_asks_about_large_and_unstated_amounts_only():
    assert refunded(ask("Refund 18 on order 1043.", review="large")) == 18
    assert ask("Refund order 1043.", review="large").state.phase == "review"


def test_siblings_of_a_paused_call_run_once_and_each_guarded_call_is_reviewed():
    provider = calling(
        ("refund_order", '{"order_id":"1042"}'),
        ("get_stock", '{"sku":"A7"}'),
        ("cancel_order", '{"order_id":"1044"}'),
    )
    loop = ask("Go", provider=provider)
    assert list(loop.state.reviews) == ["c0", "c2"]
    loop = decide(decide(loop, "accept"), "accept")
    assert [event.call_id for event in of(ev.Executed, loop.events)] == ["c1", "c0", "c2"]
    with pytest.raises(MoveError, match="already been decided"):
        loop.decide("c0", "accept")


def test_a_second_refund_is_refused():
    loop = decide(ask("Refund 18 on order 1043."), "accept")
    loop.run()
    loop.say("Refund 5 on order 1043.")
    loop.run()
    loop = decide(loop, "accept")
    assert "already been refunded" in results(loop)[-1]
    assert refunded(loop) == 18


@pytest.mark.parametrize(
    ("left", "decision", "paid"),
    [
        ('{"order_id": "1043", "amount": 5}', "edit", 5),
        ('{"amount":18,"order_id":"1043"}', "accept", 18),
    ],
)
def test_accepting_runs_the_arguments_as_the_reviewer_left_them(left, decision, paid):
    loop = decide(ask("Refund 18 on order 1043."), "accept", left)
    assert (of(ev.ReviewDecided, loop.events)[0].decision, refunded(loop)) == (decision, paid)


@pytest.mark.parametrize("review", ["always", "large"])
@pytest.mark.parametrize(("amount", "result"), [(5, '{"status"'), (500, "Error: order 1043")])
def test_the_model_is_told_of_an_edit_whether_or_not_the_tool_succeeds(review, amount, result):
    edit = f'{{"order_id":"1043","amount":{amount}}}'
    [text] = results(decide(ask("Refund 64 on order 1042.", review=review), "edit", edit))
    notice, rest = text.split("\n")
    assert (json.loads(notice.rpartition(": ")[2]), rest.startswith(result)) == (
        json.loads(edit),
        True,
    )
