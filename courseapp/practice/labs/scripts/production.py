from collections.abc import Generator

from courseapp.engine.mock.serving.provider import Refused, rate_limited
from courseapp.engine.mock.serving.tokens import request_tokens
from courseapp.engine.wire.transcript import Reply
from courseapp.practice.labs.grading import Attempt, Moves, call, result_text, shown

CONTEXT_TOKENS = 1500
HISTORY_LINES = 30
# Calls in each reply of the audit. Uneven, so that no fixed number of messages is a safe trim.
AUDIT = (1, 2, 1, 2, 2, 1, 2, 1)
RETRY_AFTER_SECONDS = 2
# Timers may wake a little early, and hosts' clocks may differ.
LEEWAY_SECONDS = 0.25
STEP_BUDGET = 10

Phase = Generator[Reply | Refused, None, None]


def play(attempt: Attempt) -> Moves:
    attempt.declared("context", "get_history")
    attempt.declared("context", "track_shipment")
    yield from _audit(attempt)
    attempt.tick("context", "pairs", "task")
    yield attempt.say(f"I have read the histories of all {sum(AUDIT)} orders.")
    yield from _wait_for_ever(attempt)
    attempt.tick("budget")
    return "The parcel is still in transit, and I have stopped checking."


def _audit(attempt: Attempt) -> Phase:
    question = attempt.request.messages[-1].text
    orders = iter(attempt.random.sample(range(1000, 2000), sum(AUDIT)))
    throttled = attempt.random.choice((5, 6))
    for number, size in enumerate(AUDIT):
        yield attempt.say([call("get_history", order_id=str(next(orders))) for _ in range(size)])
        _check_audit(attempt, question, "pairs")
        if number == throttled:
            refused_at = attempt.latest.at
            yield rate_limited(RETRY_AFTER_SECONDS)
            waited = (attempt.latest.at - refused_at).total_seconds()
            reason = f"Retry-After said {RETRY_AFTER_SECONDS} s; you retried after {waited:.1f} s."
            attempt.require("retry", waited >= RETRY_AFTER_SECONDS - LEEWAY_SECONDS, reason)
            _check_audit(attempt, question, "retry")
            attempt.tick("retry")


def _check_audit(attempt: Attempt, question: str, pairing_check: str) -> None:
    _check_size(attempt)
    is_kept = any(message.text == question for message in attempt.request.messages)
    attempt.require("task", is_kept, "The trim has removed the user’s question.")
    for issued in attempt.issued:
        step = attempt.answered(pairing_check, issued)
        lines = result_text(step).count(step.args["order_id"])
        reason = f"The newest result, for {shown(step)}, has {lines} of its {HISTORY_LINES} lines."
        attempt.require("task", lines >= HISTORY_LINES, reason)
    reason = "You stopped the model before it had finished the audit."
    attempt.require("task", not _is_closing(attempt), reason)


def _wait_for_ever(attempt: Attempt) -> Phase:
    last = attempt.request.messages[-1]
    is_asked = last.role == "user" and last.text
    attempt.require("budget", is_asked, "After the audit, send the user’s second question.")
    parcel = f"TRK-{attempt.random.randrange(10000, 100000)}"
    for step in range(1, STEP_BUDGET + 1):
        _check_size(attempt)
        yield from attempt.round_trip("budget", call("track_shipment", tracking_number=parcel))
        if _is_closing(attempt):
            reason = "You stopped the model after one call, before it could be said to loop."
            attempt.require("budget", step > 1, reason)
            _check_size(attempt)
            return
    reason = f"The model has made {STEP_BUDGET} calls in this turn, and you invite another."
    attempt.require("budget", False, reason)


def _check_size(attempt: Attempt) -> None:
    size = request_tokens(attempt.request)
    reason = f"The request is {size:,} tokens long, and the limit is {CONTEXT_TOKENS:,}."
    attempt.require("context", size <= CONTEXT_TOKENS, reason)


def _is_closing(attempt: Attempt) -> bool:
    """Tools are switched off, or (as Bedrock has no such switch) the model is told in words."""
    choice, last = attempt.request.tool_choice, attempt.request.messages[-1]
    is_told = last.role != "assistant" and bool(last.text)
    return is_told or (choice is not None and choice.mode == "none")
