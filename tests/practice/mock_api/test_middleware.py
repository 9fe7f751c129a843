"""Model calls are answered ahead of most middleware, and keep what that would have given them."""

import json

import pytest
from django.test import Client

from courseapp.engine.mock.serving import provider


def call(**headers):
    body = {"model": "mock", "messages": [{"role": "user", "content": "Hello"}]}
    response = Client(raise_request_exception=False).post(
        "/mock/v1/chat/completions", body, content_type="application/json", headers=headers
    )
    return f"{response.status_code} {response.reason_phrase}", response.headers, response.content


def test_a_call_is_answered_as_json_that_no_browser_sniffs():
    status, headers, content = call()
    assert (status, headers["X-Content-Type-Options"]) == ("200 OK", "nosniff")
    assert json.loads(content)["choices"][0]["finish_reason"] == "stop"


def test_a_host_that_the_site_does_not_answer_to_is_refused():
    assert call(host="other.example")[0] == "400 Bad Request"


@pytest.mark.parametrize("error", [ValueError, RecursionError])
def test_a_crash_is_a_500_that_gives_nothing_away(monkeypatch, error):
    def crash(*args, **kwargs):
        raise error("private words")

    monkeypatch.setattr(provider, "answer", crash)
    status, _, content = call()
    assert status == "500 Internal Server Error"
    assert b"private words" not in content
