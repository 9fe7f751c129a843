"""The course's own questions stay true, and their feedback fair, in whichever dialect."""

import json
import re

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.scene import Staged


def form(question_id, dialect):
    return catalogue().questions[question_id].in_dialect(dialect)


def test_a_prompt_speaks_of_a_refusal_only_if_every_dialect_agrees():
    for question in catalogue().questions.values():
        if isinstance(question, Staged) and re.search("refus|accept|reject|400", question.prompt):
            scenes = (question.in_dialect(dialect).scene for dialect in DIALECTS)
            refused = {any(f.severity == "error" for f in scene.findings) for scene in scenes}
            assert len(refused) == 1, question.id


@pytest.mark.parametrize("question_id", ["write-first-result", "write-parallel-results"])
@pytest.mark.parametrize(
    ("dialect", "strip", "outline"),
    [
        ("anthropic", lambda turn: turn["content"], '"content": [HERE]'),
        ("bedrock", lambda turn: turn["content"], '"content": [HERE]'),
        ("gemini", lambda turn: turn["parts"], '"parts": [HERE]'),
        (
            "gemini",
            lambda turn: [part["functionResponse"] for part in turn["parts"]],
            '"parts": [{"functionResponse": HERE}]',
        ),
        (
            "bedrock",
            lambda turn: turn | {"content": [block["toolResult"] for block in turn["content"]]},
            '"content": [{"toolResult": HERE}]',
        ),
    ],
)
def test_results_without_their_wrapper_are_told_so(question_id, dialect, strip, outline):
    question = form(question_id, dialect)
    graded = question.grade((json.dumps(strip(json.loads(*question.solution()))),))
    assert (graded.correct, graded.mistakes) == (False, ("missing-wrapper",))
    assert outline.replace('"', "&quot;") in graded.notes[0].text


def test_a_declaration_without_its_wrapper_is_told_so():
    question = form("exam-write-strict-declaration", "openai-chat")
    function = json.loads(*question.solution())["function"]
    assert question.grade((json.dumps(function),)).mistakes == ("missing-wrapper",)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda turn: turn | {"role": "assistant"},
        lambda turn: turn["content"][0] | {"tool_use_id": "toolu_other"},
    ],
)
def test_an_answer_with_another_fault_is_not_called_right(spoil):
    question = form("write-first-result", "anthropic")
    graded = question.grade((json.dumps(spoil(json.loads(*question.solution()))),))
    assert not graded.correct
    assert "missing-wrapper" not in graded.mistakes
