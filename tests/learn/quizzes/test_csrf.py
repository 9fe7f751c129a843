import re

import pytest
from django.test import Client

pytestmark = pytest.mark.usefixtures("db", "sample_course")


def token_in_lesson(browser):
    page = browser.get("/lessons/basics/").text
    [token] = set(re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page))
    return token


def post_with(browser, token):
    return browser.post("/exam/", {"csrfmiddlewaretoken": token}).status_code


def test_every_page_masks_the_secret_afresh_and_django_accepts_each_token():
    browser = Client(enforce_csrf_checks=True)
    tokens = [token_in_lesson(browser) for _ in range(10)]
    assert len({token[:32] for token in tokens}) == len({token[32:] for token in tokens}) == 10
    assert not any(browser.cookies["csrftoken"].value in token for token in tokens)
    assert {post_with(browser, token) for token in tokens} == {302}


def test_another_browsers_token_is_refused():
    mine, theirs = Client(enforce_csrf_checks=True), Client()
    for browser in (mine, theirs):
        token_in_lesson(browser)
    assert post_with(mine, token_in_lesson(theirs)) == 403


def test_a_damaged_cookie_is_replaced():
    browser = Client(enforce_csrf_checks=True)
    browser.cookies["csrftoken"] = "<" * 32
    assert post_with(browser, token_in_lesson(browser)) == 302
