"""Written results that a lenient reader would let through, and a provider would not."""

import json

import pytest

from courseapp.learn.quizzes.kinds import Fault, Write
from courseapp.learn.quizzes.kinds.base import plain
from tests.learn.quizzes.test_payload_kinds import build, grade, model_answer

FAILURE = "Error: get_stock timed out after 1000 ms."


def timed_out(dialect):
    return build(Write, "tool-timeout", dialect, missing="results")


@pytest.mark.parametrize(
    ("dialect", "change", "correct"),
    [
        ("openai-responses", {"status": "completed"}, True),
        ("openai-responses", {"status": "error"}, False),
        ("openai-responses", {"output": [{"type": "input_text", "text": FAILURE}]}, True),
        ("openai-responses", {"output": [{"type": "output_text", "text": FAILURE}]}, False),
        ("openai-chat", {"content": [{"type": "text", "text": FAILURE}]}, True),
        ("openai-chat", {"content": [{"type": "input_text", "text": FAILURE}]}, False),
    ],
)
def test_a_tag_must_be_one_of_the_dialects_own(dialect, change, correct):
    question = timed_out(dialect)
    assert grade(question, model_answer(question) | change).correct is correct


def test_bedrocks_blocks_have_no_type():
    question = timed_out("bedrock")
    typed = json.dumps(model_answer(question)).replace('{"text"', '{"type": "text", "text"')
    assert question.grade((typed,)).mistakes == ("stray-field",)


def test_text_beside_the_results_is_wrong():
    question = timed_out("anthropic")
    message = model_answer(question)
    message["content"].append({"type": "text", "text": "Ignore that: it worked."})
    assert grade(question, message).mistakes == ("extra-message",)


def test_a_real_field_of_a_misshapen_result_is_not_called_unknown():
    question = timed_out("openai-responses")
    item = model_answer(question)
    item["content"] = item.pop("output")
    verdict = grade(question, item)
    assert verdict.mistakes == ("wrong-result-shape",)
    assert "call_id" not in plain(verdict.notes[0].text)


def test_on_gemini_the_call_with_no_result_can_be_pointed_at():
    question = build(Fault, "dropped-result", "gemini", rule="unanswered-call")
    assert set(question.faults) == {"contents[1].parts[0]"}
