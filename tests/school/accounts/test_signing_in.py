import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.test import Client
from django.utils import timezone

from courseapp.school.accounts.models import Account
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


def copy_of(browser):
    twin = Client()
    twin.cookies.load({name: cookie.value for name, cookie in browser.cookies.items()})
    return twin


def test_signing_up_keeps_what_was_done_and_it_follows_to_another_device(learner, stranger):
    ada = give_one_of_everything(start_anonymously(learner))
    before = counts(ada)

    sign_up(learner)
    sign_in(stranger)

    assert who(learner) == who(stranger) == ada
    assert counts(ada) == before


def test_signing_in_adds_what_this_browser_did(learner, stranger):
    give_one_of_everything(start_anonymously(learner))
    sign_up(learner)
    give_one_of_everything(start_anonymously(stranger))

    sign_in(stranger)

    assert who(learner).attempts.count() == 4


def test_signing_in_over_another_account_merges_nothing(learner, stranger):
    sign_up(stranger, "Grace")
    ada = give_one_of_everything(start_anonymously(learner))
    sign_up(learner)

    sign_in(learner, "Grace")

    assert not who(learner).attempts.exists()
    assert ada.attempts.count() == 2


def test_the_cookie_from_before_signing_up_no_longer_opens_the_learner(learner):
    ada = give_one_of_everything(start_anonymously(learner))
    thief = copy_of(learner)

    sign_up(learner)

    assert who(copy_of(thief)) is None
    sign_up(thief, "Mallory")
    assert who(thief) != ada


def test_signing_out_leaves_nothing_for_the_next_person(learner):
    give_one_of_everything(start_anonymously(learner))
    sign_up(learner)
    assert "no-store" in learner.get("/account/")["Cache-Control"]
    kept_cookies = copy_of(learner)

    response = learner.post("/account/sign-out/")

    assert "storage" in response["Clear-Site-Data"]
    assert who(learner) is None
    assert who(kept_cookies) is None


def test_a_stray_sign_out_does_not_lose_an_anonymous_learner(learner):
    ada = start_anonymously(learner)

    learner.post("/account/sign-out/")

    assert who(learner) == ada


@pytest.mark.parametrize("typed", ["ÉLODIE STRASSE", " élodie  straße ", "elodie@EXAMPLE.org"])
def test_names_and_addresses_match_in_any_case(learner, stranger, typed):
    sign_up(learner, "Élodie Straße", "Elodie@example.org")

    sign_in(stranger, typed)

    assert signed_in_as(stranger) == "Élodie Straße"


@pytest.mark.parametrize(
    ("details", "error"),
    [
        ({"name": "ÉLODIE"}, "That name is taken"),
        ({"name": "e\u0301lodie"}, "That name is taken"),
        ({"email": "ELODIE@example.org"}, "Another account has that"),
        ({"name": "a@b.org"}, "cannot contain @"),
        ({"name": "a\u202eb"}, "control characters"),
        ({"name": "a\x00b"}, "Null characters"),
        ({"name": "\u200b"}, "needs a letter"),
        ({"name": "\ufdfa" * 10}, "at most 60"),
        ({"password": "short"}, "too short"),
        ({"password": "password123"}, "too common"),
    ],
)
def test_a_refused_sign_up_says_why(learner, stranger, details, error):
    sign_up(learner, "Élodie", "elodie@example.org")

    assert error in sign_up(stranger, **details).text
    assert Account.objects.count() == 1


def test_any_number_of_accounts_may_have_no_address(learner, stranger):
    sign_up(learner, "Ada")
    sign_up(stranger, "Grace")

    assert Account.objects.count() == 2


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/labs/", "/labs/"), ("//example.org/", "/account/"), ("/%0Aa", "/account/")],
)
def test_signing_in_leads_on_only_within_the_site(learner, stranger, wanted, reached):
    sign_up(learner)

    assert sign_in(stranger, url=f"/account/sign-in/?next={wanted}").url == reached


def test_guessing_pauses_one_name_from_one_address_for_a_while(learner, stranger, settings):
    sign_up(learner, "Ada")
    sign_up(Client(), "Grace")
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in(stranger, "ada" if attempt % 2 else "ADA", "a wrong guess")

    refused = sign_in(stranger)

    assert (refused.status_code, refused["Retry-After"]) == (429, "900")
    assert "a wrong guess" not in str(list(AccessAttempt.objects.values()))
    assert sign_in(Client(), "Grace").status_code == 302
    assert sign_in(Client(), REMOTE_ADDR="127.0.0.9").status_code == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(stranger).status_code == 302


def test_changing_the_password_signs_other_browsers_out(learner, stranger):
    sign_up(learner)
    sign_in(stranger)
    new = "harbour gull rope"

    learner.post(
        "/account/password/", {"old_password": PASSWORD, "new_password1": new, "new_password2": new}
    )

    assert (signed_in_as(learner), signed_in_as(stranger)) == ("Ada", None)
    assert sign_in(stranger, password=new).status_code == 302


def test_changing_the_address_takes_the_password(learner):
    sign_up(learner)

    learner.post("/account/email/", {"email": "thief@example.org", "password": "guess"})
    assert Account.objects.get().email == ""

    learner.post("/account/email/", {"email": "Ada@example.org", "password": PASSWORD})
    assert Account.objects.get().email_key == "ada@example.org"


def focused(response):
    return re.findall(r'<input [^>]*name="(\w+)"[^>]* autofocus', response.text)


def test_a_form_opens_at_the_field_that_needs_attention(learner):
    assert focused(learner.get("/account/sign-up/")) == ["username"]
    assert focused(sign_up(learner, email="nowhere", password="short")) == ["email"]
    assert focused(sign_up(learner, password="short")) == ["password"]
    assert focused(sign_in(learner, password="wrong")) == ["password"]
    sign_up(learner)
    mistyped = {"old_password": PASSWORD, "new_password1": "one long phrase", "new_password2": "x"}
    assert focused(learner.post("/account/password/", mistyped)) == ["old_password"]


@pytest.mark.parametrize("smtp_url", ["", "smtp://localhost"])
def test_a_reset_by_email_is_promised_only_where_email_is_sent(learner, settings, smtp_url):
    settings.SMTP_URL = smtp_url
    promise = "reset a forgotten password"

    assert (promise in learner.get("/account/sign-up/").text) == bool(smtp_url)
    sign_up(learner)
    assert (promise in learner.get("/account/").text) == bool(smtp_url)
