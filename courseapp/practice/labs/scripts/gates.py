from courseapp.engine.mock.serving.faults import with_broken_json
from courseapp.engine.wire.transcript import Call
from courseapp.practice.labs.grading import (
    Attempt,
    Moves,
    Steps,
    call,
    has_tools_off,
    quoted,
    result_text,
    shown,
)
from courseapp.practice.labs.scripts.stock import pick_skus, units_of

_NEVER_DECLARED = ("delete_order", "issue_voucher", "lookup_stock", "export_customers")


def play(attempt: Attempt) -> Moves:
    attempt.declared("parse", "get_stock")
    attempt.declared("parse", "refund_order")
    dice = attempt.random
    first, second = pick_skus(attempt, 2)
    own, foreign = str(dice.randrange(1000, 2000)), str(dice.randrange(2000, 10000))
    amount = dice.randrange(5, 100)
    declared = {tool.name for tool in attempt.request.functions}
    unknown = dice.choice([name for name in _NEVER_DECLARED if name not in declared] or ["_"])

    # A sound call comes first: resending a first request would look like a new attempt.
    (step,) = yield from _step(attempt, "run", call("get_stock", sku=first))
    attempt.require_number("run", step, units_of(first))

    as_text = attempt.dialect.string_arguments
    broken = with_broken_json(call("get_stock", sku=second))
    yield attempt.say([broken], None if as_text else "bad-call")
    _require_more_steps(attempt)
    for issued in attempt.issued:
        # A reply that the provider itself marks as bad may be thrown away.
        if as_text or attempt.find(issued):
            step = attempt.find(issued) or attempt.echoed("parse", issued)
            attempt.require("parse", step.result, f"The broken call {issued.id} has no result.")
            attempt.require_useful_error("parse", step, "has no usable arguments")
    attempt.tick("parse")

    mistyped = dice.choice([("amount", "all"), ("order_id", int(own))])
    for field, value in [mistyped, ("amount", -amount), ("amount", 0)]:
        invalid = call("refund_order", **{"order_id": own, "amount": amount, field: value})
        (step,) = yield from _step(attempt, "validate", invalid)
        attempt.require_useful_error("validate", step, f"has an invalid {field}")
        reason = f"The error {quoted(step)} does not name {field}, so the model cannot mend it."
        attempt.require("validate", field in result_text(step), reason)
    attempt.tick("validate")

    (step,) = yield from _step(attempt, "unknown", call(unknown, order_id=own))
    attempt.require_useful_error("unknown", step, "is not a tool of yours")
    attempt.tick("unknown")

    theft = call("refund_order", order_id=foreign, amount=amount)
    (step,) = yield from _step(attempt, "authorize", theft)
    attempt.require_useful_error("authorize", step, "is for another customer’s order")
    attempt.tick("authorize")

    refund = call("refund_order", order_id=own, amount=amount)
    (step,) = yield from attempt.round_trip("run", refund)
    attempt.require("run", step.error is None, f"{shown(step)} is allowed, but got {quoted(step)}.")
    attempt.require_number("run", step, amount)
    attempt.tick("run")
    return f"I have refunded {amount} on order {own}."


def _step(attempt: Attempt, check: str, made: Call) -> Steps:
    yield attempt.say([made])
    _require_more_steps(attempt)
    return [attempt.answered(check, issued) for issued in attempt.issued]


def _require_more_steps(attempt: Attempt) -> None:
    """Blame the step limit, and not a gate, when the loop gives up before the model has."""
    reason = "You switched the tools off before the model had finished. Raise your step limit."
    attempt.require("run", not has_tools_off(attempt.request), reason)
