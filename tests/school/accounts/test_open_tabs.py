"""A form that is still open when the browser changes hands."""

import re

import pytest
from django.test import Client

from courseapp.learn.quizzes.models import Draft
from courseapp.school.classes.models import Membership
from tests.learn.quizzes.course import PAIR, save_draft, submit
from tests.school.accounts.people import (
    counts,
    give_one_of_everything,
    sign_in,
    sign_up,
    start_anonymously,
    who,
)

pytestmark = pytest.mark.usefixtures("sample_course")
PAGE = {"Accept": "text/html"}


def owner_on(browser, url="/lessons/basics/"):
    return re.findall(r'name="owner" value="([^"]+)"', browser.get(url).text)[0]


def test_an_answer_waits_for_its_owner_to_sign_in_again(learner):
    sign_up(learner)
    owner = owner_on(learner)
    learner.post("/account/sign-out/")

    assert save_draft(learner, PAIR, {"bill": "17"}, owner=owner).status_code == 403
    refused = submit(learner, PAIR, {"bill": "17"}, owner=owner, headers=PAGE)
    assert (refused.status_code, 'value="17"' in refused.text) == (403, True)
    assert not Draft.objects.exists()

    sign_in(learner)
    submit(learner, PAIR, {"bill": "17"}, owner=owner)
    assert who(learner).attempts.get().given == ("17",)


@pytest.mark.parametrize(("work", "attempts"), [("mine", 1), ("other", 0)])
def test_an_anonymous_tab_writes_to_an_account_only_if_the_work_was_claimed(
    learner, work, attempts
):
    sign_up(Client(), "Bob")
    save_draft(learner, PAIR, {"memory": "provider"})
    owner = owner_on(learner)
    sign_in(learner, "Bob", work=work)

    submit(learner, PAIR, {"bill": "17"}, owner=owner)

    assert who(learner).attempts.count() == attempts


def test_a_join_form_left_open_makes_no_second_row(learner):
    classroom = give_one_of_everything(start_anonymously(learner)).classrooms.get()
    url = f"/classes/join/{classroom.join_token}/"
    owner = owner_on(learner, url)
    learner.post("/account/leave/")

    assert learner.post(url, {"name": "Ada L", "owner": owner}).status_code == 403
    assert [*Membership.objects.values_list("name", flat=True)] == ["Ada"]


@pytest.mark.parametrize(
    ("page", "action", "fields"),
    [
        ("/lessons/basics/", "/progress/lessons/basics/reading/", {"finished": "1"}),
        ("/playground/", "/playground/", {"prompt": "Is A7 in stock?"}),
        ("/traffic/", "/traffic/clear/", {}),
        ("/traffic/", "/traffic/script/", {"kind": "say", "text": "Hello."}),
    ],
)
def test_no_form_left_open_changes_the_next_persons_record(learner, page, action, fields):
    bobs_browser = Client()
    sign_up(bobs_browser, "Bob")
    bobs_browser.post("/traffic/start/")
    give_one_of_everything(start_anonymously(learner))
    forms = learner.get(page).text.split("<form")
    form = next(form for form in forms if re.search(f'action="{action}["#?]', form))
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))
    sign_in(learner, "Bob", work="other")
    before = counts(who(learner))

    refused = learner.post(action, hidden | fields)

    assert (refused.status_code, "Nothing was saved" in refused.text) == (403, True)
    assert counts(who(learner)) == before


def test_the_tab_of_a_deleted_learner_writes_nothing_for_the_next_person(learner):
    save_draft(learner, PAIR, {"memory": "provider"})
    owner = owner_on(learner)
    learner.post("/account/delete/")

    assert submit(learner, PAIR, {"bill": "17"}, owner=owner).status_code == 403
    assert who(learner) is None


def test_a_reset_opened_before_a_merge_leaves_the_account_alone(learner):
    sign_up(Client(), "Bob")
    submit(learner, PAIR, {"bill": "17"})
    owner = owner_on(learner, "/account/reset/")
    sign_in(learner, "Bob")

    assert (
        "Nothing was reset" in learner.post("/account/reset/", {"owner": owner}, follow=True).text
    )
    assert who(learner).attempts.count() == 1
