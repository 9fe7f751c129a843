"""A class counts what each learner first answered here, whatever they do afterwards."""

from io import BytesIO

import pytest

from courseapp.school.classes.exports import roster_rows
from courseapp.school.classes.items import items_of
from courseapp.school.classes.models import KeptFirstTry
from tests.learn.quizzes.course import PAIR, WIRE, submit
from tests.school.classes.cohort import join, members_of

pytestmark = pytest.mark.usefixtures("sample_course")


def figures(classroom):
    members = members_of(classroom)
    [item], row = items_of(members), dict(zip(*roster_rows(members), strict=True))
    return item.answered, item.right, item.mistakes, row["Lesson 1 right at first try"]


@pytest.mark.parametrize(("first", "then"), [("provider", "transcript"), ("transcript", "weights")])
def test_resets_leave_the_first_try_as_it_was(classroom, learner, first, then):
    join(learner, classroom)
    submit(learner, PAIR, {"memory": first})
    before = figures(classroom)
    for _ in range(2):
        learner.post("/account/reset/")
        submit(learner, PAIR, {"memory": then})
        assert figures(classroom) == before


def test_a_reset_keeps_nothing_for_a_learner_who_is_in_no_class(classroom, learner):
    join(learner, classroom)
    submit(learner, PAIR, {"memory": "provider"})
    learner.post("/account/reset/")
    learner.post(f"/classes/{classroom.token}/leave/")
    learner.post("/account/reset/")
    assert not KeptFirstTry.objects.exists()


def test_an_import_does_not_hide_the_first_answer_given_here(classroom, learner, stranger):
    submit(stranger, PAIR, {"memory": "transcript"})
    learner.post("/account/import/", {"file": BytesIO(stranger.get("/account/export/").content)})
    join(learner, classroom)
    submit(learner, PAIR, {"memory": "provider"})
    assert figures(classroom) == (1, 0, [("At the provider", 1)], 0)


def test_one_path_in_two_dialects_is_two_mistakes(classroom, learner, stranger):
    for browser, dialect in ((learner, "anthropic"), (stranger, "bedrock")):
        join(browser, classroom)
        submit(browser, WIRE, {"stray": "messages[0]"}, dialect=dialect)
    [item] = items_of(members_of(classroom))
    assert [count for _, count in item.mistakes] == [1, 1]
