import io
import json
import re
from http.client import HTTPConnection

import pytest
from django.test import Client

from courseapp.engine.mock.api.reading import MAX_BODY_BYTES
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from tests.engine.wire.generated import answered, damaged, meaning
from tests.engine.wire.quirky import QUIRKY
from tests.practice.mock_api.calling import asking, post, post_body, refusal_in, reply_to

pytestmark = pytest.mark.django_db
CHAT = DIALECTS["openai-chat"]


@pytest.fixture(params=DIALECTS)
def dialect(request):
    return DIALECTS[request.param]


@pytest.fixture
def client():
    return Client(enforce_csrf_checks=True)


@pytest.mark.parametrize("model", ["mock", "mock-reasoning", "gemini-3-pro", "gpt-5", "a/b.c-v1:0"])
def test_a_faithful_replay_is_answered_from_its_result(client, dialect, model):
    first = reply_to(client, dialect, asking(model=model))
    [call] = first.message.calls
    assert (call.name, call.args, first.stop) == ("get_tide", {"harbour": "Falmouth"}, "calls")

    last = reply_to(client, dialect, asking(first.message, answered(call.id, "06:10"), model=model))

    assert "06:10" in last.message.text
    assert last.usage.input_tokens > first.usage.input_tokens


def test_a_stream_carries_the_same_reply(client, dialect):
    response = post(client, dialect, asking(stream=True))
    streamed = dialect.accumulate(dialect.unframe([response.content]))

    assert response["Content-Type"] == dialect.stream_content_type
    assert meaning([streamed.message]) == meaning([reply_to(client, dialect, asking()).message])


@pytest.mark.parametrize("stream", [False, True])
def test_a_faulty_transcript_is_refused_and_its_rule_named(client, dialect, stream):
    response = post(client, dialect, asking(answered("call_9", "06:10"), stream=stream))
    assert (response.status_code, response["X-Mock-Rule"]) == (400, "orphan-result")
    assert refusal_in(response, dialect)


def test_a_call_needs_no_cookie_and_no_database(client, dialect, django_assert_num_queries):
    with django_assert_num_queries(0):
        response = post(client, dialect, asking(store=False))
    assert (response.status_code, dict(response.cookies)) == (200, {})


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (b"", 400, "line 1, column 1"),
        (b'{"a": NaN}', 400, "NaN"),
        (b'{"a": "\\ud800"}', 400, "surrogate"),
        (b"\xff", 400, "UTF-8"),
        (b"[]", 400, "expected an object"),
        (b"[" * 65 + b"]" * 65, 400, "64 levels"),
        (b"[" * 1_000_000, 400, "64 levels"),
        (b" " * (MAX_BODY_BYTES + 1), 413, "4 MB"),
        (b"[" + b"{}," * 100_000 + b"{}]", 413, "100,000 objects"),
    ],
    ids=["empty", "nan", "surrogate", "bytes", "array", "deep", "bottomless", "large", "crowded"],
)
def test_an_unreadable_body_is_refused_in_the_envelope(client, dialect, body, status, words):
    response = post_body(client, dialect, body)
    assert response.status_code == status
    assert words in refusal_in(response, dialect)


def test_a_body_of_exactly_the_limit_is_read(client):
    body = json.dumps(CHAT.encode_request(asking())).ljust(MAX_BODY_BYTES)
    assert post_body(client, CHAT, body).status_code == 200


def test_no_wrong_type_anywhere_is_a_server_error(client, dialect):
    statuses = set()
    for number, (_, body) in enumerate(damaged(QUIRKY[dialect.id])):
        stream = number % 5 == 0
        response = post_body(client, dialect, {"stream": stream} | body, stream=stream)
        statuses.add(response.status_code)
    assert statuses == {200, 400}


@pytest.mark.parametrize(
    ("dialect_id", "change", "words"),
    [
        ("anthropic", {"max_tokens": None}, "max_tokens: this field is required"),
        ("openai-chat", {"model": None}, "model: this field is required"),
        ("openai-chat", {"model": "m" * 3000}, "longer than"),
        ("openai-chat", {"messages": []}, "at least one message"),
        ("openai-chat", {"max_tokens": 0}, "at least 1"),
        ("openai-chat", {"temperature": "hot"}, "temperature: expected a number"),
        ("gemini", {"contents": [{"parts": [{"text": 7}]}]}, "contents[0].parts[0].text"),
    ],
)
def test_an_incomplete_request_says_what_is_wrong(client, dialect_id, change, words):
    dialect = DIALECTS[dialect_id]
    response = post_body(client, dialect, dialect.encode_request(asking()) | change)
    assert response.status_code == 400
    assert words in refusal_in(response, dialect)


def test_only_post_is_allowed(client, dialect):
    response = client.put("/mock" + dialect.url_path("mock"))
    assert (response.status_code, response["Allow"]) == (405, "POST")
    assert "POST" in refusal_in(response, dialect)


@pytest.mark.parametrize(
    ("path", "dialect_id", "advice"),
    [
        ("/chat/completions", "openai-chat", "Did you mean /v1/chat/completions?"),
        ("/v1/v1/messages", "anthropic", "Did you mean /v1/messages?"),
        ("/model/m/converse/", "bedrock", "Did you mean /model/m/converse?"),
        ("/v1/embeddings", "openai-chat", "/v1/responses"),
        ("/", "openai-chat", "/v1/responses"),
        ("/a%0A%00", "openai-chat", "/v1/responses"),
    ],
)
def test_a_wrong_path_suggests_the_right_one(client, path, dialect_id, advice):
    for response in (client.post(f"/mock{path}"), client.delete(f"/mock{path}")):
        assert response.status_code == 404
        assert advice in refusal_in(response, DIALECTS[dialect_id])


def test_gemini_is_served_under_both_versions(client):
    body = DIALECTS["gemini"].encode_request(asking())
    url = "/mock/v1beta/models/mock:generateContent"
    assert client.post(url, body, content_type="application/json").json()["modelVersion"] == "mock"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 429),
        ({"X-Stainless-Retry-Count": "0"}, 429),
        ({"X-Stainless-Retry-Count": "many"}, 429),
        ({"X-Stainless-Retry-Count": "1"}, 200),
        ({"Amz-Sdk-Request": "attempt=1"}, 429),
        ({"Amz-Sdk-Request": "ttl=20260101T000000Z; attempt=2; max=5"}, 200),
    ],
)
def test_the_rate_limited_model_lets_a_retry_through(client, headers, status):
    response = post(client, CHAT, asking(model="mock-rate-limited"), headers=headers)
    assert (response.status_code, "Retry-After" in response) == (status, status == 429)


def test_another_sites_name_is_refused(client):
    assert post(client, CHAT, asking(), headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_the_behaviours_are_listed(client):
    listed = client.get("/mock/v1/models").json()["data"]
    assert {model["id"]: model["description"] for model in listed} == MODELS
    assert client.post("/mock/v1/models")["Allow"] == "GET"


def test_the_front_page_has_an_example_that_works(client):
    page = client.get("/mock", follow=True)
    url, body = re.fullmatch(r"curl (\S+) --json '(.*)'", page.context["example"], re.S).groups()

    reply = CHAT.decode_reply(client.post(url, body, content_type="application/json").json())

    assert reply.message.calls[0].args == {"harbour": "Falmouth"}
    assert "export OPENAI_BASE_URL=http://testserver/mock/v1\n" in page.context["environment"]
    assert "mock-gullible" in page.text


@pytest.mark.parametrize(("padding", "status"), [(0, 200), (8 * MAX_BODY_BYTES, 413)])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_real_socket_may_send_its_body_whole_or_in_chunks(server, chunked, padding, status):
    body = json.dumps(CHAT.encode_request(asking())).encode() + b" " * padding
    connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        connection.request(
            "POST", "/mock/v1/chat/completions", io.BytesIO(body) if chunked else body
        )
        assert connection.getresponse().status == status
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("change", "param"),
    [
        ({"tool_choice": {"type": "any"}}, "tool_choice.type"),
        ({"messages": [{"role": "user", "content": [{"type": "tool_result"}]}]}, None),
    ],
)
def test_anthropics_shapes_are_refused_by_chat(client, change, param):
    response = post_body(client, CHAT, CHAT.encode_request(asking()) | change)
    assert (response.status_code, response.json()["error"]["param"]) == (400, param)


def test_a_result_whose_call_is_only_referred_to_gets_an_answer(client):
    dialect = DIALECTS["openai-responses"]
    body = dialect.encode_request(asking())
    body["input"] += [
        {"type": "item_reference", "id": "fc_1"},
        {"type": "function_call_output", "call_id": "call_1", "output": '{"time": "06:10"}'},
    ]
    reply = dialect.decode_reply(post_body(client, dialect, body).json())
    assert (reply.stop, reply.message.text) == ("end", "The time is 06:10.")


def test_brackets_in_strings_do_not_count_towards_the_limit(client):
    body = CHAT.encode_request(asking()) | {"user": '\\"[]' * 100_001}
    assert post_body(client, CHAT, body).status_code == 200
