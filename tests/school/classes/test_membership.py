from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from courseapp.school.classes import joining
from courseapp.school.classes.models import Classroom, Membership
from courseapp.web.learners.models import Learner
from tests.learn.quizzes.course import pass_lessons
from tests.school.accounts.people import PASSWORD, sign_in, sign_up, who
from tests.school.classes.cohort import become_instructor, join, make_class


def names(classroom):
    return list(classroom.memberships.values_list("name", flat=True))


def test_the_command_makes_an_instructor_and_takes_it_back(learner):
    sign_up(learner, "Zoë", "zoe@example.org")
    assert learner.post("/classes/", {"name": "Mine"}).status_code == 403

    call_command("instructor", "ZOË", stdout=StringIO())
    url = make_class(learner).get_absolute_url()
    assert learner.get(url).status_code == 200

    call_command("instructor", "zoe@example.org", "--revoke", stdout=StringIO())
    assert learner.get(url).status_code == 404


def test_the_command_says_what_to_do_about_an_unknown_name(db):
    with pytest.raises(CommandError, match="Make it at /account/sign-up/"):
        call_command("instructor", "Nobody")


def test_a_double_click_makes_one_class(instructor):
    fields = {
        "name": "Autumn",
        "nonce": instructor.get("/classes/").context["form"]["nonce"].value(),
    }

    assert instructor.post("/classes/", fields).url == instructor.post("/classes/", fields).url


def test_a_second_class_may_have_the_name_of_an_empty_one(instructor):
    assert make_class(instructor) != make_class(instructor)


def test_the_join_form_does_not_offer_the_accounts_name(classroom, learner):
    sign_up(learner, "Private Name")

    assert not learner.get(f"/classes/join/{classroom.join_token}/").context["form"]["name"].value()


def test_another_instructor_neither_lists_nor_opens_the_class(classroom, stranger):
    make_class(become_instructor(stranger, "Alan"), "Alan's")

    assert classroom.name not in stranger.get("/classes/").text
    assert stranger.get(classroom.get_absolute_url()).status_code == 404


def test_opening_the_link_says_what_is_shared_and_shares_nothing(classroom, learner):
    page = learner.get(f"/classes/join/{classroom.join_token}/").text

    assert "The instructor sees" in page
    assert "Taught by <bdi>Grace</bdi>" in page
    assert (names(classroom), who(learner)) == ([], None)


def test_joining_again_only_changes_the_name(classroom, learner):
    join(learner, classroom, "Ada")
    join(learner, classroom, "  Ada   L. ")

    assert names(classroom) == ["Ada L."]


@pytest.mark.parametrize("name", ["", "   ", "---", "a\x00b", "a\u202eb", "x" * 101])
def test_a_bad_name_is_refused_and_stores_nothing(classroom, instructor, learner, name):
    assert join(learner, classroom, name).status_code == 400
    assert instructor.post("/classes/", {"name": name}).status_code == 400
    assert (Membership.objects.count(), Classroom.objects.count()) == (0, 1)


def test_a_full_class_takes_nobody_new(classroom, learner, stranger, monkeypatch):
    monkeypatch.setattr(joining, "MAX_MEMBERS", 1)
    join(learner, classroom)

    assert "This class is full" in join(stranger, classroom, "Bob").text
    assert join(learner, classroom, "Ada L.").status_code == 302
    assert names(classroom) == ["Ada L."]


def test_a_replaced_link_is_dead_and_members_stay(classroom, instructor, learner, stranger):
    join(learner, classroom)
    links = set()
    for _ in range(2):
        instructor.post(f"/classes/{classroom.token}/link/", {"old": classroom.join_token})
        links.add(Classroom.objects.get().join_token)

    assert len(links) == 1
    assert join(stranger, classroom, "Bob").status_code == 404
    join(stranger, Classroom.objects.get(), "Eve")
    assert sorted(names(classroom)) == ["Ada", "Eve"]


def test_renaming_keeps_the_link(classroom, instructor):
    instructor.post(f"/classes/{classroom.token}/manage/", {"name": "Autumn"})

    assert Classroom.objects.get(join_token=classroom.join_token).name == "Autumn"


@pytest.mark.parametrize("how", ["leave", "remove", "delete", "delete the instructor"])
def test_every_way_out_ends_the_sharing_and_keeps_progress(classroom, instructor, learner, how):
    pass_lessons(learner)
    join(learner, classroom)
    attempts, base = who(learner).attempts.count(), classroom.get_absolute_url()
    browser, url = {
        "leave": (learner, f"{base}leave/"),
        "remove": (instructor, f"{base}remove/{Membership.objects.get().pk}/"),
        "delete": (instructor, f"{base}delete/"),
        "delete the instructor": (instructor, "/account/delete/"),
    }[how]

    browser.get(url)
    assert names(classroom) == ["Ada"]
    for _ in range(2):
        browser.post(url, {"password": PASSWORD})

    assert names(classroom) == []
    assert who(learner).attempts.count() == attempts > 0


def test_a_member_cannot_be_removed_through_another_class(classroom, learner, stranger):
    join(learner, classroom)
    other = make_class(become_instructor(stranger, "Alan"))

    stranger.post(f"/classes/{other.token}/remove/{Membership.objects.get().pk}/")

    assert names(classroom) == ["Ada"]


def test_joining_on_two_devices_then_signing_in_is_one_place(classroom, learner):
    sign_up(learner)
    join(learner, classroom, "Ada")
    phone = Client()
    join(phone, classroom, "Ada Lovelace")

    sign_in(phone)

    assert names(classroom) == ["Ada Lovelace"]
    assert Learner.objects.get(memberships__classroom=classroom) == who(learner)


@pytest.mark.parametrize("url", ["/account/", "/progress/"])
def test_classes_are_linked_from(learner, url):
    assert 'href="/classes/"' in learner.get(url).text


@pytest.mark.parametrize(("host", "warned"), [("127.0.0.1:8000", True), ("10.0.0.7:8000", False)])
def test_a_link_that_nobody_else_can_open_says_so(instructor, classroom, settings, host, warned):
    settings.ALLOWED_HOSTS = ["*"]
    page = instructor.get(classroom.get_absolute_url(), headers={"Host": host})

    assert ("works only on this machine" in page.text) == warned
