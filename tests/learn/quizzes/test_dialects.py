"""Questions follow the reader's dialect, and answers keep the one that they were written in."""

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.scene import Staged
from courseapp.learn.quizzes.models import Attempt
from tests.learn.quizzes.course import WIRE, edit, question, save_draft, submit

# What release 0.1.0 fixed each question to. Its answers name no dialect, and are read in these.
RELEASED = {
    "openai-chat": "write-first-result swapped-results point-at-orphan exam-write-refusal "
    "exam-write-strict-declaration exam-write-chat-parallel",
    "openai-responses": "point-at-unanswered pair-a-logged-request exam-write-responses-result",
    "anthropic": "point-at-bad-declaration write-anthropic-declaration write-parallel-results "
    "write-error-result exam-swapped-on-anthropic exam-wrong-id exam-label-results "
    "exam-point-at-open-call",
    "bedrock": "label-parallel-results exam-point-at-orphan",
}


def page(client, dialect):
    return client.get(f"/lessons/payloads/?dialect={dialect}").text


def dialect_shown(html, id):
    return html.split(f'name="{question(id).field}-dialect" value="')[1].partition('"')[0]


def test_released_questions_keep_the_dialect_that_their_stored_answers_are_in():
    for dialect, ids in RELEASED.items():
        assert {question(id).dialect for id in ids.split()} == {dialect}


def test_every_question_that_is_not_fixed_has_a_form_in_every_dialect():
    following = [q for q in catalogue().questions.values() if isinstance(q, Staged) and not q.fixed]
    lacking = {(q.id, id) for q in following for id in DIALECTS if q.in_dialect(id).dialect != id}
    # Gemini counts results, so there no one call is the unanswered one.
    assert lacking <= {("point-at-unanswered", "gemini"), ("exam-point-at-open-call", "gemini")}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_answer_in_the_readers_dialect_is_right(learner, sample_course, dialect):
    assert dialect_shown(page(learner, dialect), "reply") == dialect
    answers = {id: question(id).in_dialect(dialect).solution() for id in ("reply", "swapped")}
    submit(learner, WIRE, answers, dialect=dialect)
    assert set(Attempt.objects.values_list("dialect", "correct")) == {(dialect, True)}


def test_a_draft_keeps_its_dialect_until_it_is_emptied(learner, sample_course):
    save_draft(learner, WIRE, {"reply": "{"}, dialect="gemini", page="one", revision=1)
    html = page(learner, "bedrock")
    assert (dialect_shown(html, "reply"), dialect_shown(html, "swapped")) == ("gemini", "bedrock")
    assert 'data-change-to="bedrock"' in html
    save_draft(learner, WIRE, {"reply": ""}, dialect="gemini", page="one", revision=2)
    assert dialect_shown(page(learner, "bedrock"), "reply") == "bedrock"


def test_a_graded_answer_keeps_its_dialect_and_its_feedback(learner, sample_course):
    answer = question("stray").in_dialect("openai-responses").solution()
    submit(learner, WIRE, {"stray": answer}, dialect="openai-responses")
    html = page(learner, "bedrock")
    assert "You answered this in <b>OpenAI Responses</b>" in html
    assert "edited since" not in html


def test_the_same_text_in_another_dialect_is_another_try(learner, sample_course):
    for dialect in ("gemini", "gemini", "bedrock"):
        submit(learner, WIRE, {"reply": question("reply").solution()}, dialect=dialect)
    assert [attempt.dialect for attempt in Attempt.objects.order_by("pk")] == ["gemini", "bedrock"]


def test_a_question_about_one_provider_stays_and_says_so(learner, sample_course):
    edit(sample_course / "02-payloads/quiz.yaml", "rule:", "fixed: true\n        rule:")
    html = page(learner, "bedrock")
    assert dialect_shown(html, "stray") == "anthropic"
    assert "This question is about <b>Anthropic" in html


def test_an_explanation_states_the_facts_of_the_answers_dialect(learner):
    written = question("write-first-result").in_dialect("bedrock").solution()
    sheet, answers = "lesson.round-trip.by-hand", {"write-first-result": written}
    assert "<code>toolUseId</code>" in submit(learner, sheet, answers, dialect="bedrock").text
