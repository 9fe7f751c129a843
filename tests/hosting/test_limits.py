from dataclasses import replace

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import get_resolver, reverse

from courseapp.hosting import limits
from courseapp.hosting.models import Tally
from tests.school.accounts.people import sign_up

CHAT = "/mock/v1/chat/completions"


@pytest.fixture(autouse=True)
def public(settings, monkeypatch, db):
    """A public site that allows two requests a person and three an address."""
    settings.PUBLIC_URL = "http://testserver"
    for name, limit in limits.LIMITS.items():
        smaller = replace(limit, per_address=3, per_person=limit.per_person and 2)
        monkeypatch.setitem(limits.LIMITS, name, smaller)


def visitor(address="203.0.113.7"):
    browser = Client(HTTP_X_FORWARDED_FOR=address)
    browser.get("/account/")
    return browser


def refusals(browser, url, times):
    return [browser.post(url).status_code == 429 for _ in range(times)]


def test_every_limit_names_a_real_route():
    for name in limits.LIMITS.keys() - {"mock"}:
        namespace, _, view = name.partition(":")
        patterns = get_resolver().namespace_dict[namespace][1].url_patterns
        assert not view or view in {pattern.name for pattern in patterns}


@pytest.mark.parametrize("name", ["accounts:sign_up", "accounts:import", "inspector:home"])
def test_one_person_is_stopped_before_their_classroom_is(name):
    url = reverse(name)

    assert refusals(visitor(), url, 5) == [False, False, True, True, True]
    assert refusals(visitor(), url, 2) == [False, True]
    assert refusals(visitor("203.0.113.8"), url, 1) == [False]


def test_a_refusal_says_how_long_to_wait_and_the_window_ends():
    browser = visitor()
    refusals(browser, "/account/sign-up/", 2)

    refused = sign_up(browser)
    assert 0 < int(refused["Retry-After"]) <= 3600
    assert "too many requests" in refused.text
    assert browser.get("/account/sign-up/").status_code == 200

    Tally.objects.update(window_ends=0)
    assert refusals(browser, "/account/sign-up/", 3) == [False, False, True]


def test_refused_requests_store_nothing():
    for _ in range(10):
        visitor().post("/account/sign-up/")

    assert Tally.objects.count() == 3 + 1


def test_one_inbox_cannot_be_flooded_from_many_addresses():
    statuses = [
        visitor(f"203.0.113.{n}").post("/account/password/forgotten/", {"email": email}).status_code
        for n, email in enumerate(["a@example.org", "A@example.org", "a@EXAMPLE.org"])
    ]

    assert statuses == [200, 200, 429]


@pytest.mark.parametrize(
    ("path", "sign"),
    [
        ("/v1/chat/completions", '"param"'),
        ("/v1/messages", '"rate_limit_error"'),
        ("/v1beta/models/mock:generateContent", '"RESOURCE_EXHAUSTED"'),
    ],
)
@pytest.mark.parametrize("base", ["/mock", "/labs/api/any-token"])
def test_an_sdk_is_refused_in_its_providers_envelope(base, path, sign):
    sdk = visitor()
    refusals(sdk, base + path, 3)

    refused = sdk.post(base + path)

    assert refused.status_code == 429
    assert 0 < int(refused["Retry-After"]) <= 60
    assert refused.json()["error"]
    assert sign in refused.text


def test_an_operator_can_make_room_for_a_bigger_school(settings):
    settings.ADDRESS_LIMIT_FACTOR = 2

    assert refusals(visitor(), CHAT, 7) == [False] * 6 + [True]


def test_the_mock_carries_on_without_the_database(monkeypatch):
    def fail(allowances):
        raise OperationalError

    monkeypatch.setattr(limits, "spend", fail)

    assert visitor().post(CHAT, "{}", "application/json").status_code == 400


def test_there_are_no_limits_in_local_use(settings):
    settings.PUBLIC_URL = ""

    assert not any(refusals(visitor(), CHAT, 5) + refusals(visitor(), "/account/sign-up/", 5))
    assert not Tally.objects.exists()
