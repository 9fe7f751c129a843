import re
from collections import Counter

import pytest

from courseapp.learn.quizzes.exam import draw, start_sitting
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import edit, exam_answers, save_draft, sit_exam, start_exam, submit

pytestmark = pytest.mark.usefixtures("sample_course")


def test_looking_at_the_exam_writes_nothing(learner):
    assert "12 questions" in learner.get("/exam/").text
    assert not Learner.objects.exists()


def test_twelve_are_drawn_evenly_from_the_lessons_and_differ_between_learners():
    draws = [draw(str(seed), Counter()) for seed in range(10)]
    for drawn in draws:
        assert [question.lesson for question in drawn] == ["basics"] * 6 + ["payloads"] * 6
    assert len({frozenset(drawn) for drawn in draws}) == 10


def test_starting_again_continues_the_open_sitting(learner):
    assert start_exam(learner) == start_exam(learner)


def test_two_racing_starts_make_one_sitting(db):
    person = Learner.objects.create(key="k")
    assert start_sitting(person, []) == start_sitting(person, [])


def test_a_retake_asks_first_what_has_not_been_seen(learner):
    seen = sit_exam(learner, right=0).questions + " " + start_exam(learner).questions
    assert len(set(seen.split())) == 20


@pytest.mark.parametrize(("right", "passed"), [(9, False), (10, True)])
def test_eighty_per_cent_passes(learner, right, passed):
    sitting = sit_exam(learner, right)
    assert (sitting.right, sitting.total, sitting.passed) == (right, 12, passed)
    assert learner.get(f"/exam/{sitting.token}/").text.count("It was copied.") == right


def test_the_result_links_to_each_missed_question(learner):
    assert "Look again" not in learner.get(f"/exam/{start_exam(learner).token}/").text
    page = learner.get(f"/exam/{sit_exam(learner, right=10).token}/").text
    links = re.findall(r'href="#([^"]+)">Question \d+<', page)
    assert len(links) == 2
    assert links == re.findall(r'class="question wrong" id="([^"]+)"', page)


def test_a_gap_marks_nothing_gives_nothing_away_and_loses_nothing(learner):
    sitting = start_exam(learner)
    answers = exam_answers(sitting) | {sitting.questions.split()[0]: "dunno"}
    reply = submit(learner, f"exam.{sitting.token}", answers).text
    assert "1 answer was missing or unreadable" in reply
    assert "as a try" not in reply
    assert "feedback" not in reply
    assert not Attempt.objects.exists()
    assert 'value="dunno"' in learner.get(f"/exam/{sitting.token}/").text


def test_a_learner_may_hand_in_with_gaps_on_purpose(learner):
    sitting = start_exam(learner)
    answers = dict(list(exam_answers(sitting).items())[:10])
    submit(learner, f"exam.{sitting.token}", answers, **{"with-gaps": "1"})
    page = learner.get(f"/exam/{sitting.token}/").text
    assert "Passed: 10 of 12" in page
    assert page.count("Not answered") == 2


def test_a_sitting_is_marked_once(learner):
    sitting = sit_exam(learner, right=3)
    reply = submit(learner, f"exam.{sitting.token}", exam_answers(sitting))
    assert reply["HX-Redirect"] == f"/exam/{sitting.token}/"
    assert (Sitting.objects.get().right, Attempt.objects.count()) == (3, 12)
    assert save_draft(learner, f"exam.{sitting.token}", exam_answers(sitting)).status_code == 410


def test_a_stranger_can_neither_see_nor_answer_a_sitting(learner, stranger):
    sitting = start_exam(learner)
    start_exam(stranger)
    assert stranger.get(f"/exam/{sitting.token}/").status_code == 404
    assert submit(stranger, f"exam.{sitting.token}", exam_answers(sitting)).status_code == 404


def test_removing_a_question_leaves_a_mark_as_it_was(learner, sample_course):
    sitting = sit_exam(learner)
    edit(sample_course / "exam.yaml", f'"{sitting.questions.split()[0]}"', '"renamed"')
    assert "Passed: 12 of 12" in learner.get(f"/exam/{sitting.token}/").text


def test_an_open_sitting_whose_questions_are_all_gone_does_not_block_a_new_one(learner):
    first = start_exam(learner)
    Sitting.objects.update(questions="gone also-gone")
    assert start_exam(learner) != first
