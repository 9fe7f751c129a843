"""What the course promises about its own questions."""

from collections import Counter

import pytest

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.checks import check_questions
from courseapp.learn.quizzes.exam import draw
from courseapp.learn.quizzes.kinds import KINDS, Single
from courseapp.learn.quizzes.kinds.base import phrase, plain

SETS = {
    "lessons": lambda: [q for q in catalogue().questions.values() if q not in catalogue().pool],
    "exam": lambda: catalogue().pool,
}


def test_every_question_passes_the_checks():
    assert check_questions() == []


def test_each_lesson_has_three_or_four_checkpoints_and_eight_questions():
    assert len(load_lessons()) == 5
    for slug in (lesson.slug for lesson in load_lessons()):
        assert len(catalogue().checkpoints[slug]) in (3, 4), slug
        assert len(catalogue().lesson_questions(slug)) >= 8, slug


def test_lesson_one_closes_with_a_checkpoint_of_two():
    *_, last = catalogue().checkpoints["round-trip"].values()
    assert len(last.questions) == 2


def test_the_exam_draws_twelve_from_twenty_or_more_across_every_lesson():
    assert len(catalogue().pool) >= 20
    drawn = Counter(question.lesson for question in draw("seed", Counter()))
    assert sorted(drawn.values()) == [2, 2, 2, 3, 3]


def test_each_kind_is_used_at_least_three_times_in_the_lessons():
    used = Counter(map(type, SETS["lessons"]()))
    assert [name for name, kind in KINDS.items() if used[kind] < 3] == []


@pytest.mark.parametrize("where", SETS)
@pytest.mark.parametrize("rank", [0, 1, -2, -1])
def test_choosing_by_length_scores_no_better_than_forty_per_cent(where, rank):
    singles = [question for question in SETS[where]() if isinstance(question, Single)]
    chosen = [
        sorted(q.options, key=lambda option: len(plain(phrase(option.text))))[rank] for q in singles
    ]
    assert sum(option.right for option in chosen) / len(singles) <= 0.4


@pytest.mark.parametrize("where", SETS)
def test_choosing_the_first_option_scores_no_better_than_forty_per_cent(where):
    singles = [question for question in SETS[where]() if isinstance(question, Single)]
    tries = [q.grade(q.arrange(str(learner))[:1]) for q in singles for learner in range(100)]
    assert sum(verdict.correct for verdict in tries) / len(tries) <= 0.4
