"""Predicting and experimenting, as a learner does."""

import json

import pytest
from django.urls import reverse

from courseapp.learn.course.markup import plain_text
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.checks import check_questions
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import review_queue
from courseapp.learn.quizzes.scores import lesson_score
from courseapp.school.classes.results import Results
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import HTMX, edit

LESSON, BILL, REVEALED = "/lessons/round-trip/", "predict-twenty-requests", "20 requests: 115,000"
ORPHAN = {"model": "mock", "messages": [{"role": "tool", "tool_call_id": "c", "content": "4"}]}
CHAT = "/mock/v1/chat/completions"


def send(browser, id, data, headers=HTMX, query=""):
    url = reverse("quizzes:activity", args=["round-trip", id])
    return browser.post(url + query, data, headers=headers)


def predict(browser, option, id=BILL, **options):
    prediction = catalogue().activities["round-trip"][id]
    return send(browser, id, {prediction.field: prediction.handle(option)}, **options)


def test_an_output_is_not_in_the_page_until_it_is_predicted_and_then_stays(learner, stranger):
    assert REVEALED not in learner.get(LESSON).text
    card = plain_text(predict(learner, "doubled").text)
    for shown in (REVEALED, "You said: 65,000", "they contain them", "What happens: 115,000"):
        assert shown in card
    assert "You said: 65,000" in plain_text(learner.get(f"{LESSON}?dialect=gemini").text)
    assert REVEALED not in stranger.get(LESSON).text


def test_the_first_prediction_stands(learner):
    assert "As you said" in predict(learner, "squared").text
    assert "As you said" in predict(learner, "doubled").text
    assert [(row.given, row.correct) for row in Attempt.objects.all()] == [(("squared",), True)]


def test_a_skip_reveals_without_javascript(learner):
    reply = send(learner, BILL, {"skip": "1"}, headers={})
    assert reply.url == f"{LESSON}#{BILL}"
    page = plain_text(learner.get(LESSON).text)
    assert (REVEALED in page, "You said" in page) == (True, False)


def test_a_form_with_no_choice_reveals_and_stores_nothing(learner):
    card = predict(learner, "no-such-option").text
    assert ("Choose one, or skip" in card, REVEALED in card) == (True, False)
    assert not Learner.objects.exists()


def test_what_is_revealed_is_in_the_dialect_of_the_open_page(learner):
    card = predict(learner, "call", id="predict-first-reply", query="?reader=bedrock")
    assert "toolUseId" in card.text


@pytest.mark.parametrize(("slug", "id"), [("round-trip", "tool-raises"), ("nothing", BILL)])
def test_only_a_lessons_own_activities_exist(learner, slug, id):
    assert learner.post(reverse("quizzes:activity", args=[slug, id])).status_code == 404


@pytest.mark.parametrize(
    ("id", "run", "is_done"),
    [
        ("drop-the-call", {"path": CHAT, "body": json.dumps(ORPHAN), "ended": "badly"}, True),
        ("drop-the-call", {"path": CHAT, "body": '{"messages": 4}', "ended": "badly"}, False),
        ("drop-the-call", {"path": "/\0", "body": "[" * 5000}, False),
        ("drop-the-call", {}, False),
        ("lie-to-the-model", {"output": "90", "path": CHAT, "body": '"units": 90'}, True),
        ("lie-to-the-model", {"output": "A7 has 90 units in stock."}, False),
    ],
)
def test_an_experiment_is_judged_by_the_runs_output_and_traffic(learner, id, run, is_done):
    outcome = send(learner, id, {"ended": "well"} | run).text
    assert ("Done." in outcome, "Not yet." in outcome) == (is_done, not is_done)
    assert ("Done." in learner.get(LESSON).text) == is_done


def test_neither_counts_towards_passing_review_or_a_class(learner):
    predict(learner, "doubled")
    send(learner, "drop-the-call", {"path": CHAT, "body": json.dumps(ORPHAN)})
    record = Record(Learner.objects.get())
    assert Attempt.objects.count() == 2
    assert lesson_score(record, "round-trip").answered == 0
    assert review_queue(record) == []
    assert Results([record.learner.pk]).tries == {}


PREDICTION = """
predictions:
  - id: guess
    prompt: Well?
    options:
      - {id: one, text: One, why: It is., right: true, shows: '1'}
      - {id: two, text: Two, why: It is not., shows: '2'}
experiments:
  - {id: change, hint: Look., showed: That., prints: ['2'], solution: [{old: '(1', new: '(2'}]}
"""
PLACED = """
```python
print(1)
```

::: predict id=guess
```output
1
```
:::

::: experiment id=change
Print 2.
:::
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("quiz.yaml", "shows: '1'", "shows: '3'", "must show its one right option"),
        ("quiz.yaml", "shows: '2'", "shows: '1'", "must show its one right option"),
        ("quiz.yaml", "shows: '2'", "shows: '('", "regular expression"),
        ("quiz.yaml", "old: '(1'", "old: '(3'", "has no '(3'"),
        ("quiz.yaml", "id: change", "id: guess", "already used"),
        ("quiz.yaml", "prints: ['2'], ", "", "needs something to check"),
        ("quiz.yaml", "prints: ['2']", "breaks: orphan-results", "did you mean 'orphan-result'"),
        ("lesson.md", "id=guess", "id=other", "nothing with the id 'other'"),
    ],
)
def test_check_finds_an_activity_that_is_wrong(sample_course, file, old, new, message):
    folder = sample_course / "01-basics"
    edit(folder / "quiz.yaml", "checkpoints:", f"{PREDICTION}checkpoints:")
    edit(folder / "lesson.md", "## Recap", f"{PLACED}\n## Recap")
    edit(folder / file, old, new)
    assert any(message in error.msg for error in check_questions())
