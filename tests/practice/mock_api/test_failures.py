"""The failures that production has, the token counts and a mistyped name, on the wire."""

import pytest

from courseapp.engine.mock.api import http
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Text
from tests.engine.wire.generated import answered, said
from tests.practice.mock_api.calling import asking, post, refusal_in, reply_to

pytestmark = pytest.mark.django_db
every_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
RETRY = {"headers": {"X-Stainless-Retry-Count": "1"}}


def events_in(response, dialect):
    return list(dialect.unframe([response.content]))


@pytest.mark.parametrize(
    ("model", "dialect_id", "status", "marks"),
    [
        ("overloaded", "openai-chat", 503, ["server_is_overloaded", "currently overloaded"]),
        ("overloaded", "anthropic", 529, ["overloaded_error", '"Overloaded"']),
        ("overloaded", "gemini", 503, ["UNAVAILABLE", "high demand"]),
        ("overloaded", "bedrock", 503, ["ServiceUnavailableException", "unable to process"]),
        ("server-error", "openai-responses", 500, ["server_error", "Sorry about that!"]),
        ("server-error", "anthropic", 500, ["api_error", "Internal server error"]),
        ("server-error", "gemini", 500, ["INTERNAL", "Please retry or report"]),
        ("server-error", "bedrock", 500, ["InternalServerException"]),
        ("context-overflow", "openai-chat", 400, ["context_length_exceeded", "is 128000 tokens"]),
        ("context-overflow", "openai-responses", 400, ["exceeds the context window"]),
        ("context-overflow", "anthropic", 400, ["prompt is too long: 2000", "> 200000 maximum"]),
        ("context-overflow", "gemini", 400, ["INVALID_ARGUMENT", "allowed (1048576)"]),
        ("context-overflow", "bedrock", 400, ["ValidationException", "Input is too long"]),
        ("rate-limited", "openai-chat", 429, ['"type":"tokens"', "reached for mock-rate-limited"]),
        ("rate-limited", "anthropic", 429, ["rate_limit_error", "30,000 input tokens"]),
        ("rate-limited", "gemini", 429, ["google.rpc.RetryInfo", '"retryDelay":"1s"']),
        ("rate-limited", "bedrock", 429, ["ThrottlingException", "Too many tokens"]),
        ("dropped-stream", "anthropic", 500, ["api_error"]),
    ],
)
def test_an_error_has_its_providers_status_and_words(client, model, dialect_id, status, marks):
    dialect, request = DIALECTS[dialect_id], asking(model=f"mock-{model}")
    response = post(client, dialect, request)
    assert (response.status_code, "X-Mock-Rule" in response) == (status, False)
    assert [mark for mark in marks if mark not in f"{response.headers} {response.text}"] == []
    assert post(client, dialect, request, **RETRY).status_code == (400 if status == 400 else 200)


@every_dialect
def test_the_rules_come_before_any_failure(client, dialect):
    response = post(client, dialect, asking(answered("call_9", "06:10"), model="mock-overloaded"))
    assert response["X-Mock-Rule"] == "orphan-result"


@every_dialect
def test_trimming_cures_a_small_context(client, dialect):
    request = asking(model="mock-small-context")
    request.messages[:0] = [said("user", "Hello. " * 700), said("assistant", "Hello.")]
    assert refusal_in(post(client, dialect, request), dialect)
    del request.messages[:2]
    assert reply_to(client, dialect, request).stop == "calls"


@every_dialect
@pytest.mark.parametrize("tools", [{}, {"tools": []}], ids=["call", "prose"])
def test_a_dropped_stream_stops_part_of_the_way_with_no_stop_reason(client, dialect, tools):
    request = asking(model="mock-dropped-stream", stream=True, **tools)
    response, retried = post(client, dialect, request), post(client, dialect, request, **RETRY)
    whole = dialect.accumulate(events_in(retried, dialect)).message
    partial = dialect.accumulate(events_in(response, dialect))

    assert (response.status_code, partial.stop) == (200, "other")
    assert b"[DONE]" not in response.content
    if whole.calls and dialect.id == "gemini":
        assert partial.message.parts == []
        return
    [some], [all_of_it] = partial.message.parts, whole.parts
    key = "text" if isinstance(some, Text) else "arguments"
    assert getattr(all_of_it, key).removeprefix(getattr(some, key)) not in (
        "",
        getattr(all_of_it, key),
    )


@every_dialect
def test_a_slow_stream_is_the_same_stream_in_pieces(client, dialect, monkeypatch):
    monkeypatch.setattr(http, "SLOW_SECONDS", 0.01)
    response = post(client, dialect, asking(model="mock-slow-stream", stream=True))
    reply = dialect.accumulate(dialect.unframe(response.streaming_content))
    assert reply.message.calls[0].args == {"harbour": "Falmouth"}
    assert sum(pause for pause, _ in response.chunks) == pytest.approx(0.01)


@pytest.mark.parametrize(
    ("dialect_id", "mark"),
    [
        ("openai-chat", '"content":null,"refusal":"I\'m sorry'),
        ("openai-responses", '"type":"refusal"'),
        ("anthropic", '"stop_reason":"refusal"'),
        ("gemini", '"finishReason":"SAFETY"'),
        ("bedrock", '"stopReason":"content_filtered"'),
    ],
)
def test_a_model_declines_with_a_200(client, dialect_id, mark):
    response = post(client, DIALECTS[dialect_id], asking(model="mock-refusal"))
    assert (response.status_code, mark in response.text) == (200, True)


@pytest.mark.parametrize(
    ("dialect_id", "path", "wrap", "key"),
    [
        ("openai-responses", "/v1/responses/input_tokens", dict, "input_tokens"),
        ("anthropic", "/v1/messages/count_tokens", dict, "input_tokens"),
        ("gemini", "/v1beta/models/mock:countTokens", dict, "totalTokens"),
        (
            "gemini",
            "/v1/models/mock:countTokens",
            lambda b: {"generateContentRequest": b},
            "totalTokens",
        ),
        (
            "bedrock",
            "/model/mock/count-tokens",
            lambda b: {"input": {"converse": b}},
            "inputTokens",
        ),
    ],
)
def test_a_count_is_what_the_request_would_be_charged(client, dialect_id, path, wrap, key):
    dialect = DIALECTS[dialect_id]
    counted = client.post(
        f"/mock{path}", wrap(dialect.encode_request(asking())), "application/json"
    )
    assert counted.json()[key] == reply_to(client, dialect, asking()).usage.input_tokens
    assert refusal_in(client.post(f"/mock{path}", "[7]", "application/json"), dialect)


@every_dialect
def test_a_mistyped_name_is_answered_with_a_warning(client, dialect):
    response = post(client, dialect, asking(model="mock-overlaoded"))
    assert response.status_code == 200
    assert "Did you mean 'mock-overloaded'?" in response["X-Mock-Warning"]


def test_no_other_name_gets_that_warning(client):
    for model in (*MODELS, "gpt-5", "mockingbird"):
        assert "X-Mock-Warning" not in post(client, DIALECTS["anthropic"], asking(model=model))
