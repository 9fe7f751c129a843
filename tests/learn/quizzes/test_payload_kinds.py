"""The kinds whose payload and answer come from the engine."""

import json

import pytest
from anthropic.types import ToolParam, ToolResultBlockParam
from hypothesis import given, settings
from hypothesis import strategies as st
from openai.types.responses import FunctionToolParam
from openai.types.responses.response_input_param import FunctionCallOutput

from courseapp.engine.providers import DIALECTS
from courseapp.learn.quizzes.kinds import Fault, Match, Write
from courseapp.learn.quizzes.kinds.base import UnreadableAnswerError, plain

every_dialect = pytest.mark.parametrize("dialect", DIALECTS)


def build(kind, scenario, dialect="openai-chat", **fields):
    common = {"id": "a", "passage": "a", "prompt": "?", "explanation": ".", "request": 2}
    return kind(**common | fields, scenario=scenario, dialect=dialect)


def model_answer(question):
    return json.loads(question.solution()[0])


def grade(question, value):
    return question.grade((json.dumps(value),))


def shown(question):
    return str(question.controls(question.arrange("seed"), ()))


@every_dialect
def test_matching_goes_by_id_even_when_the_content_says_otherwise(dialect):
    by_content = build(Match, "parallel-calls", dialect).solution()
    swapped = build(Match, "swapped-ids", dialect)
    verdict = swapped.grade(by_content)
    assert len(verdict.mistakes) == 2
    assert "The content fits" in verdict.notes[0].text
    assert swapped.grade(swapped.solution()).correct


def test_hidden_ids_are_absent_from_the_results_and_matched_by_content():
    question = build(Match, "parallel-calls", ids="hidden")
    rows = str(question.controls(question.arrange("seed"), ())["rows"])
    assert not any(call.id in rows for call in question.calls.values())
    assert question.solution() == build(Match, "parallel-calls").solution()


def test_a_match_with_a_result_left_open_is_unreadable():
    question = build(Match, "swapped-ids")
    with pytest.raises(UnreadableAnswerError):
        question.grade(question.solution()[:-1])


@pytest.mark.parametrize(("kind", "scenario"), [(Match, "swapped-ids"), (Fault, "wrong-id")])
def test_no_chip_or_mark_gives_the_answer_away(kind, scenario):
    html = shown(build(kind, scenario))
    assert "call_" in html
    assert not any(clue in html for clue in ("chip", "data-call", "marked"))


@pytest.mark.parametrize(
    ("scenario", "fields", "places"),
    [
        ("wrong-id", {}, {"messages[1]", "messages[2]"}),
        ("wrong-id", {"rule": "orphan-result"}, {"messages[2]"}),
        ("dropped-result", {}, {"messages[1].tool_calls[0]"}),
        ("swapped-ids", {}, {"messages[2]", "messages[3]"}),
    ],
)
def test_the_fault_is_where_the_rules_or_the_tampering_put_it(scenario, fields, places):
    question = build(Fault, scenario, **fields)
    assert {place for place in question.offered() if question.grade((place,)).correct} == places


def test_a_sound_request_makes_no_fault_question():
    with pytest.raises(ValueError, match="no such fault"):
        build(Fault, "round-trip").solution()


@every_dialect
@pytest.mark.parametrize(
    "fields",
    [{"missing": "results"}, {"missing": "calls"}, {"missing": "tool", "tool": "get_stock"}],
)
def test_a_written_answer_is_right_whatever_its_spacing_or_key_order(dialect, fields):
    question = build(Write, "parallel-calls", dialect, **fields)
    respelt = json.dumps(model_answer(question), sort_keys=True, indent=7)
    assert question.grade((respelt,)).correct


@every_dialect
@pytest.mark.parametrize("missing", ["results", "calls", "tool"])
def test_a_field_that_the_api_lacks_is_named(dialect, missing):
    question = build(Write, "round-trip", dialect, missing=missing, tool="get_stock")
    verdict = grade(question, model_answer(question) | {"colour": "red"})
    assert verdict.mistakes == ("stray-field",)
    [note] = verdict.notes
    assert "no field <code>colour</code>" in note.text


@pytest.mark.parametrize(
    ("dialect", "missing", "declared"),
    [
        ("anthropic", "tool", ToolParam),
        ("anthropic", "results", ToolResultBlockParam),
        ("openai-responses", "tool", FunctionToolParam),
        ("openai-responses", "results", FunctionCallOutput),
    ],
)
def test_no_field_that_the_sdk_declares_is_called_unknown(dialect, missing, declared):
    question = build(Write, "round-trip", dialect, missing=missing, tool="get_stock")
    answer = model_answer(question)
    part = answer["content"][0] if declared is ToolResultBlockParam else answer
    for field in declared.__annotations__.keys() - {"is_error", "strict", "type", "defer_loading"}:
        part.setdefault(field, "completed" if field == "status" else "fc_something")
    assert grade(question, answer).correct


def test_gemini_lets_a_result_name_its_own_fields():
    question = build(Write, "round-trip", "gemini", missing="results")
    answer = model_answer(question)
    answer["parts"][0]["functionResponse"]["response"] = {"result": {"units": 4}}
    assert grade(question, answer).correct


@every_dialect
def test_a_schema_may_hold_keywords_that_were_not_asked_for(dialect):
    question = build(Write, "round-trip", dialect, missing="tool", tool="get_stock")
    [solution] = question.solution()
    titled = solution.replace('"required": [', '"title": "Stock", "required": [')
    assert titled != solution
    assert question.grade((titled,)).correct


@every_dialect
@pytest.mark.parametrize("missing", ["results", "tool"])
def test_an_answer_wrapped_in_its_list_is_told_so_and_costs_no_try(dialect, missing):
    question = build(Write, "round-trip", dialect, missing=missing, tool="get_stock")
    key = "tools" if missing == "tool" else DIALECTS[dialect].history_key
    with pytest.raises(UnreadableAnswerError, match=f'without "{key}" around it'):
        grade(question, {key: [model_answer(question)]})


@every_dialect
def test_another_dialects_message_is_wrong(dialect):
    other = "anthropic" if dialect != "anthropic" else "openai-chat"
    foreign = model_answer(build(Write, "round-trip", other, missing="results"))
    assert not grade(build(Write, "round-trip", dialect, missing="results"), foreign).correct


@pytest.mark.parametrize(
    ("change", "mistake"),
    [
        ({"tool_call_id": "call_other"}, "orphan-result"),
        ({"content": {"stock": 4}}, "result-wrong-type"),
        ({"content": "Something else"}, "wrong-output"),
        ({"content": "14 units"}, "wrong-output"),
        ({"content": "not 4"}, "wrong-output"),
        ({"content": "sku: 4"}, "wrong-output"),
        ({"content": "units: A7, sku: 4"}, "wrong-output"),
        ({"content": "-4"}, "wrong-output"),
        ({"content": "4?"}, "wrong-output"),
        ({"content": "B2: 4 units"}, "wrong-output"),
        ({"content": '{"sku": "B2", "units": 4}'}, "wrong-output"),
        ({"content": '{"units": 4, "sold_out": true}'}, "wrong-output"),
        ({"content": '{"not": {"units": 4}}'}, "wrong-output"),
        ({"content": "4 or 5 units"}, "wrong-output"),
        ({"content": '{"error": {"units": 4}}'}, "wrong-output"),
        ({"content": json.dumps('{"units": 4}')}, "encoded-twice"),
        ({"content": r"{\"units\": 4}"}, "encoded-twice"),
        ({"is_error": False}, "stray-field"),
        ({"role": "user"}, "wrong-result-shape"),
        ({"tool_call_id": 3}, "unreadable-shape"),
    ],
)
def test_the_wire_rules_explain_a_wrong_message(change, mistake):
    question = build(Write, "round-trip", missing="results")
    assert mistake in grade(question, model_answer(question) | change).mistakes


def test_results_may_come_in_any_order_without_brackets_but_not_under_each_others_ids():
    question = build(Write, "parallel-calls", missing="results")
    first, second, third = model_answer(question)
    assert question.grade((", ".join(map(json.dumps, (third, first, second))),)).correct
    first["content"], second["content"] = second["content"], first["content"]
    assert grade(question, [first, second, third]).mistakes == ("wrong-output",)


def test_json_inside_a_result_is_compared_by_meaning_too():
    question = build(Write, "round-trip", missing="results")
    message = model_answer(question)
    message["content"] = json.dumps(json.loads(message["content"]), sort_keys=True, indent=1)
    assert grade(question, message).correct


@pytest.mark.parametrize(
    "content",
    ["4", "4 units", "A7: 4.", "sku=A7, units=4", "{'units': 4}", '{"sku":"A7","units":4}'],
)
def test_an_output_may_be_bare_or_labelled_with_the_calls_own_arguments(content):
    question = build(Write, "round-trip", missing="results")
    assert grade(question, model_answer(question) | {"content": content}).correct


@pytest.mark.parametrize("role", ["assistant", "user"])
def test_a_message_after_the_results_is_wrong(role):
    question = build(Write, "round-trip", missing="results")
    written = [model_answer(question), {"role": role, "content": "Four are in stock."}]
    assert grade(question, written).mistakes == ("extra-message",)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"role": "user"}, "not written the way this API takes one"),
        ({"content": {"units": 4}}, "Send a string"),
        ({"content": "Plenty"}, "as it is, not reworded"),
    ],
)
def test_feedback_on_a_wrong_result_says_what_to_change(change, advice):
    question = build(Write, "round-trip", missing="results")
    [note] = grade(question, model_answer(question) | change).notes
    assert advice in note.text


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ('{"a": "{"b": 1}"}', "Inside a string"),
        ("{'a': 1}", "double"),
        ("{“a”: 1}", "straight"),
        ("```json\n{}\n```", "backticks"),
        ("{}\n{}", "comma"),
        ('{"is_error": True}', "lower case"),
    ],
)
def test_a_common_slip_in_json_is_named(typed, advice):
    with pytest.raises(UnreadableAnswerError, match=advice):
        build(Write, "round-trip", missing="results").grade((typed,))


@every_dialect
@pytest.mark.parametrize("scenario", ["tool-timeout", "not-allowed"])
@pytest.mark.parametrize(
    "text", ["get_stock succeeded", "Refund done, no error", "Error", "No {}", "{} Just kidding."]
)
def test_a_failure_in_other_words_never_passes(dialect, scenario, text):
    question = build(Write, scenario, dialect, missing="results")
    [solution], [output] = question.solution(), question.scene.outputs.values()
    assert question.grade((solution.replace(output.text, output.text.upper()),)).correct
    reworded = solution.replace(output.text, text.format(output.text))
    assert question.grade((reworded,)).mistakes == ("wrong-output",)


@pytest.mark.parametrize(("dialect", "correct"), [("anthropic", True), ("openai-chat", False)])
def test_the_word_error_is_needed_only_where_there_is_no_flag(dialect, correct):
    question = build(Write, "tool-timeout", dialect, missing="results")
    assert question.grade((question.solution()[0].replace("Error: ", ""),)).correct == correct


def test_false_is_not_a_stock_of_none():
    question = build(Write, "parallel-calls", missing="results")
    [solution] = question.solution()
    assert question.grade((solution.replace(": 0}", ": false}"),)).mistakes == ("wrong-output",)


def test_an_error_must_be_flagged_where_the_dialect_can():
    question = build(Write, "bad-arguments", "anthropic", missing="results")
    message = model_answer(question)
    del message["content"][0]["is_error"]
    assert grade(question, message).mistakes == ("wrong-error-flag",)


def test_a_call_must_have_the_arguments_asked_for():
    question = build(Write, "round-trip", missing="calls")
    message = model_answer(question)
    message["tool_calls"][0]["function"]["arguments"] = '{"sku": "Z9"}'
    assert grade(question, message).mistakes == ("wrong-arguments",)


def test_a_declaration_may_be_worded_freely_but_must_keep_its_contract():
    question = build(Write, "round-trip", "anthropic", missing="tool", tool="get_stock")
    schema = {"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}
    tool = {"name": "get_stock", "description": "Counts things.", "input_schema": schema}
    assert grade(question, tool).correct
    del schema["required"], tool["description"]
    assert grade(question, tool).mistakes == ("no-description", "wrong-required")


@every_dialect
def test_the_answer_shown_to_a_stuck_learner_is_right_when_copied(dialect):
    question = build(Write, "parallel-calls", dialect, missing="results")
    copied = plain(question.worked_answer()).partition("Copy")[2].strip().removesuffix(".")
    assert question.grade((copied,)).correct


def test_the_page_shows_a_gap_and_not_the_message():
    html = shown(build(Write, "round-trip", missing="results"))
    assert "Your answer goes here" in html
    assert "tool_call_id" not in html


@pytest.mark.parametrize(
    "typed",
    [
        "{",
        "{'a': 1}",
        "[]",
        "7",
        '{"a": NaN}',
        '{"a": "\\ud800"}',
        "[" * 5000,
        "{}" + " " * 10**4 + "1",
    ],
    ids=range(8),
)
def test_what_is_not_a_json_object_is_unreadable(typed):
    with pytest.raises(UnreadableAnswerError):
        build(Write, "round-trip", missing="results").grade((typed,))


KEYS = st.sampled_from(
    ["role", "content", "type", "name", "id", "parts", "function", "parameters", "tool_calls"]
)
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["tool", "user", "function", "get_stock", "\0"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=150)
@given(
    st.sampled_from(list(DIALECTS)),
    st.sampled_from(["results", "calls", "tool"]),
    st.dictionaries(KEYS, VALUES, max_size=4),
)
def test_any_object_is_graded_wrong_with_a_reason(dialect, missing, value):
    verdict = grade(build(Write, "round-trip", dialect, missing=missing, tool="get_stock"), value)
    assert not verdict.correct
    assert verdict.notes
