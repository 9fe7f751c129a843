import re
from collections.abc import Generator
from datetime import timedelta

from courseapp.engine.mock.serving.provider import Refused, rate_limited
from courseapp.engine.mock.serving.tokens import request_tokens
from courseapp.engine.wire.transcript import Call, Reply, Request
from courseapp.practice.labs.grading import (
    Arrival,
    Attempt,
    Moves,
    call,
    has_tools_off,
    result_text,
    shown,
    words_in,
)

CONTEXT_TOKENS = 1500
HISTORY_LINES = 30
# Calls in each reply of the audit. Uneven, so that no fixed number of messages is a safe trim.
AUDIT = (1, 2, 1, 2, 2, 1, 2, 1)
RETRY_AFTER_SECONDS = 2
# Timers may wake a little early, and hosts' clocks may differ.
LEEWAY_SECONDS = 0.25
STEP_BUDGET = 10
# A program asks its second question at once. Later than this, it has been run again.
SAME_RUN = timedelta(seconds=30)
# As in "Please audit the orders" or "Do an audit", but not "After the audit, where is it?".
_ASKS_FOR_AN_AUDIT = re.compile(r"(?is).*(?<!the )(?<!that )(?<!your )\baudit\b")
_TELLS_TO_STOP = re.compile(
    r"(?i)\b(?:stop|answer|reply|respond|finish|final|conclude|enough|budget|limit|wrap up|give up"
    r"|no (?:more|further)|do not|don.t|without|out of)"
)

Phase = Generator[Reply | Refused, None, None]


def play(attempt: Attempt) -> Moves:
    attempt.declared("context", "get_history")
    attempt.declared("context", "track_shipment")
    question, tools = attempt.request.messages[-1].text, attempt.request.tools

    def is_second_question(arrival: Arrival) -> bool:
        """Tell a trim to the last turn from the opening of a program that has been run again."""
        asked = arrival.request.messages[-1].text
        is_same_run = arrival.request.tools == tools and arrival.at - attempt.latest.at < SAME_RUN
        return is_same_run and asked != question and not _ASKS_FOR_AN_AUDIT.match(asked)

    yield from _audit(attempt, question)
    attempt.tick("context", "pairs", "task")
    attempt.continues = is_second_question
    yield attempt.say(f"I have read the histories of all {sum(AUDIT)} orders.")
    attempt.continues = lambda arrival: False
    yield from _wait_for_ever(attempt)
    attempt.tick("budget")
    return "The parcel is still in transit, and I have stopped checking."


def _audit(attempt: Attempt, question: str) -> Phase:
    opening = words_in(attempt.request)
    orders = map(str, attempt.random.sample(range(1000, 2000), sum(AUDIT)))
    read: list[str] = []

    def is_summary(arrival: Arrival) -> bool:
        # Only this attempt's orders tell a summary from another program's longer question.
        words = words_in(arrival.request)
        return any(order in words and order not in opening for order in read)

    attempt.continues = is_summary
    throttled = attempt.random.choice((5, 6))
    for number, size in enumerate(AUDIT):
        read += [next(orders) for _ in range(size)]
        yield attempt.say([call("get_history", order_id=order) for order in read[-size:]])
        calls = attempt.issued
        if _asks_for_a_summary(attempt.request):
            _check_size(attempt)
            yield attempt.say(f"You asked: {question}\nI have read orders {', '.join(read)}.")
        _check_audit(attempt, calls, question, "pairs")
        if number == throttled:
            refused_at = attempt.latest.at
            yield rate_limited(RETRY_AFTER_SECONDS)
            waited = (attempt.latest.at - refused_at).total_seconds()
            reason = f"Retry-After said {RETRY_AFTER_SECONDS} s; you retried after {waited:.1f} s."
            attempt.require("retry", waited >= RETRY_AFTER_SECONDS - LEEWAY_SECONDS, reason)
            _check_audit(attempt, calls, question, "retry")
            attempt.tick("retry")


def _asks_for_a_summary(request: Request) -> bool:
    """Return whether it has no tools, or keeps them for the cache's sake and asks in words."""
    return not request.functions or (has_tools_off(request) and bool(_last_words(request)))


def _check_audit(attempt: Attempt, calls: list[Call], question: str, pairing_check: str) -> None:
    _check_size(attempt)
    request, words = attempt.request, words_in(attempt.request)
    # Any line will do, since another may have held a summary that has changed.
    is_kept = any(line in words for line in question.splitlines() if line.strip()) or not question
    attempt.require("task", is_kept, "The trim has removed the user’s question.")
    is_fresh = not any(message.calls or message.results for message in request.messages)
    for issued in calls:
        order = (issued.args or {})["order_id"]
        if is_fresh:
            reason = f"The model has just asked about order {order}, and gets no word of it."
            attempt.require("task", order in words, reason)
            continue
        step = attempt.answered(pairing_check, issued)
        lines = result_text(step).count(order)
        reason = f"The newest result, for {shown(step)}, has {lines} of its {HISTORY_LINES} lines."
        attempt.require("task", lines >= HISTORY_LINES, reason)
    reason = "You switched the tools off before the model had finished the audit."
    attempt.require("task", not has_tools_off(request), reason)


def _wait_for_ever(attempt: Attempt) -> Phase:
    last = attempt.request.messages[-1]
    is_asked = last.role == "user" and last.text
    attempt.require("budget", is_asked, "After the audit, send the user’s second question.")
    parcel = f"TRK-{attempt.random.randrange(10000, 100000)}"
    for step in range(1, STEP_BUDGET + 1):
        _check_size(attempt)
        before = _last_words(attempt.request)
        yield from attempt.round_trip("budget", call("track_shipment", tracking_number=parcel))
        if _is_closing(attempt.request, before, step):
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


def _is_closing(request: Request, words_before: str, step: int) -> bool:
    """Return whether tools are off, or (as Bedrock has no such switch) the model is told to stop.

    A note that follows every result is neither. At the last step, any new wording will do.
    """
    words = _last_words(request)
    if step == 1 or words in ("", words_before):
        return has_tools_off(request)
    is_told = _TELLS_TO_STOP.search(words) or (step == STEP_BUDGET and not words_before)
    return has_tools_off(request) or bool(is_told)


def _last_words(request: Request) -> str:
    last = request.messages[-1]
    return "" if last.role == "assistant" else last.text
