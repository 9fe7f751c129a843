"""Passing traffic through a real server, to our own mock and to a stand-in that misbehaves."""

import gzip
import json
import logging
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from unittest.mock import Mock

import anthropic
import botocore.exceptions
import botocore.session
import httpx
import openai
import pytest
from django.db import OperationalError
from google import genai

from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Usage
from courseapp.hosting.management.commands.runserver import hide_api_queries
from courseapp.practice.traffic import journal, upstreams
from courseapp.practice.traffic.snippets import SNIPPETS
from tests.engine.wire.generated import answered, said
from tests.live import Server, courseapp
from tests.practice.mock_api.calling import QUESTION, asking
from tests.practice.mock_api.conftest import _no_ambient_providers  # noqa: F401
from tests.practice.traffic.stand_in import stand_in, tls_front
from tests.reliability.visitor import Visitor

CHAT, RESPONSES = DIALECTS["openai-chat"], DIALECTS["openai-responses"]
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
KEY = "sk-dummy-Zq81vXk2/Lm94TtRw7Yc3HbN5pJd0GfUs6Ae9Qz7"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with stand_in() as odd, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = Server(
            tmp_path_factory.mktemp("relay"),
            COURSEAPP_UPSTREAMS=f"dead=http://127.0.0.1:{deaf.getsockname()[1]}",
            COURSEAPP_UPSTREAM_TIMEOUT="4",
        )
        named = [f"own={server.url}/mock/v1", f"odd={odd.url}/base"]
        server.arguments += tuple(f"--upstream={setting}" for setting in named)
        server.odd = odd
        with server:
            yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture
def odd(site):
    site.odd.requests, site.odd.hung_up = [], threading.Event()
    return site.odd


class Learner(Visitor):
    def __enter__(self):
        super().__enter__()
        page = self.submit("/traffic/start/", follow_redirects=True).text
        self.via = re.search(r'id="base-url" value="(.*?)"', page)[1] + "/via"
        return self

    def outgoing(self, upstream, dialect, request):
        url = f"{self.via}/{upstream}{dialect.url_path(request.model, stream=request.stream)}"
        headers = {"Authorization": f"Bearer {KEY}"}
        return self.build_request(
            "POST", url, json=dialect.encode_request(request), headers=headers
        )

    def ask(self, upstream, dialect=CHAT, request=None, **options):
        return self.send(self.outgoing(upstream, dialect, request or asking()), **options)

    def journal(self, length=1):
        """Wait for it, since a stream is recorded once it has ended."""
        for _ in range(300):
            if len(entries := self.get("/traffic/journal.json").json()["exchanges"]) >= length:
                break
            time.sleep(0.05)
        assert len(entries) == length
        return entries

    def page(self):
        return self.get("/traffic/").raise_for_status().text


@pytest.fixture
def learner(site):
    with Learner(site) as visitor:
        yield visitor


def frames(dialect, text):
    request = asking(stream=True)
    return list(dialect.frame(dialect.stream(build_reply(request, dialect, text), request)))


def reply_body(text, dialect=CHAT, **fields):
    reply = build_reply(asking(), dialect, text)
    for name, value in fields.items():
        setattr(reply, name, value)
    return json.dumps(dialect.encode_reply(reply, asking())).encode()


def test_each_official_sdk_is_answered_plain_and_streamed(learner, bedrock_with_key):
    url, asked = f"{learner.via}/own", [{"role": "user", "content": "Hello"}]
    with openai.OpenAI(base_url=f"{url}/v1", api_key=KEY) as gpt:
        text = gpt.chat.completions.create(model="mock", messages=asked).choices[0].message.content
        with gpt.chat.completions.stream(model="mock", messages=asked) as stream:
            assert stream.get_final_completion().choices[0].message.content == text
        assert gpt.responses.create(model="mock", input="Hello").output_text == text
        with gpt.responses.stream(model="mock", input="Hello") as stream:
            assert stream.get_final_response().output_text == text
        assert gpt.models.list().data[0].id == "mock"
    with anthropic.Anthropic(base_url=url, api_key=KEY) as claude:
        options = {"model": "mock", "messages": asked, "max_tokens": 999}
        assert claude.messages.create(**options).content[0].text == text
        with claude.messages.stream(**options) as stream:
            assert stream.get_final_text() == text
    with genai.Client(api_key=KEY, http_options={"base_url": url}) as gemini:
        assert gemini.models.generate_content(model="mock", contents="Hello").text == text
        chunks = gemini.models.generate_content_stream(model="mock", contents="Hello")
        assert "".join(chunk.text or "" for chunk in chunks) == text
    with closing(bedrock_with_key(url)) as bedrock:
        assert bedrock.converse(**CONVERSE)["output"]["message"]["content"] == [{"text": text}]
        deltas = (e.get("contentBlockDelta") for e in bedrock.converse_stream(**CONVERSE)["stream"])
        assert "".join(delta["delta"]["text"] for delta in deltas if delta) == text

    for entry in learner.journal(10):
        assert DIALECTS[entry["dialect"]].decode_reply(entry["response"]).message.text == text
        assert entry["upstream"] == "own"


CONVERSE = {
    "modelId": "arn:aws:bedrock:us-east-1:1:inference-profile/us.mock-v1:0",
    "messages": [{"role": "user", "content": [{"text": "Hello"}]}],
}


def bedrock_client(url, **options):
    options |= {"aws_access_key_id": "any", "aws_secret_access_key": "any", "endpoint_url": url}
    return botocore.session.get_session().create_client("bedrock-runtime", "us-east-1", **options)


@pytest.fixture
def bedrock_with_key(site, tmp_path, monkeypatch):
    """botocore sends an API key only over HTTPS."""
    with tls_front(site.port, tmp_path) as (origin, certificate):

        def make(url):
            monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", KEY)
            return bedrock_client(url.replace(site.url, origin), verify=certificate)

        yield make


def test_sigv4_is_refused_with_the_reason_and_an_api_key_passes(learner, odd, bedrock_with_key):
    odd.behave = lambda call: call.answer(200, reply_body("Hi.", DIALECTS["bedrock"]))
    url, refused = f"{learner.via}/odd", botocore.exceptions.ClientError
    with closing(bedrock_client(url)) as bedrock, pytest.raises(refused, match="API key"):
        bedrock.converse(**CONVERSE)
    with closing(bedrock_with_key(url)) as bedrock:
        bedrock.converse(**CONVERSE)
    [call] = odd.requests
    assert call.headers["Authorization"] == f"Bearer {KEY}"
    assert call.path.endswith("%3Ainference-profile%2Fus.mock-v1%3A0/converse")


def test_bytes_status_and_headers_pass_but_no_cookie_does(learner, odd):
    body, answer = b'{ "model" : "x", "messages": 7 }\n', b'{"error" :  "%s"}' % (b"odd " * 99)
    headers = {"X-Request-Id": "r1", "Retry-After": "7", "Set-Cookie": "learner=other; Path=/"}
    odd.behave = lambda call: call.answer(418, answer, "application/x-odd", headers)
    url = f"{learner.via}/odd/v1beta/models/gemini-3.0:generateContent?key=a%2Fb&alt=json"
    response = learner.post(url, content=body, headers={"anthropic-beta": "b", "X-Real-IP": "::1"})

    [call] = odd.requests
    assert (call.path, call.body) == ("/base" + url.partition("/odd")[2], body)
    assert "Cookie" in response.request.headers
    expected = "accept accept-encoding anthropic-beta content-length host user-agent"
    assert sorted(map(str.lower, call.headers)) == expected.split()
    assert (response.status_code, response.content) == (418, answer)
    names = ("X-Request-Id", "Retry-After", "Content-Type", "Set-Cookie", "Content-Encoding")
    assert [*map(response.headers.get, names)] == ["r1", "7", "application/x-odd", None, None]
    assert "odd odd" in learner.page()


def test_a_faulty_request_is_passed_on_and_its_findings_stand_beside_the_real_answer(learner, odd):
    usage = Usage(input_tokens=4321, output_tokens=10**12)
    odd.behave = lambda call: call.answer(200, reply_body("Fine by me.", usage=usage))
    assert learner.ask("odd", request=asking(answered("call_9", "06:10"))).status_code == 200
    page = learner.page()
    for words in (
        "Fine by me.",
        "4,321",
        "warning in request 1",
        "This server accepted",
        "via odd",
    ):
        assert words in page


def test_a_history_that_the_upstream_holds_is_one_conversation(learner):
    first = RESPONSES.decode_reply(learner.ask("own", RESPONSES).json())
    result = answered(first.message.calls[0].id, "06:10")
    learner.ask(
        "own", RESPONSES, asking(previous_response_id=f"resp_{first.id}", messages=[result])
    )
    [conversation] = {entry["conversation"] for entry in learner.journal(2)}
    assert (
        "[('get_tide', '06:10')]"
        in learner.get(f"/traffic/conversations/{conversation}/test/").text
    )


def test_a_body_of_several_megabytes_is_kept(learner, odd):
    odd.behave = lambda call: call.answer(200, reply_body("Long."))
    request = asking(messages=[said("system", "x " * 3_000_000), said("user", QUESTION)])
    learner.ask("odd", request=request).raise_for_status()
    page = learner.page()
    assert (QUESTION in page, len(page) < 200_000) == (True, True)
    assert len(learner.get(re.search(r"/traffic/requests/\d+/", page)[0]).text) > 6_000_000


@pytest.mark.parametrize(
    "path",
    [
        "/odd/v1/files",
        "/odd/v1/chat/completions/../../admin",
        "/odd/v1/models/../../admin:generateContent",
        "/odd/model/%2e%2e%2f%2e%2e/converse",
        "/odd/model/%252e%252e/converse",
        "/odd/model/a%3Fb%23/converse",
        "/odd/model/a%5C..%5Cb/converse",
        "/odd//v1/messages",
        "/odd/v1/models",
        "/other/v1/messages",
    ],
)
def test_only_a_providers_path_on_a_named_upstream_is_forwarded(site, learner, odd, path):
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        connection.request("POST", httpx.URL(learner.via).path + path, b"{}")
        assert connection.getresponse().status in (400, 404, 405)
    assert odd.requests == []


def test_an_unknown_token_reaches_no_upstream(learner, odd):
    assert learner.post("/traffic/api/guess/via/odd/v1/messages").status_code == 404
    assert odd.requests == []


@every_dialect
def test_a_dead_upstream_is_a_502_in_the_dialects_envelope(learner, dialect):
    response = learner.ask("dead", dialect)
    error = response.json().get("error", response.json())
    assert (response.status_code, "'dead' could not be reached" in error["message"]) == (502, True)
    assert not re.search("invalid|validation", response.text + str(response.headers), re.I)
    assert "could not be reached" in learner.page()


@pytest.mark.parametrize(
    ("behave", "words"),
    [
        (lambda call: call.answer(307, b"", headers={"Location": call.server.url}), "No redirect"),
        (lambda call: call.wfile.write(b"SSH-2.0\r\n\r\n"), "did not answer in HTTP"),
        (lambda call: (call.begin(200, "application/json"), call.write(b"{")), "broke off"),
        (lambda call: call.answer(200, b""), "empty body"),
        (lambda call: call.answer(200, b" " * (33 << 20)), "more than 32 MB"),
    ],
)
def test_a_misbehaving_upstream_is_a_502(learner, odd, behave, words):
    odd.behave = behave
    response = learner.ask("odd")
    assert (response.status_code, words in response.json()["error"]["message"]) == (502, True)
    assert (len(odd.requests), response.headers.get("Location")) == (1, None)


def test_slow_upstreams_are_504s_and_hold_up_no_page_or_other_call(learner, odd):
    odd.behave = lambda call: call.wait_for_hang_up()
    with ThreadPoolExecutor(12) as pool:
        waiting = [pool.submit(learner.ask, "odd") for _ in range(12)]
        while len(odd.requests) < 12 and not odd.hung_up.is_set():
            time.sleep(0.01)
        assert learner.ask("own").status_code == learner.get("/healthz").status_code == 200
        assert not all(future.done() for future in waiting)
    assert {future.result().status_code for future in waiting} == {504}


@every_dialect
def test_a_stream_arrives_as_it_is_sent_and_ends_upstream_when_the_client_leaves(
    learner, odd, dialect
):
    start = b"".join(frames(dialect, "At ten past six, near enough.")[:2])

    def behave(call):
        call.begin(content_type=dialect.stream_content_type)
        call.write(start)
        call.wait_for_hang_up()

    odd.behave = behave
    with closing(learner.ask("odd", dialect, asking(stream=True), stream=True)) as response:
        assert start.startswith(next(response.iter_raw()))
    assert odd.hung_up.wait(30)
    # A timeout would have added an error event.
    assert len(learner.journal()[0]["response"]) == 2
    assert "Stream stopped" in learner.page()


def test_a_client_that_leaves_before_any_answer_ends_the_upstreams_request(site, learner, odd):
    odd.behave = lambda call: call.wait_for_hang_up()
    with closing(HTTPConnection("127.0.0.1", site.port)) as connection:
        body = json.dumps(CHAT.encode_request(asking()))
        connection.request("POST", f"{httpx.URL(learner.via).path}/odd/v1/chat/completions", body)
        while not odd.requests:
            time.sleep(0.01)
    assert odd.hung_up.wait(30)
    assert learner.journal()[0]["status"] == 499
    assert "Your program hung up" in learner.page()


@every_dialect
def test_a_stream_that_breaks_off_ends_in_an_error_event(learner, odd, dialect):
    start = b"".join(frames(dialect, "At ten past six, near enough.")[:2])
    odd.behave = lambda call: (call.begin(200, dialect.stream_content_type), call.write(start))
    content = learner.ask("odd", dialect, asking(stream=True)).content
    assert content.startswith(start)
    assert "'odd' broke off" in str(list(dialect.unframe([content]))[-1])
    assert "Error in the stream" in learner.page()


def test_a_compressed_answer_passes_as_it_is_and_is_read_for_the_journal(learner, odd):
    packed = gzip.compress(reply_body(f"Packed {KEY}"))
    odd.behave = lambda call: call.answer(200, packed, headers={"Content-Encoding": "gzip"})
    with closing(learner.ask("odd", stream=True)) as response:
        assert b"".join(response.iter_raw()) == packed
    assert "Packed [key]" in learner.page()


def test_an_unknown_stop_reason_or_an_unasked_for_form_is_still_a_reply(learner, odd):
    stream = b"".join(frames(CHAT, "Whole.")).replace(b'"stop"', b'"eos"')
    for body, content_type in ((stream, "text/event-stream"), (reply_body("Whole."), "text/plain")):
        odd.behave = lambda call, answer=(200, body, content_type): call.answer(*answer)
        for request in (asking(stream=True), asking()):
            learner.ask("odd", request=request)
    texts = [CHAT.decode_reply(entry["response"]).message.text for entry in learner.journal(4)]
    assert texts == ["Whole."] * 4
    odd.behave = lambda call: call.answer(200, b"<html>Sign in to the Wi-Fi", "text/html")
    learner.ask("odd")
    assert "the body is not a reply" in learner.page()


def spelt_out(*, is_whole):
    events = [
        b"data: %s\n\n"
        % json.dumps({"choices": [{"delta": {"content": KEY[at : at + 3]}}]}).encode()
        for at in range(0, len(KEY), 3)
    ]
    return b"".join([*events, *frames(CHAT, "")[1:]] if is_whole else events)


def error_body(message):
    return json.dumps({"error": {"message": message}}).replace("/", "\\/").encode()


@pytest.mark.parametrize(
    "place", ["Authorization", "x-api-key", "x-goog-api-key", "Ocp-Apim-Subscription-Key", "query"]
)
def test_the_key_is_passed_on_and_is_never_kept_shown_or_logged(site, learner, odd, place):
    answers = [
        (401, error_body(f"Bad key:\n{KEY}.")),
        (401, error_body(f"Incorrect API key provided: {KEY[:12]}{'*' * 30}{KEY[-4:]}.")),
        (401, error_body(f"Your key ...{KEY[-4:]}, which ends in {KEY[-4:]}, is wrong")),
        (400, error_body(f"Bad header {KEY[4:40]}")),
        (500, f"<p>POST /?key={KEY.replace('/', '%2F')}</p>".encode(), "text/html"),
        (200, reply_body(f"You said {KEY}")),
        (200, spelt_out(is_whole=True), "text/event-stream"),
        (200, spelt_out(is_whole=False), "text/event-stream"),
    ]
    sent = {"headers": {place: f"Bearer {KEY}" if place == "Authorization" else KEY}}
    body = CHAT.encode_request(asking(messages=[said("user", f"My key is {KEY}")]))
    shown = ""
    for answer in answers:
        odd.behave = lambda call, answer=answer: call.answer(*answer)
        options = {"params": {"key": KEY}} if place == "query" else sent
        response = learner.post(f"{learner.via}/odd/v1/chat/completions", json=body, **options)
        assert (response.status_code, response.content) == answer[:2]
        assert KEY[-20:] in odd.requests[-1].path + str(odd.requests[-1].headers)
        shown += learner.page()
    entries = learner.journal(len(answers))
    for entry in entries:
        shown += learner.get(f"/traffic/conversations/{entry['conversation']}/test/").text
    stored = b"".join(file.read_bytes() for file in site.data_dir.glob("course.sqlite3*"))
    everything = shown + json.dumps(entries) + site.log.read_text() + stored.decode("latin-1")

    assert [part for part in (KEY[6:12], KEY[20:28], KEY[-5:]) if part in everything] == []
    assert KEY[-4:] not in json.dumps([entry["response"] for entry in entries])
    assert {event["choices"][0]["delta"]["content"] for event in entries[-1]["response"]} == {
        "[key]"
    }
    assert entries[1]["response"]["error"]["message"] == "Incorrect API key provided: [key]."


def test_the_page_offers_each_upstream_and_says_where_the_key_goes(learner):
    page = learner.get("/traffic/?via=own&with=anthropic").text
    assert all(f'value="{learner.via}/{name}"' in page for name in ("dead", "own", "odd"))
    assert "go through this server" in page
    for name, snippet in SNIPPETS.items():
        source = learner.get(f"/traffic/snippets/{name}/?via=own").text
        assert (f'"{learner.via}/own"' in source, "MODEL" in source) == (True, True)
        assert not re.search(r'mock"|api_?key\W+any', source, re.I), snippet.file
        if snippet.language == "python":
            assert "os" in compile(source, snippet.file, "exec").co_names


def test_with_no_upstream_the_page_shows_the_command(db, client):
    client.post("/traffic/start/")
    assert "--upstream" in client.get("/traffic/").text


def test_under_wsgi_a_stream_is_gathered_up(start, client, odd, settings):
    agent = start(client)
    settings.UPSTREAMS = [f"odd={odd.url}"]
    stream = b"".join(frames(CHAT, "Whole."))
    odd.behave = lambda call: call.answer(200, stream, "text/event-stream")
    body = CHAT.encode_request(asking(stream=True))
    assert agent.post("/via/odd/v1/chat/completions", body).getvalue() == stream
    assert "Whole." in client.get("/traffic/").text


def test_the_answer_is_delivered_even_if_the_journal_fails(
    start, client, odd, settings, monkeypatch
):
    settings.UPSTREAMS = [f"odd={odd.url}"]
    odd.behave = lambda call: call.answer(200, reply_body("Paid for."))
    monkeypatch.setattr(journal, "record", Mock(side_effect=OperationalError))
    assert b"Paid for." in start(client).post("/via/odd/v1/chat/completions", {}).getvalue()


def test_the_development_servers_log_has_no_key():
    line = f"POST /traffic/api/t/via/g/v1/models/m%3A:generateContent?key={KEY} HTTP/1.1"
    record = logging.makeLogRecord({"msg": '"%s" %s', "args": (line, 200)})
    assert hide_api_queries(record)
    assert record.getMessage().endswith('m%3A:generateContent HTTP/1.1" 200')


@pytest.mark.parametrize(
    ("setting", "url"),
    [
        ("openai=https://api.openai.com/v1/", "https://api.openai.com"),
        ("groq=https://api.groq.com/openai", "https://api.groq.com/openai"),
        ("llama.cpp=http://[::1]:8080/", "http://[::1]:8080"),
        ("v1=http://v1", "http://v1"),
        ("https://api.openai.com", None),
        ("a=api.openai.com", None),
        ("a/b=http://localhost", None),
        ("a=http://user:secret@localhost", None),
        ("a=http://localhost?key=secret", None),
        ("a=http://localhost:99999", None),
        ("a=http://localhost:port", None),
    ],
)
def test_an_upstream_is_read_or_refused(setting, url):
    assert getattr(upstreams.parse(setting), "url", None) == url


def test_a_faulty_upstream_stops_the_start_and_is_not_echoed(tmp_path):
    done = courseapp(tmp_path, "check", "--tag=hosting", COURSEAPP_UPSTREAMS="a=http://u:hunter2@x")
    assert (done.returncode, "NAME=URL" in done.stderr) == (1, True)
    assert "hunter2" not in done.stderr
