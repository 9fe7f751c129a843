import html
import re

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.practice.traffic import script
from courseapp.practice.traffic.models import ScriptStep
from tests.engine.wire.generated import answered
from tests.practice.mock_api.calling import asking

CHAT = DIALECTS["openai-chat"]


def queue(browser, kind, **fields):
    return browser.post("/traffic/script/", {"kind": kind, **fields})


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@pytest.mark.parametrize("stream", [False, True])
def test_one_script_plays_in_every_dialect_and_then_the_model_does(learner, agent, dialect, stream):
    queue(learner, "failure", failure="server-error")
    queue(learner, "call", name="get_tide", arguments='{\r\n "harbour": "Fowey"\r\n}')
    queue(learner, "call", name="get_moon", parallel="on")
    queue(learner, "text", text="Soon.\r\nVery soon.")
    request = asking(stream=stream)

    assert agent.send(dialect, request).status_code == 500
    message = agent.reply(dialect, request).message
    calls = [(call.name, call.args) for call in message.calls]
    assert calls == [("get_tide", {"harbour": "Fowey"}), ("get_moon", {})]
    request.messages += [message, *(answered(call.id, "06:10") for call in message.calls)]
    assert agent.reply(dialect, request).message.text == "Soon.\nVery soon."
    assert agent.reply(dialect, asking()).message.calls[0].args == {"harbour": "Falmouth"}


def test_parallel_left_ticked_drops_no_step_of_another_kind(learner, agent):
    queue(learner, "call", name="get_tide")
    queue(learner, "text", text="Soon.", parallel="on")
    queue(learner, "call", name="get_moon", parallel="on")
    queue(learner, "failure", failure="overloaded", parallel="on")
    steps = [(len(step.call_list), step.text, step.failure) for step in ScriptStep.objects.all()]
    assert steps == [(1, "", ""), (0, "Soon.", ""), (1, "", ""), (0, "", "overloaded")]


@pytest.mark.parametrize(
    ("fields", "rule"),
    [
        ({"fault": "broken-json"}, "malformed-arguments"),
        ({"fault": "cut-off"}, "failed-generation"),
        ({"fault": "as-text"}, "failed-generation"),
        ({"name": "get_tides"}, "undeclared-call"),
        ({"arguments": '{"harbour": 7}'}, "arguments-break-schema"),
    ],
)
def test_a_faulty_call_can_be_scripted_and_the_page_names_its_fault(learner, agent, fields, rule):
    queue(learner, "call", **{"name": "get_tide", "arguments": '{"harbour": "Fowey"}'} | fields)
    agent.reply(CHAT, asking())
    page = learner.get("/traffic/").text
    assert (f"#rule-{rule}" in page, "in the reply to request 1" in page) == (True, True)
    paste = html.unescape(re.search(r'name="text" value="([^"]*)"', page)[1])
    assert f"#rule-{rule}" in learner.post("/inspector/", {"text": paste}).text


def test_a_refused_request_or_a_count_uses_up_no_reply(learner, agent):
    queue(learner, "text", text="Still here.")
    assert agent.send(CHAT, asking(answered("call_9", "06:10"))).status_code == 400
    assert agent.post("/v1/chat/completions", "{").status_code == 400
    assert agent.post("/v1/responses/input_tokens", {"input": "Hi"}).status_code == 200
    assert agent.reply(CHAT, asking()).message.text == "Still here."


def test_a_script_is_its_learners_alone(learner, stranger, start, agent):
    queue(learner, "text", text="Mine.")
    assert start(stranger).reply(CHAT, asking()).message.calls
    stranger.post("/traffic/script/remove/", {"steps": ScriptStep.objects.get().pk})
    assert "Mine." in learner.get("/traffic/").text
    learner.post("/traffic/script/remove/", {"steps": f"{ScriptStep.objects.get().pk} x {10**30}"})
    assert not ScriptStep.objects.exists()


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        ("call", {"name": "get_tide", "arguments": "{harbour: 1}"}, "line 1, column 2"),
        ("call", {"name": "get_tide", "arguments": "[1729]"}, "one JSON object"),
        ("call", {"arguments": "1729"}, "Name the tool"),
        ("text", {"text": "y" * 4001}, "at most 4000"),
        ("text", {"name": "get_tide"}, "Write what the model should say"),
        ("failure", {"failure": "gremlins"}, "not one of the available choices"),
    ],
)
def test_a_faulty_step_is_explained_and_what_was_typed_stays(learner, agent, kind, fields, words):
    response = queue(learner, kind, **fields)
    assert (response.status_code, ScriptStep.objects.count()) == (422, 0)
    assert all(text in response.text for text in (words, *fields.values()))


def test_a_full_script_says_so(learner, agent, monkeypatch):
    monkeypatch.setattr(script, "MAX_STEPS", 1)
    monkeypatch.setattr(script, "MAX_CALLS", 1)
    queue(learner, "call", name="one")
    assert "up to 1 replies" in queue(learner, "call", name="two").text
    assert "up to 1 calls" in queue(learner, "call", name="two", parallel="on").text
