"""Whatever a lesson teaches passes its lab, and a shortcut round the lesson does not."""

import json
from contextlib import suppress
from itertools import count

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Message, Text, ToolChoice
from courseapp.practice.labs.models import LabEndpoint
from courseapp.practice.labs.scripts import production
from tests.engine.mock.toolbox import CHAT, S, tool, user
from tests.practice.labs import programs
from tests.practice.labs.programs import PROGRAMS, Program, RefusedError

every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


@pytest.fixture
def attempt(learner, monkeypatch):
    """Runs a program against a lab, and gives `passed`, `running` or the check that failed."""
    monkeypatch.setattr(production, "RETRY_AFTER_SECONDS", 0)
    monkeypatch.setattr(programs.time, "sleep", lambda seconds: None)

    def run(slug, dialect=CHAT, flaw=None, program=None, edit=lambda body: None):
        def post(url, body):
            edit(body)
            response = learner.post(url, json.dumps(body), "application/json")
            if response.status_code != 200:
                raise RefusedError(response.status_code, {"Retry-After": 0}, response.text)
            return response.getvalue()

        learner.post(f"/labs/{slug}/start/")
        base_url = f"/labs/api/{LabEndpoint.objects.get().token}"
        with suppress(RefusedError):
            (program or PROGRAMS[slug])(Program(base_url, dialect, flaw, post))
        endpoint = LabEndpoint.objects.get()
        return endpoint.failed_check or endpoint.state

    return run


def test_a_dict_as_a_results_content_is_told_to_become_text(attempt, learner):
    def unwrap(body):
        if (last := body["messages"][-1])["role"] == "tool":
            last["content"] = json.loads(last["content"])

    assert attempt("round-trip", edit=unwrap) == "result"
    assert "as JSON text, from <code>json.dumps</code>" in learner.get("/labs/round-trip/").text


@every_dialect
def test_a_loop_that_never_reads_the_stop_reason_fails(attempt, dialect):
    assert attempt("reading-the-reply", dialect, flaw="unread") == "truncated"


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Error", "parse"),
        ("Error: something went wrong.", "parse"),
        ('{"error": true}', "parse"),
        ('Traceback (most recent call last):\n  File "a.py", line 3\nValueError: amount', "parse"),
        ("Error: amount, order_id\n    at run (file:///lab.mjs:12:9)", "parse"),
        (json.dumps({"error": 'amount, order_id\n  File "a.py", line 3, in run'}), "parse"),
        ("Error: check amount and order_id, at line 1 column 9, and retry at 12:30.", "passed"),
        ('{"error": "amount 或 order_id 无效"}', "passed"),
    ],
)
def test_an_error_result_says_what_is_wrong_without_a_stack_trace(attempt, text, outcome):
    def reword(body):
        for message in body["messages"]:
            if message["role"] == "tool" and message["content"].startswith("Error"):
                message["content"] = text

    assert attempt("your-runtime", edit=reword) == outcome


@pytest.mark.parametrize(
    ("said", "instead", "outcome"),
    [
        ("not JSON", "Invalid input. Please try again.", "parse"),
        ("bad amount", "KeyError('amount')", "validate"),
        ("bad amount", "invalid amount", "passed"),
        ("bad amount", "amount > 0", "passed"),
        ("no such tool", "unknown tool", "passed"),
        ("not allowed", "refund_order failed", "authorize"),
    ],
)
def test_an_error_that_only_echoes_the_call_says_nothing(attempt, said, instead, outcome):
    def reword(body):
        for message in body["messages"]:
            if message["role"] == "tool":
                message["content"] = message["content"].replace(said, instead)

    assert attempt("your-runtime", edit=reword) == outcome


@pytest.mark.parametrize("flaw", ["no minimum", "allows zero"])
def test_a_runtime_that_lets_a_small_amount_through_always_fails(attempt, flaw):
    assert {attempt("your-runtime", flaw=flaw) for _ in range(3)} == {"validate"}


def read_orders(messages):
    return [call.args.get("order_id", "") for message in messages for call in message.calls]


def drop_old_groups(program):
    messages = program.messages
    replies = [index for index, message in enumerate(messages) if message.calls]
    if len(replies) > 2:
        del messages[replies[0] : replies[-2]]


def summary_beside_the_question(program):
    program.messages[0] = user(f"Please help.\n\nSo far I have read {len(program.messages)}.")
    drop_old_groups(program)


def note_after_the_results(program):
    drop_old_groups(program)
    if program.messages[-1].results:
        program.messages.append(user(f"Summary so far: {len(read_orders(program.messages))} read."))


def keep_the_last_turn(program):
    if not program.messages[-1].results:
        del program.messages[:-1]
    drop_old_groups(program)


def replace_old_results(program):
    newest = max((i for i, message in enumerate(program.messages) if message.calls), default=0)
    for message in program.messages[:newest]:
        for old in message.results:
            old.content = [Text(text="(trimmed)")]


def start_afresh_from_a_summary(program):
    if len(orders := list(filter(None, read_orders(program.messages)))) > 2:
        program.messages[:] = [user(f"Please help. I have read {', '.join(orders)}.")]


def have_the_model_summarise(program):
    if len(orders := list(filter(None, read_orders(program.messages)))) > 2:
        tools, program.request.tools = program.request.tools, []
        program.messages[:] = [user(f"Summarise the histories of {', '.join(orders)}.")]
        program.messages[:] = [user(program.send().message.text)]
        program.request.tools = tools


def summarise_with_tools_off(program):
    drop_old_groups(program)
    if len(list(filter(None, read_orders(program.messages)))) > 2:
        program.request.tool_choice = ToolChoice(mode="none")
        program.messages.append(user("Sum up the work so far."))
        program.messages[:] = [user(program.send().message.text)]
        program.request.tool_choice = None


@every_dialect
@pytest.mark.parametrize("trim", [summary_beside_the_question, keep_the_last_turn])
def test_the_usual_trims_pass_in_every_dialect(attempt, monkeypatch, trim, dialect):
    monkeypatch.setattr(programs, "_trim", trim)
    assert attempt("the-loop-in-production", dialect) == "passed"


@pytest.mark.parametrize(
    "trim",
    [
        note_after_the_results,
        replace_old_results,
        start_afresh_from_a_summary,
        have_the_model_summarise,
        summarise_with_tools_off,
    ],
)
def test_every_other_trim_that_lesson_5_teaches_passes(attempt, monkeypatch, trim):
    monkeypatch.setattr(programs, "_trim", trim)
    assert attempt("the-loop-in-production") == "passed"


def test_a_note_after_every_result_is_not_a_budget(attempt, monkeypatch):
    monkeypatch.setattr(programs, "_trim", note_after_the_results)
    assert attempt("the-loop-in-production", flaw="budget") == "budget"


def test_running_the_program_again_still_starts_a_new_attempt(attempt):
    def audit_only(program):
        program.request.tools = [tool(name, "", id=S) for name in ("get_history", "track_shipment")]
        programs._turn(program)

    assert attempt("the-loop-in-production", program=audit_only) == "running"
    assert attempt("the-loop-in-production") == "passed"


@pytest.mark.parametrize("requests", [1, 3, 7, 10])
@pytest.mark.parametrize(
    "opening",
    [
        [user("Please help. I would like an audit of all of this week's orders.")],
        [user("Audit the orders.")],
        [
            Message(role="system", parts=[Text(text="You are a careful clerk.")]),
            user("Please help."),
        ],
    ],
    ids=["longer", "other", "system"],
)
def test_a_correct_program_passes_straight_after_a_crashed_one(attempt, requests, opening):
    sent = count(1)

    def crash(body):
        if next(sent) > requests:
            raise RefusedError(0, {}, "crashed")

    def mended(program):
        program.messages[:] = opening
        return programs.the_loop_in_production(program)

    assert attempt("the-loop-in-production", edit=crash) == "running"
    assert attempt("the-loop-in-production", program=mended) == "passed"


@pytest.mark.parametrize("limit", range(2, 9))
def test_a_step_limit_that_is_too_low_is_named(attempt, learner, limit):
    def stop_after(last_words):
        sent = count(1)

        def edit(body):
            if (number := next(sent)) == limit:
                body |= last_words
            elif number > limit:
                raise RefusedError(0, {}, "out of steps")

        return edit

    assert attempt("your-runtime", edit=stop_after({})) == "running"
    assert "step limit allow the 9 requests" in learner.get("/labs/your-runtime/").text
    assert attempt("your-runtime", edit=stop_after({"tool_choice": "none"})) == "run"
    assert "Raise your step limit" in learner.get("/labs/your-runtime/").text
