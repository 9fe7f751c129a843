"""Registering a dialect is all that it takes for the whole site to speak it."""

import json
import re
import sys

import pytest

from courseapp.learn.course.lessons import load_lessons
from tests.live import Server
from tests.practice.playground.browsing import fields
from tests.reliability.visitor import Visitor

ASKED = {"who": "user", "bits": [{"say": "When is high tide in Falmouth?"}]}
SHAPE = {"type": "object", "required": ["harbour"], "properties": {"harbour": {"type": "string"}}}
BODY = {"model": "mock", "turns": [ASKED], "offers": [{"name": "get_tide", "shape": SHAPE}]}
CALLED = {"who": "assistant", "bits": [{"ticket": "t1", "ask": "get_tide", "with": "{}"}]}
UNANSWERED = BODY | {"turns": [ASKED, CALLED, ASKED]}


class WithParley(Server):
    program = (sys.executable, "-m", "tests.engine.providers.made_up")


@pytest.fixture(scope="module")
def visitor(tmp_path_factory):
    with WithParley(tmp_path_factory.mktemp("parley")) as server, Visitor(server) as browser:
        yield browser


def test_the_mock_api_answers_in_it(visitor):
    [call] = visitor.post("/mock/parley", json=BODY).json()["turn"]["bits"]
    assert (call["ask"], json.loads(call["with"])) == ("get_tide", {"harbour": "Falmouth"})


def test_the_mock_api_refuses_in_it(visitor):
    response = visitor.post("/mock/parley", json=UNANSWERED)
    assert (response.headers["X-Mock-Rule"], [*response.json()]) == ("unanswered-call", ["sorry"])


def test_it_fails_in_plain_words_and_the_traffic_page_draws_it(visitor):
    page = visitor.submit("/traffic/start/", follow_redirects=True).text
    url = re.search(r'id="base-url" value="(.+?)"', page)[1] + "/parley"
    failed, retried = (visitor.post(url, json=BODY | {"model": "mock-overloaded"}) for _ in "12")
    assert (failed.status_code, failed.json()) == (503, {"sorry": "The server is overloaded."})
    assert retried.status_code == 200
    assert "Call get_tide" in visitor.get("/traffic/").text


def test_the_inspector_reads_it(visitor):
    page = visitor.submit("/inspector/", {"text": json.dumps(UNANSWERED)}).text
    assert "turns[1].bits[0]" in page


def test_the_playground_runs_in_it(visitor):
    form = fields(visitor.get("/playground/?dialect=parley"))
    form |= {"prompt": "How many of A7 are in stock?"}
    run = visitor.submit("/playground/", form, follow_redirects=True).raise_for_status()
    turns = visitor.get(f"{run.url.path}export/transcript.json").json()["turns"]
    assert "4 units" in turns[-1]["bits"][0]["say"]


@pytest.mark.parametrize("dialect", ["openai-chat", "parley"])
def test_every_lesson_and_the_reference_still_render(visitor, dialect):
    for url in [
        "/",
        "/reference/",
        "/labs/round-trip/",
        *(lesson.url for lesson in load_lessons()),
    ]:
        assert visitor.get(url, params={"dialect": dialect}).status_code == 200, url
