from courseapp.engine.schemas import argument_problems
from courseapp.practice.labs.grading import Attempt, Moves, call, words_in
from courseapp.practice.labs.scripts.stock import pick_skus, units_of


def play(attempt: Attempt) -> Moves:
    (sku,) = pick_skus(attempt, 1)
    schema = attempt.dialect.json_schema(attempt.declared("declare", "get_stock"))
    accepted = [not argument_problems(schema, args) for args in ({"sku": sku}, {"sku": 7}, {})]
    reason = "The schema of get_stock should require one string, named sku."
    attempt.require("declare", accepted == [True, False, False], reason)
    attempt.tick("declare")
    question = attempt.request.messages[-1].text

    yield attempt.say([call("get_stock", sku=sku)])
    is_whole = question in words_in(attempt.request)
    attempt.require("history", is_whole, "The second request has lost the user’s question.")
    attempt.echoed("history", attempt.issued[0])
    attempt.tick("history")
    step = attempt.answered("id", attempt.issued[0])
    attempt.tick("id")
    attempt.require_number("result", step, units_of(sku))
    attempt.tick("result")
    return f"{sku} has {units_of(sku)} units in stock."
