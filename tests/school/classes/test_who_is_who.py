"""Student ids, requirements, corrections, shared browsers and second instructors."""

from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client

from courseapp.school.classes import joining
from courseapp.school.classes.models import CoInstructor, Membership
from tests.learn.quizzes.course import pass_lessons
from tests.school.accounts.people import counts, sign_up, who
from tests.school.classes.cohort import join


def places():
    return list(Membership.objects.order_by("pk").values_list("name", "student_id"))


def require(instructor, classroom, what):
    instructor.post(f"/classes/{classroom.token}/manage/", {"name": "Spring", what: "on"})


@pytest.mark.parametrize("typed", ["00123", " 00123\t", "００１２３", "\u200e00123\u00a0\ufeff"])
def test_an_id_is_text_however_it_was_pasted(classroom, learner, typed):
    join(learner, classroom, student_id=typed)
    assert places() == [("Ada", "00123")]


@pytest.mark.parametrize("typed", ["", "0", "-", "\u200b", "1\n2", "1\x002", "1" * 65, "㍿" * 64])
def test_a_required_id_must_be_one(classroom, instructor, learner, typed):
    require(instructor, classroom, "requires_id")

    assert join(learner, classroom, student_id=typed).status_code == 400
    assert places() == []


def test_a_class_can_require_an_account(classroom, instructor, learner):
    require(instructor, classroom, "requires_account")

    assert "this class needs an account" in join(learner, classroom).text
    assert places() == []
    sign_up(learner)
    join(learner, classroom)
    assert places() == [("Ada", "")]


def test_an_id_opens_nothing_and_a_shared_one_is_flagged(classroom, instructor, learner, stranger):
    pass_lessons(learner)
    join(learner, classroom, student_id="s1")

    assert join(stranger, classroom, "Mal", student_id="S1").status_code == 302

    assert not who(stranger).attempts.exists()
    assert places() == [("Ada", "s1"), ("Mal", "S1")]
    assert instructor.get(f"/classes/{classroom.token}/roster/").text.count("Shared id") == 2
    assert "Mal" in instructor.get(who(learner).memberships.get().get_absolute_url()).text


def test_a_learner_cannot_undo_a_correction_but_can_fill_a_gap(classroom, instructor, learner):
    join(learner, classroom, "ada")
    instructor.post(Membership.objects.get().get_absolute_url(), {"name": "Ada Lovelace"})
    own_page = f"/classes/{classroom.token}/mine/"

    assert "only they can change them" in join(learner, classroom, "ada").text
    learner.post(own_page, {"name": "Ada Lovelace", "student_id": "1"})
    assert learner.post(own_page, {"name": "Ada Lovelace", "student_id": "2"}).status_code == 400
    assert places() == [("Ada Lovelace", "1")]


def test_a_members_own_page_lets_nobody_in(classroom, learner):
    pass_lessons(learner)
    learner.post(f"/classes/{classroom.token}/mine/", {"name": "Mal"})
    assert places() == []


@pytest.mark.parametrize("has_joined", [True, False])
def test_joining_asks_whose_the_browsers_work_is(classroom, learner, has_joined):
    pass_lessons(learner)
    if has_joined:
        join(learner, classroom, "Carol")
    carol, before, roster = who(learner), counts(who(learner)), places()

    assert "Is the work in this browser yours?" in join(learner, classroom, "Bob", work="").text
    assert places() == roster
    join(learner, classroom, "Bob", work="other")

    assert places() == [*roster, ("Bob", "")]
    assert not who(learner).attempts.exists()
    assert "comes back" in learner.get("/account/leave/").text
    learner.post("/account/leave/")
    assert (who(learner), counts(carol)) == (carol, before)


def test_work_set_aside_comes_back_when_the_newcomer_signs_out(classroom, learner):
    pass_lessons(learner)
    carol = who(learner)
    join(learner, classroom, "Bob", work="other")
    sign_up(learner, "Bob")
    assert who(learner).memberships.get().name == "Bob"

    learner.post("/account/sign-out/")

    assert who(learner) == carol


def test_a_full_class_sets_nobody_aside(classroom, learner, monkeypatch):
    monkeypatch.setattr(joining, "MAX_MEMBERS", 1)
    join(learner, classroom, "Carol")

    assert "is full" in join(learner, classroom, "Bob", work="other").text
    assert who(learner).memberships.get().name == "Carol"


@pytest.mark.parametrize("fields", [{}, {"work": "other"}])
def test_a_double_click_on_join_makes_one_place(classroom, learner, fields):
    url, twin = f"/classes/join/{classroom.join_token}/", Client()
    pass_lessons(learner) if fields else learner.get(url)
    twin.cookies.load({name: cookie.value for name, cookie in learner.cookies.items()})

    for browser in (learner, twin):
        assert browser.post(url, {"name": " Bob", **fields}).status_code == 302

    assert places() == [("Bob", "")]


@pytest.fixture
def alan(classroom, instructor, stranger):
    sign_up(stranger, "Alan", "alan@example.org")
    for name in ("ALAN", "alan", "Grace"):
        instructor.post(f"/classes/{classroom.token}/instructors/", {"account": name})
    return stranger


def test_a_second_instructor_runs_the_class_but_cannot_end_it(classroom, learner, alan):
    base = classroom.get_absolute_url()
    link = learner.get(f"/classes/join/{classroom.join_token}/").text
    join(learner, classroom)

    assert "Taught by <bdi>Grace</bdi> and <bdi>Alan</bdi>." in link
    assert base in alan.get("/classes/").text
    assert "Ada" in alan.get(f"{base}gradebook.csv").text
    assert alan.post(f"{base}delete/").status_code == 403
    assert alan.post(f"{base}instructors/", {"account": "Alan"}).status_code == 403
    assert alan.post("/classes/", {"name": "Mine"}).status_code == 403


@pytest.mark.parametrize("name", ["Nobody", "alan@example.org", "alan＠example.org", ""])
def test_an_instructor_is_added_only_by_an_accounts_name(classroom, instructor, alan, name):
    reply = instructor.post(f"/classes/{classroom.token}/instructors/", {"account": name})
    assert reply.status_code == 400


@pytest.mark.parametrize("how", ["removed", "steps down", "Alan", "Grace"])
def test_a_second_instructors_access_ends(classroom, instructor, alan, how):
    if how in ("Alan", "Grace"):
        call_command("instructor", how, "--revoke", stdout=StringIO())
    else:
        url = f"/classes/{classroom.token}/instructors/{CoInstructor.objects.get().pk}/"
        (instructor if how == "removed" else alan).post(url)

    assert alan.get(classroom.get_absolute_url()).status_code == 404
