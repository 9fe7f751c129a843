from dataclasses import replace

import pytest
from django.db import OperationalError
from django.test import Client
from django.urls import get_resolver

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


def program(**headers):
    return Client(HTTP_X_FORWARDED_FOR="203.0.113.7", **headers)


def refusals(browser, url, times):
    return [browser.post(url).status_code == 429 for _ in range(times)]


def test_every_limit_names_a_real_route():
    for name in limits.LIMITS.keys() - {"mock"}:
        namespace, _, view = name.partition(":")
        patterns = get_resolver().namespace_dict[namespace][1].url_patterns
        assert not view or view in {pattern.name for pattern in patterns}


@pytest.mark.parametrize(
    "url",
    [
        "/account/sign-up/",
        "/account/import/",
        "/inspector/",
        "/answers/any/",
        "/answers/any/draft/",
        "/progress/lessons/any/reading/",
    ],
)
def test_one_person_is_stopped_before_their_classroom_is(url):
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
    "spelling",
    [
        " " * 2000 + "ada@bücher.example",
        "\u3000\t" * 600 + "ada@bücher.example\r\n",
        "ＡＤＡ@BU\u0308CHER.example",
        "ada@xn--bcher-kva.example.",
        "a.d.a+course@bücher.example",
        '"a\\da"@bücher.example',
    ],
    ids=["spaces", "other spaces", "Unicode forms", "punycode", "dots and a tag", "quoted"],
)
def test_every_spelling_of_an_address_counts_against_one_inbox(spelling):
    statuses = [
        visitor(f"203.0.113.{n}").post("/account/password/forgotten/", {"email": email}).status_code
        for n, email in enumerate(["ada@bücher.example"] * 2 + [spelling, "bob@bücher.example"])
    ]

    assert statuses == [200, 200, 429, 200]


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

    assert refusals(visitor(), CHAT, 5) == [False] * 4 + [True]
    assert refusals(program(HTTP_X_API_KEY="another"), CHAT, 3) == [False, False, True]


@pytest.mark.parametrize(
    "classmate",
    [
        {"HTTP_AUTHORIZATION": "Bearer ada"},
        {"HTTP_X_API_KEY": "ada"},
        {"HTTP_X_GOOG_API_KEY": "ada"},
        {"HTTP_USER_AGENT": "OpenAI/JS 6.1"},
        {"HTTP_X_STAINLESS_OS": "MacOS"},
    ],
)
def test_a_runaway_loop_leaves_the_mock_to_its_classmates(classmate):
    assert refusals(program(), CHAT, 10) == [False] * 2 + [True] * 8

    assert refusals(program(**classmate), CHAT, 1) == [False]


def test_a_key_in_the_url_tells_programs_apart_too():
    refusals(program(), f"{CHAT}?key=loop", 10)

    assert refusals(program(), f"{CHAT}?key=ada", 1) == [False]


def test_amazons_sdk_is_one_program_although_it_signs_each_request_afresh():
    statuses = [
        program(
            HTTP_AUTHORIZATION=f"AWS4-HMAC-SHA256 Credential=ada/2026/us-east-1, Signature={n}",
            HTTP_USER_AGENT=f"Boto3/1.40 m/Z,{n} cfg/retry-mode#legacy",
        )
        .post(CHAT)
        .status_code
        for n in range(3)
    ]

    assert statuses == [400, 400, 429]


def test_a_refusal_says_what_to_do():
    refusals(program(), CHAT, 2)
    assert "send any other API key" in program().post(CHAT).json()["error"]["message"]

    classmate = program(HTTP_X_API_KEY="ada")
    refusals(classmate, CHAT, 1)
    assert "Your network" in classmate.post(CHAT).json()["error"]["message"]


def test_browsers_that_have_saved_nothing_are_told_apart_too():
    first, second = program(), program()
    for browser in (first, second):
        browser.get("/inspector/")
        browser.cookies.pop("learner", None)

    assert refusals(first, "/inspector/", 5) == [False, False, True, True, True]
    assert refusals(second, "/inspector/", 1) == [False]


def test_the_mock_carries_on_without_the_database(monkeypatch):
    def fail(allowances):
        raise OperationalError

    monkeypatch.setattr(limits, "spend", fail)

    assert visitor().post(CHAT, "{}", "application/json").status_code == 400


def test_there_are_no_limits_in_local_use(settings):
    settings.PUBLIC_URL = ""

    assert not any(refusals(visitor(), CHAT, 5) + refusals(visitor(), "/account/sign-up/", 5))
    assert not Tally.objects.exists()
