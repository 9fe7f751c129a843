from datetime import timedelta

import pytest
from django.db.models import F

from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import review_queue, review_url
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import (
    PAIR,
    exam_answers,
    question,
    save_draft,
    sit_exam,
    start_exam,
    submit,
)

pytestmark = pytest.mark.usefixtures("sample_course")


def wait(**time):
    Attempt.objects.update(created_at=F("created_at") - timedelta(**time))
    Sitting.objects.update(finished_at=F("finished_at") - timedelta(**time))


def queue():
    return [
        (review.question.id, review.when) for review in review_queue(Record(Learner.objects.get()))
    ]


def sheet():
    return f"review.{question('memory').field}"


@pytest.fixture
def missed(learner, sample_course):
    submit(learner, PAIR, {"memory": "provider", "bill": "42500"})
    submit(learner, PAIR, {"memory": "transcript"})
    return learner


def test_a_missed_question_comes_back_at_growing_intervals_and_then_stays_away(missed):
    for days, when in ((1, "in 1 day"), (3, "in 3 days"), (7, "in 7 days"), (21, "in 21 days")):
        assert queue() == [("memory", when)]
        wait(days=days)
        assert queue() == [("memory", "due now")]
        submit(missed, sheet(), {"memory": "transcript"})
    assert queue() == []


def test_a_miss_in_review_starts_it_again_even_if_the_retry_is_right(missed):
    wait(days=1)
    submit(missed, sheet(), {"memory": "transcript"})
    wait(days=3)
    submit(missed, sheet(), {"memory": "weights"})
    submit(missed, sheet(), {"memory": "transcript"})
    assert queue() == [("memory", "in 1 day")]


def test_practising_early_leaves_the_date_alone(missed):
    wait(hours=4)
    assert "resent whole" in submit(missed, sheet(), {"memory": "transcript"}).text
    assert queue() == [("memory", "in 20 hours")]


def test_each_review_starts_blank(missed):
    wait(days=1)
    save_draft(missed, sheet(), {"memory": "transcript"})
    submit(missed, sheet(), {"memory": "transcript"})
    wait(days=3)
    page = missed.get(review_url(question("memory"))).text
    assert " checked" not in page
    assert "resent whole" not in page


def test_the_queue_links_to_what_is_due(missed):
    wait(days=2)
    assert f'{review_url(question("memory"))}">Review 1 question' in missed.get("/review/").text


def test_misses_in_the_exam_join_the_queue(learner):
    sit_exam(learner, right=10)
    assert len(queue()) == 2


def test_a_question_left_blank_in_the_exam_is_reviewed_once_it_is_handed_in(learner):
    sitting = start_exam(learner)
    (blank, solution), *answered = exam_answers(sitting).items()
    assert queue() == []
    assert learner.get(review_url(question(blank))).status_code == 404
    submit(learner, f"exam.{sitting.token}", dict(answered), **{"with-gaps": "1"})
    assert queue() == [(blank, "in 1 day")]
    wait(days=1)
    assert queue() == [(blank, "due now")]
    submit(learner, f"review.{question(blank).field}", {blank: solution})
    assert queue() == [(blank, "in 3 days")]


def test_review_is_no_way_to_see_a_question_that_was_never_missed(missed):
    assert missed.get(review_url(question("basics-1"))).status_code == 404


def test_the_queue_says_how_many_reviews_clear_each_question(missed):
    assert "4 right reviews to go" in missed.get("/review/").text
    wait(days=1)
    submit(missed, sheet(), {"memory": "transcript"})
    assert "3 right reviews to go" in missed.get("/review/").text


def test_skipping_goes_through_every_due_question_before_any_comes_round_again(learner):
    sit_exam(learner, right=8)
    wait(days=1)
    visited = [learner.get("/review/").context["due"][0].url]
    for _ in range(4):
        visited.append(learner.get(visited[-1]).context["due"][0].url)
    assert len(set(visited)) == 4
    assert visited[-1] == visited[0]


def test_skipping_goes_through_an_exams_blanks_though_they_fall_due_together(learner):
    submit(learner, f"exam.{start_exam(learner).token}", {}, **{"with-gaps": "1"})
    wait(days=1)
    visited = [learner.get("/review/").context["due"][0].url]
    for _ in range(11):
        visited.append(learner.get(visited[-1]).context["due"][0].url)
    assert len(set(visited)) == 12
