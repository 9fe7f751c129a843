import html
import json
import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from courseapp.engine.providers import DIALECTS
from courseapp.practice.labs.models import LabEndpoint
from courseapp.practice.traffic import journal
from courseapp.practice.traffic.models import JournalEntry, TrafficEndpoint
from courseapp.school.accounts.ownership import merge
from courseapp.web.learners.models import Learner
from tests.engine.wire.generated import answered, said
from tests.practice.mock_api.calling import QUESTION, asking
from tests.school.accounts.people import who

CHAT, RESPONSES = DIALECTS["openai-chat"], DIALECTS["openai-responses"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def conversations(learner):
    listed = learner.get("/traffic/").context["conversations"]
    return [(conversation.title, len(conversation.entries)) for conversation in listed]


def follow(request, reply):
    request.messages += [reply.message, answered(reply.message.calls[0].id, "06:10")]
    return request


def wait(**time):
    JournalEntry.objects.update(received_at=F("received_at") - timedelta(**time))


def test_looking_stores_nothing_and_asking_twice_gives_one_url(learner):
    assert "Get my base URL" in learner.get("/traffic/").text
    assert not Learner.objects.exists()
    learner.post("/traffic/start/")
    learner.post("/traffic/start/")
    url = f"http://testserver/traffic/api/{TrafficEndpoint.objects.get().token}"
    assert learner.get("/traffic/?with=strands").text.count(url) == 2


@every_dialect
@pytest.mark.parametrize("stream", [False, True])
def test_a_tool_loop_is_drawn_as_one_conversation(learner, agent, dialect, stream):
    request = asking(stream=stream)
    agent.reply(dialect, follow(request, agent.reply(dialect, request)))
    page = learner.get("/traffic/").text
    assert conversations(learner) == [(QUESTION, 2)]
    assert all(words in page for words in ("Call get_tide", "Request 2", "Marked lines are new"))


def test_interleaved_and_repeated_conversations_are_told_apart(learner, agent):
    fowey = "When is high tide in Fowey?"
    requests = [asking(), asking(messages=[said("user", fowey)])]
    replies = [agent.reply(CHAT, request) for request in requests]
    for request, reply in zip(requests, replies, strict=True):
        agent.reply(CHAT, follow(request, reply))
    agent.reply(CHAT, asking())
    assert conversations(learner) == [(QUESTION, 1), (fowey, 2), (QUESTION, 2)]


def test_a_retry_a_trimmed_history_and_a_stored_one_stay_in_their_conversation(learner, agent):
    request = asking(model="mock-overloaded")
    assert agent.send(RESPONSES, request).status_code == 503
    first = agent.reply(RESPONSES, request)
    result = answered(first.message.calls[0].id, "06:10")
    last = agent.reply(
        RESPONSES, asking(previous_response_id=f"resp_{first.id}", messages=[result])
    )
    agent.reply(RESPONSES, asking(messages=[last.message, said("user", "Thanks")]))
    assert conversations(learner) == [(QUESTION, 4)]
    assert "The provider holds the rest" in learner.get("/traffic/").text


def test_a_refusal_is_explained_and_opens_in_the_inspector(learner, agent):
    first = agent.reply(RESPONSES, asking())
    ignoring = asking(previous_response_id=f"resp_{first.id}", messages=[said("user", "Well?")])
    assert agent.send(RESPONSES, ignoring).status_code == 400

    page = learner.get("/traffic/").text
    assert "error in request 2" in page
    assert re.search(r'href="/lessons/[\w-]+/#[\w-]+">\s*Read the passage', page)
    paste = html.unescape(re.findall(r'name="text" value="([^"]*)"', page)[-1])
    assert "unanswered-call" in learner.post("/inspector/", {"text": paste}).text


def test_warnings_are_shown_although_the_request_is_answered(learner, agent):
    message = agent.reply(CHAT, asking()).message
    message.calls[0].arguments = '{"harbour": '
    request = asking(message, answered(message.calls[0].id, "06:10"), model="mock-lop")
    assert agent.send(CHAT, request).status_code == 200
    page = html.unescape(learner.get("/traffic/").text)
    assert "warning in request" in page
    assert "Did you mean 'mock-loop'?" in page


@every_dialect
@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("mock-dropped-stream", "Stream stopped"),
        ("mock-stream-error", "Error in the stream"),
        ("mock-refusal", "Declined"),
        ("mock-server-error", "The request is not at fault"),
    ],
)
def test_each_failure_is_named_on_the_page(learner, agent, dialect, model, words):
    agent.send(dialect, asking(model=model, stream=True))
    assert words in learner.get("/traffic/").text


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("/chat/completions", b"{}", "Did you mean /v1/chat/completions"),
        ("/v1/%00", b"", "There is nothing at"),
        ("/v1/messages", b"\xff\0<script>", "could not be read as JSON"),
        ("/v1/messages", b'{"messages": 7}', "Invalid request"),
        ("/v1/messages/count_tokens", b'{"messages": []}', "Token count"),
    ],
)
def test_a_request_that_reaches_no_model_is_shown_too(learner, agent, path, body, words):
    agent.post(path, body)
    page = learner.get("/traffic/").text
    assert words in page
    assert "<script>" not in page
    assert learner.get("/traffic/journal.json").json()["exchanges"][0]["response"]


def test_what_a_program_sends_stays_text(learner, agent):
    hostile = "<script>alert(1)</script>\0"
    request = asking(messages=[said("user", hostile)], model=f"mock-{hostile}\r\né")
    assert agent.send(CHAT, request).status_code == 200
    assert "<script>alert" not in learner.get("/traffic/").text
    assert "\0" not in "".join(map(str, JournalEntry.objects.values_list().get()))


def test_no_header_or_query_string_is_stored(agent):
    body = CHAT.encode_request(asking())
    response = agent.post("/v1/chat/completions?key=sk-secret", body, Authorization="sk-secret")
    assert (response.status_code, dict(response.cookies)) == (200, {})
    assert "sk-secret" not in str(JournalEntry.objects.values().get())


def test_nobody_else_can_read_or_clear_it(learner, stranger, start, agent):
    agent.send(CHAT, asking())
    start(stranger)
    stranger.post("/traffic/clear/")
    pinned = f"?conversation={JournalEntry.objects.get().conversation}"
    for path in ("/traffic/", "/traffic/live/", "/traffic/journal.json", f"{agent.base}/"):
        assert "Falmouth" not in stranger.get(path + pinned).text


def test_the_journal_is_downloaded_and_cleared(learner, agent):
    sent = agent.send(CHAT, asking())
    [entry] = learner.get("/traffic/journal.json").json()["exchanges"]
    assert (entry["request"], entry["response"]) == (CHAT.encode_request(asking()), sent.json())
    assert "/traffic/journal.json" in learner.get("/account/").text
    learner.post("/traffic/clear/")
    assert learner.get("/traffic/journal.json").json() == {"exchanges": []}


def test_the_oldest_requests_make_way(agent, monkeypatch):
    monkeypatch.setattr(journal, "MAX_REQUESTS", 3)
    for number in range(5):
        agent.send(CHAT, asking(messages=[said("user", f"Hello {number}")]))
    assert [entry.title for entry in JournalEntry.objects.all()] == [
        "Hello 2",
        "Hello 3",
        "Hello 4",
    ]
    room = JournalEntry.objects.last().size * 3 // 2
    monkeypatch.setattr(journal, "LOCAL_LIMITS", journal.Limits(room, room))
    agent.send(CHAT, asking(messages=[said("user", "Hello 5")]))
    assert JournalEntry.objects.get().title == "Hello 5"


def test_old_traffic_is_not_shown_even_before_it_is_pruned(learner, agent):
    agent.send(CHAT, asking())
    wait(days=7)
    assert conversations(learner) == []


@pytest.mark.parametrize(
    ("size", "public_url", "words"),
    [
        (50_000, "", "the end of a long request"),
        (3_000_000, "", "the end of a long request"),
        (300_000, "http://testserver", "too large to keep"),
    ],
)
def test_a_large_request_is_answered_and_its_page_stays_small(
    learner, agent, settings, size, public_url, words
):
    settings.PUBLIC_URL = public_url
    request = asking(messages=[said("system", "x" * size), *[said("user", QUESTION)] * 2])
    assert agent.reply(CHAT, request).message.calls
    page = learner.get("/traffic/").text
    assert (words in page, len(page) < 100_000) == (True, True)


def test_a_reply_too_large_to_keep_is_called_just_that(learner, agent, monkeypatch):
    monkeypatch.setattr(journal, "LOCAL_LIMITS", journal.Limits(100, 10_000))
    agent.post("/v1/responses", {"model": "mock", "input": "Hello"})
    page = learner.get("/traffic/").text
    assert ("The response was too large" in page, "Token count" in page) == (True, False)


def test_a_long_conversation_is_shown_in_parts(learner, agent):
    request = asking(model="mock-loop")
    for _ in range(16):
        follow(request, agent.reply(CHAT, request))
    last = learner.get("/traffic/").text
    first = learner.get(
        f"/traffic/?conversation={JournalEntry.objects.last().conversation}&page=1"
    ).text
    assert ("Request 16" in last, "Request 10" in last, "Request 10" in first) == (
        True,
        False,
        True,
    )


def test_polling_is_cheap_until_something_changes(learner, agent, django_assert_num_queries):
    url = f"/traffic/live/?seen={TrafficEndpoint.objects.get().version}"
    with django_assert_num_queries(2):
        assert learner.get(url).status_code == 204
    agent.send(CHAT, asking())
    assert "Request 1" in learner.get(url).text


def test_a_merge_leaves_both_browsers_urls_working_until_they_are_replaced(
    learner, stranger, start
):
    agents = [start(learner), start(stranger)]
    for browser in (learner, stranger):
        browser.post("/labs/round-trip/start/")
    labs = [f"/labs/api/{lab.token}/v1/chat/completions" for lab in LabEndpoint.objects.all()]
    body = json.dumps(CHAT.encode_request(asking()))

    merge(who(stranger), into=who(learner))

    assert [agent.send(CHAT, asking()).status_code for agent in agents] == [200, 200]
    assert len(conversations(learner)) == 2
    for url in labs:
        assert "Lab check failed" in Client().post(url, body, "application/json").text
        assert url.split("/")[3] in learner.get("/labs/round-trip/").text
    shown = learner.get("/traffic/").context["endpoint"].token
    learner.post("/traffic/replace/", {"token": shown})
    replaced = set(TrafficEndpoint.objects.values_list("token"))
    learner.post("/traffic/replace/", {"token": shown})
    assert [agent.send(CHAT, asking()).status_code for agent in agents] == [404, 404]
    assert set(TrafficEndpoint.objects.values_list("token")) == replaced


@every_dialect
def test_a_rate_limit_clears_by_waiting_and_not_by_haste(agent, dialect):
    request = asking(model="mock-rate-limited")
    assert agent.send(dialect, request).status_code == 429
    wait(seconds=-60)  # So that a slow machine does not count as waiting.
    assert agent.send(dialect, request).status_code == 429
    wait(seconds=61)
    assert agent.send(dialect, request).status_code == 200


@every_dialect
def test_a_prefix_seen_lately_at_this_url_counts_as_cached(stranger, start, agent, dialect):
    request = asking()
    first = agent.reply(dialect, request)
    second = agent.reply(dialect, follow(request, first)).usage
    assert (first.usage.cached_tokens, second.cached_tokens) == (0, first.usage.input_tokens)
    assert agent.reply(dialect, asking(tools=[])).usage.cached_tokens == 0
    assert start(stranger).reply(dialect, request).usage.cached_tokens == 0
    wait(minutes=5)
    assert agent.reply(dialect, request).usage.cached_tokens == 0
