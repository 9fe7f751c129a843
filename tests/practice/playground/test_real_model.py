import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.retries import wait_after
from courseapp.practice.playground.checks import check_real_model
from tests.engine.runtime.driving import answer, of
from tests.practice.playground.browsing import editor, events, fields, move, phase, start

KEY = "dummy-key-for-loopback"


def completion(**message):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
    return 200, {}, json.dumps({"id": "c", "model": "tiny", "choices": [choice]})


def call(call_id):
    function = {"name": "get_stock", "arguments": '{"sku":"C9"}'}
    return {"id": call_id, "type": "function", "function": function}


class Endpoint(ThreadingHTTPServer):
    """Gives its `replies` in turn. None among them means no answer at all."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.replies, self.requests, self.closing = [], [], threading.Event()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append((self.path, self.headers["Authorization"], body))
        if (reply := self.server.replies.pop(0)) is None:
            self.server.closing.wait()
            return
        status, headers, text = reply
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def endpoint(settings):
    with Endpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        settings.MODEL_URL = f"http://127.0.0.1:{server.server_port}/v1"
        settings.MODEL_NAME, settings.MODEL_KEY = "tiny", KEY
        yield server
        server.closing.set()
        server.shutdown()


def test_without_an_endpoint_no_real_model_is_offered(learner):
    form = fields(learner.get("/playground/")) | {"prompt": "Hi", "model": "real"}
    assert "model" in learner.post("/playground/", form).context["form"].errors


def test_a_real_model_drives_the_loop_whichever_dialect_is_on_view(learner, endpoint):
    learner.cookies["dialect"] = "anthropic"
    endpoint.replies = [completion(tool_calls=[call("call_abcdefgh1")]), completion(content="27.")]
    run = start(learner, "Mugs?", model="real")
    path, authorization, body = endpoint.requests[1]
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    result = {"role": "tool", "tool_call_id": "call_abcdefgh1", "content": '{"units": 27}'}
    assert body["messages"][-1] == result
    pages = [
        learner.get(run.get_absolute_url(), {"tab": tab}).text
        for tab in ("run", "settings", "share")
    ]
    assert "toolu_abcdefgh1" in pages[0]
    assert not any(KEY in page or f":{endpoint.server_port}" in page for page in pages)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (
            (429, {"Retry-After": "7"}, '{"error":{"message":"Slow down."}}'),
            "Slow down. Retry-After: 7",
        ),
        ((500, {}, json.dumps({"error": f"bad {KEY}"})), "bad [key]"),
        ((401, {}, '{"error":{"message":"Wrong key dummy-***back"}}'), "did not accept"),
        ((302, {"Location": "/elsewhere"}, ""), "status 302"),
        ((200, {}, "<html>"), "could not be read"),
        ((200, {}, '{"choices": []}'), "could not be read"),
        (completion(tool_calls=[call("a"), call("a")]), "distinct ids"),
        (None, "did not answer within 1 s"),
    ],
)
def test_a_failure_is_a_step_that_can_be_retried(learner, endpoint, settings, reply, shown):
    settings.MODEL_TIMEOUT = "1" if reply is None else "30"
    endpoint.replies = [reply, completion(content="Hello.")]
    run = start(learner, "Hi", model="real")
    assert shown in learner.get(run.get_absolute_url()).text
    settings.MODEL_TIMEOUT = "30"
    move(learner, run, "run")
    assert (answer(events(run)), len(endpoint.requests)) == ("Hello.", 2)


@pytest.mark.parametrize("key", ["e", "1", "content", "ollama", "lm-studio"])
def test_a_short_key_leaves_the_reply_whole(learner, endpoint, settings, key):
    settings.MODEL_KEY, said = key, "1 content server: ollama or lm-studio."
    endpoint.replies = [completion(content=said)]
    assert answer(events(start(learner, "Hi", model="real"))) == said


@pytest.mark.parametrize(
    ("key", "said", "shown"),
    [
        ("sk-1234", "No credit on sk-1234.", "No credit on [key]."),
        ("error", "An error in the server.", "An error in the server."),
        ("dummy/key/with/slashes", r"Bad dummy\/key\/with\/slashes", "Bad [key]"),
    ],
)
def test_an_error_hides_a_secret_key_and_no_other_word(
    learner, endpoint, settings, key, said, shown
):
    settings.MODEL_KEY = key
    endpoint.replies = [(400, {}, '{"error": {"message": "' + said + '"}}')]
    [refused] = of(ev.Refused, events(start(learner, "Hi", model="real")))
    assert refused.refusal.message == shown


@pytest.mark.parametrize(
    ("status", "error", "title"),
    [
        (400, {"message": "Too long.", "code": "context_length_exceeded"}, "The context is full"),
        (400, {"message": "Too long.", "type": "exceed_context_size_error"}, "The context is full"),
        (500, {"message": "the request exceeds the available context size"}, "The context is full"),
        (429, {"message": "Check your plan.", "code": "insufficient_quota"}, "out of credit"),
    ],
)
def test_a_failure_that_waiting_cannot_cure_is_named_and_not_retried(
    learner, endpoint, status, error, title
):
    endpoint.replies = [(status, {}, json.dumps({"error": error}))]
    run = start(learner, "Hi", model="real")
    [refused] = of(ev.Refused, events(run))
    assert wait_after(refused, setbacks=1) is None
    assert title in learner.get(run.get_absolute_url()).text


def test_an_edit_cannot_choose_the_model_or_raise_the_price(learner, endpoint):
    endpoint.replies = [completion(content="Hello.")]
    run = start(learner, "Hi", model="real", stepping="")
    dear = {"model": "huge", "n": 50, "max_tokens": 10**6, "max_completion_tokens": 10**6}
    move(learner, run, "edit", text=json.dumps(editor(learner, run.get_absolute_url()) | dear))
    [(_, _, body)] = endpoint.requests
    assert (body["model"], "n" in body) == ("tiny", False)
    assert {value for key, value in body.items() if key.startswith("max_")} == {2048}


def test_the_limit_goes_out_under_the_name_that_the_server_takes(learner, endpoint, settings):
    settings.MODEL_REASONING_EFFORT = "none"
    advice = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    endpoint.replies = [(400, {}, json.dumps({"error": {"message": advice}}))]
    endpoint.replies += [completion(content="Hello.")]
    assert answer(events(start(learner, "Hi", model="real", max_tokens=99))) == "Hello."
    sent = [
        {key: value for key, value in body.items() if key.startswith(("max_", "reasoning"))}
        for _, _, body in endpoint.requests
    ]
    assert sent == [
        {"reasoning_effort": "none", "max_tokens": 99},
        {"reasoning_effort": "none", "max_completion_tokens": 99},
    ]


def test_a_refusal_is_shown_in_the_models_words(learner, endpoint):
    endpoint.replies = [completion(content=None, refusal="Not that, sorry.")]
    page = learner.get(start(learner, "Hi", model="real").get_absolute_url())
    assert page.context["controls"].verdict.said == "Not that, sorry."
    assert "reasoning_effort" not in endpoint.requests[0][2]


def test_calls_are_capped_for_each_learner_even_if_runs_are_deleted(
    learner, stranger, endpoint, settings
):
    settings.MODEL_DAILY_CALLS = "1"
    endpoint.replies = [completion(content="Hello.")] * 2
    learner.post(f"{start(learner, 'Hi', model='real').get_absolute_url()}delete/")
    [failed] = of(ev.Failed, events(start(learner, "Again", model="real")))
    assert "last 24 hours" in failed.problem
    assert phase(start(stranger, "Hi", model="real")) == "idle"


def test_bad_settings_are_named(settings):
    settings.MODEL_URL, settings.MODEL_TIMEOUT = "localhost:11434", "soon"
    named = [error.msg.split()[0] for error in check_real_model()]
    assert named == ["COURSEAPP_MODEL_URL", "COURSEAPP_MODEL_NAME", "COURSEAPP_MODEL_TIMEOUT"]
