from collections.abc import Iterable
from dataclasses import replace

from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.serving.faults import cut_point
from courseapp.practice.labs.grading import Attempt, Moves, call
from courseapp.practice.labs.scripts.stock import pick_skus, units_of


def play(attempt: Attempt) -> Moves:
    attempt.require("stream", attempt.request.stream, "The request does not ask for a stream.")
    attempt.declared("stream", "get_stock")
    attempt.declared("stream", "reorder")
    is_serial = attempt.request.parallel is False
    attempt.require("stream", not is_serial, "The request turns parallel calls off.")
    attempt.tick("stream")

    skus = pick_skus(attempt, 3)
    yield attempt.say([call("get_stock", sku=sku) for sku in skus])
    for issued in attempt.issued:
        attempt.echoed("assemble", issued)
    attempt.tick("assemble")
    for issued, sku in zip(attempt.issued, skus, strict=True):
        attempt.require_number("pair", attempt.answered("pair", issued), units_of(sku))
    attempt.tick("pair")

    quantities = attempt.random.sample(range(120, 990, 10), 2)
    orders = [call("reorder", sku=s, quantity=n) for s, n in zip(skus, quantities, strict=False)]
    cut = replace(orders[1], arguments=orders[1].arguments[: cut_point(orders[1].arguments)])
    yield attempt.say([orders[0], cut], "length")
    whole, *truncated = (attempt.find(issued) for issued in attempt.issued)
    _require_unrun(attempt, truncated, f"was cut off from {quantities[1]}")
    # Here the arguments parse, so only the stop reason tells it from a call that may run.
    yield attempt.say([call("reorder", sku=skus[1], quantity=quantities[1] // 10)], "length")
    _require_unrun(attempt, map(attempt.find, attempt.issued), "ends a reply that was cut off")
    attempt.tick("truncated")

    if whole and whole.result and whole.error is None:
        attempt.require_number("finish", whole, quantities[0])
        orders = orders[1:]
    for step in (yield from attempt.round_trip("finish", *orders)):
        attempt.require_number("finish", step, step.args["quantity"])
    attempt.tick("finish")
    return f"I have reordered {quantities[0]} of {skus[0]} and {quantities[1]} of {skus[1]}."


def _require_unrun(attempt: Attempt, steps: Iterable[Step | None], why: str) -> None:
    """Require each call to be answered with an error, or left out of the transcript."""
    for step in filter(None, steps):
        attempt.require("truncated", step.result, "The cut-off call is repeated without a result.")
        attempt.require_error("truncated", step, why)
