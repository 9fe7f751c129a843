import json

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.course.excerpts import pick

every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def shown(show, dialect="openai-chat", scenario="round-trip", **options):
    return pick({"scenario": scenario, "show": show, **options}, DIALECTS[dialect])


def as_list(value):
    return value if isinstance(value, list) else [value]


@every_dialect
def test_request_two_is_request_one_plus_the_call_and_the_result(dialect):
    first, second = shown("request", dialect.id), shown("request", dialect.id, n="last")
    added = as_list(shown("call", dialect.id).value) + as_list(shown("result", dialect.id).value)
    assert second.previous == first.value
    assert shown("added", dialect.id, n="2").value == added
    assert shown("history", dialect.id, n="2").value == {
        dialect.history_key: first.value[dialect.history_key] + added
    }


@every_dialect
def test_declarations_come_without_the_rest_of_the_request(dialect):
    one = shown("tool", dialect.id, scenario="long-loop", tool="get_order").value
    every = shown("tools", dialect.id, scenario="long-loop").value
    assert list(one) == list(every) == ["toolConfig" if dialect.id == "bedrock" else "tools"]
    assert [
        tool.name for tool in dialect.decode_request({dialect.history_key: [], **one}).functions
    ] == ["get_order"]
    assert '"get_stock"' in json.dumps(every)


def test_a_field_is_shown_where_it_stands():
    assert shown("stop").value == {"choices": [{"finish_reason": "tool_calls"}]}
    assert shown("tool-choice", "bedrock").value == {"toolConfig": {"toolChoice": {"auto": {}}}}
    assert list(shown("usage", "gemini").value) == ["usageMetadata"]


def test_parallel_results_are_three_messages_or_one():
    assert len(shown("result", scenario="parallel-calls").value) == 3
    assert len(shown("result", "anthropic", scenario="parallel-calls").value["content"]) == 3


def test_stream_events_keep_their_names():
    assert shown("stream", "anthropic").value[0]["type"] == "message_start"
    assert list(shown("stream", "bedrock").value[0]) == ["messageStart"]


def test_a_refusal_and_its_findings_are_found_without_a_number():
    refusal = shown("refusal", scenario="dropped-result")
    assert refusal.title.startswith("HTTP 400")
    assert "did not have response messages" in refusal.value["error"]["message"]
    findings = shown("findings", scenario="dropped-result")
    assert [finding.rule for finding in findings.findings] == ["unanswered-call"]
    assert "marked" in findings.render()


def test_focus_lights_up_a_line_and_must_name_one_that_is_there():
    lit = [
        line
        for line in shown("result", focus="content").render().split('<span class="l ')
        if "focus" in line
    ]
    assert ["units" in line for line in lit] == [True]
    with pytest.raises(ValueError, match="did you mean 'content'"):
        shown("result", focus="contents")


def test_a_fixed_dialect_wins_over_the_readers():
    options = {"scenario": "round-trip", "show": "stop", "dialect": "anthropic"}
    assert pick(options, DIALECTS["gemini"]).value == {"stop_reason": "tool_use"}


@pytest.mark.parametrize(
    ("show", "options", "message"),
    [
        ("refusal", {}, "exchange 1 of 'round-trip' has no refusal"),
        ("result", {"n": "2"}, "has no result after it"),
        ("reply", {"n": "0"}, "choose from 1, 2, last"),
        ("tool", {"tool": "get_stok"}, "did you mean 'get_stock'"),
        ("replies", {}, "did you mean 'reply'"),
        ("reply", {"colour": "red"}, "there is no option 'colour'"),
    ],
)
def test_what_is_not_there_is_an_error(show, options, message):
    with pytest.raises(ValueError, match=message):
        shown(show, **options)
