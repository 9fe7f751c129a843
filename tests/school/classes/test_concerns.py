"""Whom the overview says to talk to, and what a member's page may show."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from courseapp.engine.providers import DIALECTS
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.models import Attempt
from courseapp.practice.labs.content import load_labs
from courseapp.school.classes.models import Classroom, Membership
from tests.learn.quizzes.course import pass_lessons, sit_exam
from tests.practice.labs.programs import Program, round_trip
from tests.school.accounts.people import sign_up, who
from tests.school.classes.cohort import attempt, enrol, join, table

LONG_AGO = timezone.now() - timedelta(days=9)


def concerns(instructor, classroom):
    page = instructor.get(classroom.get_absolute_url()).context["page"]
    return {concern.member.name: concern for concern in page}


def fail(learner, times):
    question = catalogue().lesson_questions("round-trip")[0]
    rows = (attempt(learner, question, False, answer='["marmalade"]') for _ in range(times))
    Attempt.objects.bulk_create(rows)
    return question


def test_the_stuck_come_first_and_those_who_got_past_it_are_left_alone(classroom, instructor):
    enrol(classroom, "Absent", joined_at=LONG_AGO)
    enrol(classroom, "New")
    fail(enrol(classroom, "Twice"), 2)
    question = fail(enrol(classroom, "Stuck"), 3)
    solver = enrol(classroom, "Solver")
    attempt(solver, fail(solver, 5), True).save()

    found = concerns(instructor, classroom)

    assert list(found) == ["Stuck", "Absent"]
    assert found["Absent"].quiet_days == 9
    page = instructor.get(found["Stuck"].member.membership.get_absolute_url())
    [obstacle] = page.context["concern"].obstacles
    assert (obstacle.check, obstacle.failures) == (question.summary, 3)
    assert ("Question 1, 3 tries" in page.text, page.text.count('aria-label="wrong"')) == (True, 3)
    assert "marmalade" not in page.text


def test_work_is_overdue_until_it_is_done_or_extended(classroom, instructor, learner):
    Classroom.objects.update(due_dates={"round-trip": LONG_AGO.date().isoformat()})
    enrol(classroom, "Behind")
    enrol(classroom, "Extended", extra_days=10)
    pass_lessons(learner)
    join(learner, classroom, "Late")

    [(name, concern)] = concerns(instructor, classroom).items()

    assert (name, [mark.task.key for mark in concern.overdue]) == ("Behind", ["lesson:round-trip"])


def test_someone_who_has_finished_is_not_quiet(classroom, instructor, learner):
    pass_lessons(learner)
    sit_exam(learner)
    join(learner, classroom)
    Attempt.objects.update(created_at=LONG_AGO)
    who(learner).sittings.update(started_at=LONG_AGO)

    assert concerns(instructor, classroom) == {}


def test_failing_one_lab_check_three_times_is_stuck_until_the_lab_is_passed(
    classroom, instructor, learner
):
    join(learner, classroom)
    learner.post("/labs/round-trip/start/")
    base = f"/labs/api/{who(learner).lab_endpoints.get().token}"

    def post(url, body):
        return Client().post(url, body, "application/json").content

    for _ in range(3):
        assert concerns(instructor, classroom) == {}
        toolless = {"model": "mock", "messages": [{"role": "user", "content": "marmalade"}]}
        post(f"{base}/v1/chat/completions", toolless)

    [obstacle] = concerns(instructor, classroom)["Ada"].obstacles
    assert (obstacle.check, obstacle.failures) == (
        load_labs()["round-trip"].checks[0].label_html,
        3,
    )
    round_trip(Program(base, DIALECTS["anthropic"], post=post))
    assert concerns(instructor, classroom) == {}


@pytest.fixture
def old_member(classroom, learner):
    """Someone who joined before classes had marks. They are stuck and overdue."""
    Classroom.objects.update(due_dates={"exam": "2025-01-01"})
    join(learner, classroom, "Olga")
    Membership.objects.update(shares_marks=False)
    fail(who(learner), 3)
    return Membership.objects.get()


def test_nothing_new_is_shown_until_an_old_member_accepts(
    classroom, instructor, learner, old_member
):
    def shown():
        urls = (classroom.get_absolute_url() + tab for tab in ("", "roster/", "marks/"))
        text = "".join(instructor.get(url).text for url in (*urls, old_member.get_absolute_url()))
        plain, canvas = (
            table(instructor.get(f"/classes/{classroom.token}/{name}.csv"))[-1]
            for name in ("gradebook", "gradebook-canvas")
        )
        signs = ("Stuck", "Overdue", "mark-table", "member-path")
        return {*(sign in text for sign in signs), any(plain[2:]), any(canvas[5:])}

    assert shown() == {False}
    assert "read and accept the new list" in learner.get("/").text
    assert "The instructor sees" in learner.get(f"/classes/{classroom.token}/mine/").text
    instructor.post(old_member.get_absolute_url(), {"name": "Olga", "shares_marks": "on"})
    assert shown() == {False}

    learner.post(f"/classes/{classroom.token}/mine/", {"name": "Olga"})

    assert shown() == {True}


def test_a_second_instructor_does_not_see_an_old_member(
    classroom, instructor, stranger, old_member
):
    sign_up(stranger, "Alan")
    base = classroom.get_absolute_url()
    instructor.post(f"{base}instructors/", {"account": "Alan"})

    for tab in ("", "roster/", "marks/", "roster.csv", "gradebook.csv", "gradebook-canvas.csv"):
        assert "Olga" not in stranger.get(base + tab).text
    assert "1 learner joined when a class had one instructor" in stranger.get(base).text
    assert stranger.get(old_member.get_absolute_url()).status_code == 404
    assert stranger.get(f"{base}remove/{old_member.pk}/").status_code == 302
