from functools import reduce
from operator import getitem

import pytest

from courseapp.engine.wire.transcript import Reasoning
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    OPENAI,
    RESPONSES,
    body_of,
    call,
    findings,
    findings_in,
    graded,
    model,
    named,
    result,
    user,
)

ARGUMENTS = {
    CHAT: ("messages", 1, "tool_calls", 0, "function", "arguments"),
    RESPONSES: ("input", 1, "arguments"),
    ANTHROPIC: ("messages", 1, "content", 0, "input"),
    GEMINI: ("contents", 1, "parts", 0, "functionCall", "args"),
    BEDROCK: ("messages", 1, "content", 0, "toolUse", "input"),
}
PAYLOADS = {
    CHAT: ("messages", 2, "content"),
    RESPONSES: ("input", 2, "output"),
    ANTHROPIC: ("messages", 2, "content", 0, "content"),
    GEMINI: ("contents", 2, "parts", 0, "functionResponse", "response"),
    BEDROCK: ("messages", 2, "content", 0, "toolResult", "content"),
}
ABSENT = object()
THOUGHT = Reasoning(signature="c2lnbmVk", item_id="rs_1")


def findings_with(dialect, path, value):
    body = body_of(dialect, user(), model(call("a")), user(result("a")))
    holder = reduce(getitem, path[:-1], body)
    holder[path[-1]] = value
    if value is ABSENT:
        del holder[path[-1]]
    return findings_in(dialect, body)


@pytest.mark.parametrize(
    ("call_id", "refused_by"),
    [
        ("x" * 40, set()),
        ("x" * 41, {CHAT}),
        ("x" * 64, {CHAT}),
        ("x" * 65, {CHAT, RESPONSES, BEDROCK}),
        ("vat.read:0", {ANTHROPIC}),
        ("one|two", {ANTHROPIC, BEDROCK}),
        ("line\n", {ANTHROPIC, BEDROCK}),
    ],
)
def test_each_provider_has_its_own_limits_on_ids(call_id, refused_by):
    for dialect in EVERY:
        found = findings(dialect, user(), model(call(call_id)), user(result(call_id)))
        expected = [("invalid-call-id", call_id)] if dialect in refused_by else []
        assert [(f.rule, f.call_id) for f in found] == expected, dialect


@pytest.mark.parametrize("dialect", OPENAI)
@pytest.mark.parametrize("text", ["", " ", '{"vat": ', "{}{}", '"{}"', "[1]", "null", '{"a":NaN}'])
def test_arguments_that_are_not_one_object_are_a_warning(dialect, text):
    (found,) = findings_with(dialect, ARGUMENTS[dialect], text)
    assert (found.rule, found.call_id, found.severity) == ("malformed-arguments", "a", "warning")


@pytest.mark.parametrize("dialect", EVERY)
def test_arguments_of_the_wrong_type_are_never_also_malformed(dialect):
    for value in [[1], 3, *([{"vat": 1}, None] if dialect in OPENAI else ['{"vat":1}', "{", ""])]:
        (found,) = findings_with(dialect, ARGUMENTS[dialect], value)
        assert (found.rule, found.severity) == ("arguments-wrong-type", "error")
        assert found.path == ARGUMENTS[dialect]


def test_gemini_may_leave_out_arguments_and_anthropic_a_payload():
    assert not findings_with(GEMINI, ARGUMENTS[GEMINI], ABSENT)
    assert not findings_with(ANTHROPIC, PAYLOADS[ANTHROPIC], ABSENT)


@pytest.mark.parametrize(
    ("dialect", "payloads"),
    [
        (CHAT, [{"warm": True}, 18, None, ["warm"], [{"warm": True}], ABSENT]),
        (RESPONSES, [{"warm": True}, 18, None, [1], ABSENT]),
        (ANTHROPIC, [{"warm": True}, 18, ["warm"]]),
        (GEMINI, ["warm", [1], None, ABSENT]),
        (BEDROCK, ["warm", {"text": "warm"}, [{"json": [1]}], ["warm"], ABSENT]),
    ],
)
def test_a_payload_of_the_wrong_type_still_pairs(dialect, payloads):
    for payload in payloads:
        found = findings_with(dialect, PAYLOADS[dialect], payload)
        assert named(found) == {("result-wrong-type", "a")}, payload


@pytest.mark.parametrize("dialect", [ANTHROPIC, BEDROCK])
def test_an_empty_error_is_refused(dialect):
    found = findings(dialect, user(), model(call("a")), user(result("a", "", is_error=True)))
    assert named(found) == {("result-wrong-type", "a")}


@pytest.mark.parametrize(("calls", "expected"), [([], {("empty-tool-calls", None)}), (None, set())])
def test_chat_refuses_an_empty_list_of_calls_but_not_null(calls, expected):
    body = body_of(CHAT, user(), model("Warm."))
    body["messages"][1]["tool_calls"] = calls
    assert named(findings_in(CHAT, body)) == expected


def step(call_id, *before, item_id=None):
    return [model(*before, call(call_id, item_id=item_id)), user(result(call_id))]


@pytest.mark.parametrize(
    ("dialect", "fields", "severity"),
    [
        (GEMINI, {"model": "gemini-3.6-flash"}, "error"),
        (GEMINI, {"model": "mock-reasoning"}, "error"),
        (GEMINI, {"model": "gemini-2.5-pro"}, None),
        (GEMINI, {"model": None}, None),
        (RESPONSES, {"model": "o4-mini"}, "warning"),
        (RESPONSES, {"model": "openai/gpt-5.2"}, "warning"),
        (RESPONSES, {"model": "mock-reasoning"}, "error"),
        (RESPONSES, {"model": "brewer", "reasoning": "low"}, "warning"),
        (RESPONSES, {"model": "gpt-5.2", "reasoning": "none"}, None),
        (RESPONSES, {"model": "gpt-5-chat-latest"}, None),
        (RESPONSES, {"model": "gpt-4o"}, None),
        (RESPONSES, {"model": "gpt-35-turbo"}, None),
        (ANTHROPIC, {"reasoning": "enabled"}, "warning"),
        (ANTHROPIC, {"reasoning": "adaptive"}, None),
        (CHAT, {"model": "gpt-5"}, None),
        (BEDROCK, {"reasoning": "enabled"}, "warning"),
        (BEDROCK, {"model": "mock-reasoning"}, "warning"),
    ],
)
def test_reasoning_is_asked_for_in_the_current_turn_of_a_reasoning_model(dialect, fields, severity):
    bare, signed = step("a", item_id="fc_1"), step("a", THOUGHT, item_id="fc_1")
    expected = {("missing-reasoning", severity)} if severity else set()
    assert graded(findings(dialect, user(), *bare, **fields)) == expected
    assert not findings(dialect, user(), *signed, **fields)
    assert not findings(dialect, user(), *bare, model("Warm."), user("And now?"), **fields)


def test_gemini_wants_a_signature_on_each_steps_first_call_and_names_the_first_without():
    parallel = [model(THOUGHT, call("a"), call("b")), user(result("a"), result("b"))]
    found = findings(GEMINI, user(), *parallel, *step("c"), *step("d"), model="gemini-3-pro")
    assert named(found) == {("missing-reasoning", "c")}


def test_a_signature_on_a_thought_does_not_stand_for_one_on_the_call():
    body = body_of(GEMINI, user(), *step("a"), model="gemini-3-pro")
    thought = {"text": "Hm.", "thought": True, "thoughtSignature": "c2lnbmVk"}
    body["contents"][1]["parts"].insert(0, thought)
    assert named(findings_in(GEMINI, body)) == {("missing-reasoning", "a")}


def test_anthropic_and_responses_ask_only_that_the_turn_began_with_reasoning():
    steps = [*step("a", THOUGHT, item_id="fc_1"), *step("b", item_id="fc_2")]
    assert not findings(ANTHROPIC, user(), *steps, reasoning="enabled")
    assert not findings(RESPONSES, user(), *steps, model="gpt-5")


def test_a_responses_call_without_its_item_id_needs_no_reasoning():
    assert not findings(RESPONSES, user(), *step("a"), model="gpt-5")
