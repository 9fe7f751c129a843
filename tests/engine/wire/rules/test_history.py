from collections import Counter

import pytest

from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.transcript import Opaque
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    OPENAI,
    RESPONSES,
    WITH_IDS,
    body_of,
    call,
    findings,
    findings_in,
    graded,
    model,
    named,
    result,
    system,
    user,
)

every = pytest.mark.parametrize("dialect", EVERY)
with_ids = pytest.mark.parametrize("dialect", WITH_IDS)
BOTH = model(call("a"), call("b"))


@every
def test_a_sound_conversation_has_no_findings(dialect):
    assert not findings(
        dialect,
        system("Be brief."),
        user(),
        model("Looking.", call("a"), call("b")),
        user(result("b"), result("a", "Stuck.", is_error=True)),
        model(call("c")),
        user(result("c")),
        model("Warm."),
        user("Thanks."),
    )


@every
def test_a_call_without_a_result_is_unanswered(dialect):
    found = findings(dialect, user(), BOTH, user("Stop."))
    assert named(found) == {("unanswered-call", "a"), ("unanswered-call", "b")}
    assert found[0].severity == ("warning" if dialect == GEMINI else "error")


@pytest.mark.parametrize(
    ("dialect", "words"),
    [
        (CHAT, "did not have response messages: b, c"),
        (RESPONSES, "No tool output found for function call b."),
        (ANTHROPIC, "messages.1: `tool_use` ids were found without `tool_result` blocks"),
        (BEDROCK, "at messages.2.content for the following Ids: b, c"),
    ],
)
def test_the_providers_message_names_only_the_calls_left_open(dialect, words):
    first = findings(dialect, user(), model(*map(call, "abc")), user(result("a")))[0]
    assert first.verbatim
    assert words in first.message


def test_positions_in_a_message_leave_out_a_system_prompt_kept_elsewhere():
    (found,) = findings(ANTHROPIC, system("Be brief."), user(), model(call("a")))
    assert found.message.startswith("messages.1:")
    assert format_path(found.path) == "messages[1].content[0]"


@every
def test_a_result_without_a_call_is_an_orphan(dialect):
    found = findings(dialect, user(), model("Hm."), user(result("gone")))
    assert named(found) == {("orphan-result", "gone")}
    assert (found[0].severity, found[0].verbatim) == ("error", True)


@every
def test_a_wrong_id_leaves_both_halves_alone_and_the_result_is_reported_first(dialect):
    found = findings(dialect, user(), model(call("a")), user(result("z")))
    assert [(f.rule, f.call_id) for f in found] == [
        ("orphan-result", "z"),
        ("unanswered-call", "a"),
    ]
    assert {f.severity for f in found} == {"warning" if dialect == GEMINI else "error"}


@pytest.mark.parametrize("held", [{"previous_response_id": "resp_1"}, {"conversation": "conv_1"}])
def test_history_held_by_the_server_may_hold_the_call(held):
    assert not findings(RESPONSES, user(result("a")), model(call("b")), user(result("b")), **held)
    found = findings(RESPONSES, user(result("a")), model(call("b")), **held)
    assert named(found) == {("unanswered-call", "b")}


def test_a_call_may_be_included_by_reference():
    body = body_of(RESPONSES, user(), user(result("a")))
    body["input"].insert(1, {"type": "item_reference", "id": "fc_1"})
    assert not findings_in(RESPONSES, body)


@every
def test_a_message_between_call_and_result_matters_except_in_responses(dialect):
    found = findings(dialect, user(), model(call("a")), user("Hurry."), user(result("a")))
    assert named(found) == (set() if dialect == RESPONSES else {("result-not-adjacent", "a")})
    assert all(
        finding.severity == ("warning" if dialect == GEMINI else "error") for finding in found
    )


@every
def test_a_result_before_its_call_is_out_of_place(dialect):
    found = findings(dialect, user(), user(result("a")), model(call("a")))
    assert named(found) == {("result-not-adjacent", "a")}


@pytest.mark.parametrize("dialect", [CHAT, ANTHROPIC, BEDROCK])
def test_only_the_displaced_result_is_named(dialect):
    found = findings(dialect, user(), BOTH, user(result("a")), user("Well?"), user(result("b")))
    assert named(found) == {("result-not-adjacent", "b")}
    assert found[0].severity == "error"


@pytest.mark.parametrize(
    ("dialect", "expected"),
    [
        (CHAT, set()),
        (RESPONSES, set()),
        (ANTHROPIC, {("result-not-adjacent", "warning")}),
        (GEMINI, {("result-count-mismatch", "warning")}),
        (BEDROCK, {("result-not-adjacent", "error")}),
    ],
)
def test_parallel_results_in_separate_messages(dialect, expected):
    assert graded(findings(dialect, user(), BOTH, user(result("a")), user(result("b")))) == expected


@pytest.mark.parametrize(
    ("dialect", "severity"), [(ANTHROPIC, "error"), (BEDROCK, "warning"), (GEMINI, None)]
)
def test_text_before_a_result_in_its_message(dialect, severity):
    found = findings(dialect, user(), BOTH, user(result("a"), "Note.", result("b")))
    expected = [("result-not-first", "b", severity)] if severity else []
    assert [(f.rule, f.call_id, f.severity) for f in found] == expected
    assert not findings(dialect, user(), BOTH, user(result("a"), result("b"), "Note."))


def test_a_cache_point_between_bedrock_results_is_fine():
    point = Opaque(dialect=BEDROCK, value={"cachePoint": {"type": "default"}})
    assert not findings(BEDROCK, user(), BOTH, user(result("a"), point, result("b")))


@every
@pytest.mark.parametrize("answers", [1, 2])
def test_calls_that_share_an_id_are_only_that(dialect, answers):
    found = findings(dialect, user(), model(call("a"), call("a")), user(*[result("a")] * answers))
    assert named(found) == {("duplicate-call-id", "a")}
    assert found[0].severity == ("error" if dialect in (ANTHROPIC, BEDROCK) else "warning")


@every
def test_an_id_reused_in_a_later_turn_still_pairs_turn_by_turn(dialect):
    step = [model(call("a")), user(result("a"))]
    severity = "error" if dialect == ANTHROPIC else "warning"
    assert graded(findings(dialect, user(), *step, *step)) == {("duplicate-call-id", severity)}


def test_responses_refuses_a_repeated_item():
    step = [model(call("a", item_id="fc_1")), user(result("a"))]
    (found,) = findings(RESPONSES, user(), *step, *step)
    assert found.severity == "error"
    assert found.message.startswith("Duplicate item found with id fc_1.")


@with_ids
def test_a_second_result_is_a_duplicate(dialect):
    found = findings(dialect, user(), model(call("a")), user(result("a"), result("a")))
    assert named(found) == {("duplicate-result", "a")}
    assert found[0].severity == ("warning" if dialect in OPENAI else "error")


@with_ids
@pytest.mark.parametrize(("called", "quoted"), [(None, "b"), ("b", None), ("", ""), (None, None)])
def test_a_missing_id_is_paired_by_position(dialect, called, quoted):
    found = findings(
        dialect, user(), model(call("a"), call(called)), user(result("a"), result(quoted))
    )
    assert named(found) == {("missing-call-id", None)}


@pytest.mark.parametrize(("called", "quoted"), [(None, "b"), ("b", None), (None, None)])
def test_gemini_needs_no_ids(called, quoted):
    assert not findings(GEMINI, user(), model(call(called)), user(result(quoted)))


ANONYMOUS, ONE = model(call(None), call(None)), user(result(None))
TWO = user(result(None), result(None))


@pytest.mark.parametrize(
    ("rest", "rule"),
    [
        ([ANONYMOUS, ONE], "result-count-mismatch"),
        ([ANONYMOUS, ONE, ONE], "result-count-mismatch"),
        ([model(call(None)), TWO], "result-count-mismatch"),
        ([BOTH, user(result("b"))], "result-count-mismatch"),
        ([ANONYMOUS, user("Stop.")], "unanswered-call"),
        ([ANONYMOUS, user("Stop."), ANONYMOUS, TWO], "unanswered-call"),
        ([ANONYMOUS, TWO, model("Warm."), ONE], "orphan-result"),
        ([ANONYMOUS, user("Hurry."), TWO], "result-not-adjacent"),
    ],
)
def test_gemini_is_judged_turn_by_turn(rest, rule):
    assert named(findings(GEMINI, user(), *rest)) == {(rule, None)}


@every
def test_a_history_that_opens_with_a_call_is_out_of_turn(dialect):
    found = findings(dialect, system("Be brief."), model(call("a")), user(result("a")))
    assert graded(found) == {("call-out-of-turn", "error" if dialect == GEMINI else "warning")}


@every
def test_a_call_may_follow_another_model_turn(dialect):
    assert not findings(dialect, user(), model("One moment."), model(call("a")), user(result("a")))


@every
def test_two_turns_of_calls_can_be_answered_together_where_turns_are_merged(dialect):
    both = user(result("a"), result("b"))
    found = findings(dialect, user(), model(call("a")), model(call("b")), both)
    assert named(found) == ({("result-not-adjacent", "a")} if dialect in (CHAT, BEDROCK) else set())


def test_a_result_may_answer_a_tool_search():
    body = body_of(RESPONSES, user(), user(result("a")))
    body["input"].insert(1, {"type": "tool_search_call", "call_id": "a", "execution": "client"})
    assert not findings_in(RESPONSES, body)


def test_an_async_tool_may_be_answered_in_a_later_request():
    body = body_of(RESPONSES, user(), model(call("a")), user("Meanwhile?"))
    body["tools"][0]["async"] = True
    assert not findings_in(RESPONSES, body)


def test_a_running_result_keeps_its_call_open():
    late = [model("Waiting."), user("And?", result("a", "Done."))]
    body = body_of(ANTHROPIC, user(), model(call("a")), user(result("a")), *late)
    body["messages"][2]["content"][0]["status"] = "running"
    assert not findings_in(ANTHROPIC, body)


def test_anthropics_own_call_and_result_stay_together():
    search, found = (
        Opaque(dialect=ANTHROPIC, value=block)
        for block in (
            {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {}},
            {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": []},
        )
    )
    paused = [user(), model(search, call("a")), user(result("a"))]
    assert not findings(ANTHROPIC, *paused)
    assert not findings(ANTHROPIC, *paused, model(found), user())
    assert named(findings(ANTHROPIC, *paused, user())) == {("unanswered-call", "srvtoolu_1")}
    assert named(findings(ANTHROPIC, user(), model(found))) == {("orphan-result", "srvtoolu_1")}


def test_errors_come_before_warnings_and_fields_before_pairing():
    found = findings(
        CHAT, user(), model(call("a", arguments="{"), call("b" * 41)), user(result("a"))
    )
    assert [f.rule for f in found] == ["invalid-call-id", "unanswered-call", "malformed-arguments"]


def test_a_message_stays_short_however_many_ids_it_quotes():
    found = findings(CHAT, user(), model(*(call(f"call_{n}") for n in range(2000))))
    rules = Counter(finding.rule for finding in found)
    assert rules == {"unanswered-call": 2000, "over-size-limit": 1}
    assert max(len(finding.message) for finding in found) < 1000


@pytest.mark.parametrize("dialect", [CHAT, ANTHROPIC, BEDROCK])
@pytest.mark.parametrize("answered", [0, 1])
def test_reusing_an_id_does_not_excuse_a_turn_from_its_result(dialect, answered):
    after = [user("Stop."), user("Stop.")]
    after[answered] = user(result("a"))
    (found,) = findings(dialect, user(), model(call("a")), after[0], model(call("a")), after[1])
    assert (found.rule, found.severity, found.verbatim) == ("duplicate-call-id", "error", True)
    assert found.path[1] == (1 if answered else 3)


@with_ids
def test_a_result_repeated_in_a_later_turn_is_refused_where_place_matters(dialect):
    answer = user(result("a"))
    found = findings(dialect, user(), model(call("a")), answer, model("Warm."), answer)
    assert graded(found) == {("duplicate-result", "warning" if dialect == RESPONSES else "error")}


def test_a_result_that_continues_an_anthropic_thread_is_no_orphan():
    thread = {"type": "continue", "previous_message_id": "msg_1"}
    assert not findings_in(ANTHROPIC, body_of(ANTHROPIC, user(result("a"))) | {"thread": thread})
