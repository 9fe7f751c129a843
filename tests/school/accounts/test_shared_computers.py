"""Two people, or two tabs, at one browser."""

import re

import pytest
from django.test import Client

from courseapp.school.accounts.models import Account
from tests.learn.quizzes.course import form, question
from tests.school.accounts.people import (
    PASSWORD,
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    signed_in_as,
    start_anonymously,
    who,
)

ACTIONS = pytest.mark.parametrize("url", ["/account/delete/", "/account/reset/"])


@pytest.fixture
def carol(learner):
    return give_one_of_everything(start_anonymously(learner))


def confirmation(browser, url):
    [owner] = re.findall(r'name="owner" value="([^"]+)"', browser.get(url).text)
    return {"owner": owner, "password": PASSWORD}


def test_signing_in_asks_about_the_browsers_work_and_waits_for_the_answer(learner, carol):
    sign_up(Client(), "Bob")
    assert "Is the work" not in Client().get("/account/sign-in/").text

    asked = sign_in(learner, "Bob", work="").text

    assert "a place in Spring as Ada" in asked
    assert "2 answers" in asked
    assert (signed_in_as(learner), who(learner)) == (None, carol)


@pytest.mark.parametrize("enter", [sign_in, sign_up])
def test_work_that_is_somebody_elses_stays_theirs_and_is_there_afterwards(learner, carol, enter):
    before = counts(carol)
    if enter is sign_in:
        sign_up(Client(), "Bob")

    enter(learner, "Bob", work="other")

    assert signed_in_as(learner) == "Bob"
    assert not any(counts(who(learner)).values())
    learner.post("/account/sign-out/")
    assert (who(learner), counts(carol)) == (carol, before)


def test_an_anonymous_learner_can_leave_the_computer_and_stays_on_the_roster(learner, carol):
    before = counts(carol)

    reply = learner.post("/account/leave/?next=/labs/", confirmation(learner, "/account/leave/"))

    assert (reply.url, who(learner), counts(carol)) == ("/labs/", None, before)
    assert "storage" in reply["Clear-Site-Data"]


@ACTIONS
def test_confirming_after_signing_out_does_nothing_and_asks_to_sign_in(learner, carol, url):
    sign_up(learner)
    before, fields = counts(carol), confirmation(learner, url)
    learner.post("/account/sign-out/")

    reply = learner.post(url, fields, follow=True)

    assert reply.redirect_chain == [(f"/account/sign-in/?next={url}", 302)]
    assert "because you are signed out" in reply.text
    assert counts(carol) == before


@ACTIONS
def test_a_page_opened_for_one_person_never_acts_on_another(learner, stranger, carol, url):
    sign_up(learner)
    sign_up(stranger, "Bob")
    before, bobs = counts(carol), confirmation(stranger, url)

    assert "Nothing was" in learner.post(url, bobs, follow=True).text
    assert (counts(carol), Account.objects.count()) == (before, 2)


@pytest.mark.parametrize("url", ["/account/delete/", "/account/reset/", "/account/export/"])
def test_a_visitor_with_no_data_is_told_so(learner, url):
    assert "You are not signed in" in learner.get(url, headers={"Accept": "text/html"}).text


def test_a_double_click_on_delete_still_says_that_it_is_done(learner, carol):
    sign_up(learner)
    fields = confirmation(learner, "/account/delete/")
    for _ in range(2):
        assert "has been deleted" in learner.post("/account/delete/", fields, follow=True).text


@pytest.mark.parametrize(("origin", "offered"), [("http://testserver", True), ("null", False)])
def test_a_form_from_before_a_sign_in_can_be_sent_again_if_it_is_this_sites(db, origin, offered):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": origin})
    typed = form({"write-first-result": "my answer"})
    assert question("write-first-result").field in typed

    reply = browser.post("/answers/lesson.round-trip.by-hand/", typed)

    assert reply.status_code == 403
    assert ("my answer" in reply.text) == ("Send it again" in reply.text) == offered


@pytest.mark.parametrize("url", ["/", "/labs/", "/playground/", "/progress/"])
def test_an_anonymous_learners_pages_are_never_stored(learner, carol, url):
    assert "no-store" in learner.get(url)["Cache-Control"]


def test_signing_in_over_another_account_hands_the_browser_over(learner):
    sign_up(Client(), "Bob")
    sign_up(learner)

    assert "handover" not in sign_in(learner).cookies
    assert "handover" in sign_in(learner, "Bob").cookies
