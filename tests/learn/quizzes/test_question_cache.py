import pytest

from courseapp.learn.quizzes.templatetags.quizzes import _render_cached
from tests.learn.quizzes.course import PAIR, submit

pytestmark = pytest.mark.usefixtures("sample_course")
LESSON = "/lessons/basics/"


def test_a_question_is_drawn_once_until_its_answer_changes(learner):
    submit(learner, PAIR, {"bill": "31337"})
    learner.get(LESSON)
    drawn = _render_cached.cache_info().misses

    assert "31337" in learner.get(LESSON).text
    assert _render_cached.cache_info().misses == drawn

    submit(learner, PAIR, {"bill": "27182"})
    page = learner.get(LESSON).text
    assert ("31337" in page, "27182" in page, "at try 2" in page) == (False, True, True)


def test_nobody_is_shown_anothers_answer(learner, stranger):
    submit(learner, PAIR, {"bill": "31337"})
    learner.get(LESSON)
    submit(stranger, PAIR, {"bill": "27182"})

    assert "31337" not in stranger.get(LESSON).text
