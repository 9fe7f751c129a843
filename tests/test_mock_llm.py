"""The pytest fixture, through the official SDKs, which also shows how each meets a failure."""

import os
import re
import subprocess
import sys

import anthropic
import botocore.exceptions
import botocore.session
import httpx
import openai
import pytest
from google import genai

from courseapp.engine.mock.api import http
from tests.live import ROOT
from tests.practice.mock_api.conftest import _no_ambient_providers  # noqa: F401

ASKED = [{"role": "user", "content": "Refund order 1042."}]
CHAT = {"model": "mock", "messages": ASKED}


@pytest.fixture
def gpt(mock_llm):
    with openai.OpenAI(base_url=f"{mock_llm.url}/v1", api_key="x", max_retries=0) as client:
        yield client


def test_a_script_is_played_in_order_and_a_refused_request_uses_none_of_it(mock_llm, gpt):
    mock_llm.will_call("refund_order", order_id="1042", name="Ada", self=1)
    mock_llm.will_say("Refunded.")

    message = gpt.chat.completions.create(**CHAT).choices[0].message
    [call] = message.tool_calls
    with pytest.raises(openai.BadRequestError):
        gpt.chat.completions.create(model="mock", messages=[*ASKED, message, *ASKED])
    result = {"role": "tool", "tool_call_id": call.id, "content": "Done"}
    last = gpt.chat.completions.create(model="mock", messages=[*ASKED, message, result])

    assert call.function.arguments == '{"order_id":"1042","name":"Ada","self":1}'
    assert last.choices[0].message.content == "Refunded."
    listed = [(request.status, request.rule) for request in mock_llm.requests]
    assert listed == [(200, None), (400, "unanswered-call"), (200, None)]
    assert mock_llm.requests[-1].body["messages"][-1] == result


def test_parallel_calls_are_continued_from_a_stored_response(mock_llm, gpt):
    mock_llm.will_call_together(("get_stock", {"sku": "A7"}), ("get_stock", {"sku": "B2"}))
    mock_llm.will_improvise()
    first = gpt.responses.create(model="mock", input="Hello")
    results = [
        {"type": "function_call_output", "call_id": call.call_id, "output": "4"}
        for call in first.output
    ]
    with pytest.raises(openai.BadRequestError, match="No tool output found"):
        gpt.responses.create(model="mock", previous_response_id=first.id, input=results[:1])
    assert gpt.responses.create(model="mock", previous_response_id=first.id, input=results).output


def test_a_mistake_in_a_script_is_raised_where_it_is_made(mock_llm):
    with pytest.raises(ValueError, match="did you mean 'overloaded'"):
        mock_llm.will_fail("overload")
    with pytest.raises(TypeError, match="not JSON serializable"):
        mock_llm.will_call("refund_order", when=object())
    with pytest.raises(TypeError, match="A call is a pair"):
        mock_llm.will_call_together("refund_order", {})
    with pytest.raises(ValueError, match="did you mean 'length'"):
        mock_llm.will_say("Cut sho", stop="lenght")
    with pytest.raises(TypeError, match="takes text"):
        mock_llm.will_say({"units": 17})


def test_a_broken_stream_leaves_its_reply_for_the_retry_and_a_slow_one_delivers_it(
    mock_llm, gpt, monkeypatch
):
    monkeypatch.setattr(http, "SLOW_SECONDS", 0.01)
    for failure in ("dropped-stream", "stream-error", "slow-stream"):
        mock_llm.will_fail(failure)
    mock_llm.will_say("The refund has been made.")
    mock_llm.will_say("Next.")

    def streamed():
        chunks = gpt.chat.completions.create(**CHAT, stream=True)
        return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)

    assert 0 < len(streamed()) < len("The refund has")
    with pytest.raises(openai.APIError, match="Sorry about that"):
        streamed()
    assert [streamed(), streamed()] == ["The refund has been made.", "Next."]


def test_responses_yields_an_error_in_mid_stream_as_an_event(mock_llm, gpt):
    mock_llm.will_fail("stream-error")
    *before, last = gpt.responses.create(model="mock", input="Hello", stream=True)
    assert (last.type, last.code, last.sequence_number) == ("error", "server_error", len(before))
    assert gpt.responses.input_tokens.count(model="mock", input="Hello").input_tokens == 6


def test_anthropic_raises_an_overload_in_mid_stream_with_the_status_200(mock_llm):
    mock_llm.will_fail("overloaded")
    mock_llm.will_fail("stream-error")
    with anthropic.Anthropic(base_url=mock_llm.url, api_key="x", max_retries=0) as client:
        for status in (529, 200):
            with pytest.raises(anthropic.APIStatusError, match="overloaded_error") as raised:
                list(client.messages.create(**CHAT, max_tokens=99, stream=True))
            assert raised.value.status_code == status
        assert client.messages.count_tokens(**CHAT).input_tokens == 9


def test_gemini_raises_in_mid_stream_and_gets_past_a_rate_limit_by_waiting(mock_llm):
    mock_llm.will_fail("stream-error")
    mock_llm.will_improvise()
    options = {"base_url": mock_llm.url, "retry_options": {"attempts": 2, "jitter": 0.01}}
    with genai.Client(api_key="x", http_options=options) as client:
        with pytest.raises(genai.errors.ServerError, match="INTERNAL"):
            list(client.models.generate_content_stream(model="mock", contents="Hello"))
        assert client.models.generate_content(model="mock-rate-limited", contents="Hello").text
        assert client.models.count_tokens(model="mock", contents="Hello").total_tokens == 6
    assert [request.status for request in mock_llm.requests] == [200, 429, 200, 200]


def test_botocore_raises_an_exception_frame(mock_llm):
    mock_llm.will_fail("stream-error")
    client = botocore.session.get_session().create_client(
        "bedrock-runtime",
        "us-east-1",
        endpoint_url=mock_llm.url,
        aws_access_key_id="x",
        aws_secret_access_key="x",
    )
    asked = {"messages": [{"role": "user", "content": [{"text": "Hello"}]}]}
    with pytest.raises(botocore.exceptions.EventStreamError, match="modelStreamErrorException"):
        list(client.converse_stream(modelId="a/b:1", **asked)["stream"])
    assert client.count_tokens(modelId="mock", input={"converse": asked})["inputTokens"] == 6
    client.close()


def test_a_body_may_come_in_chunks_or_not_be_json(mock_llm):
    url = f"{mock_llm.url}/v1/responses"
    assert httpx.post(url, content=iter([b'{"model": "mock",', b'"input": "Hi"}'])).is_success
    assert httpx.post(url, content=b"{").status_code == 400
    assert (mock_llm.requests[1].body, "JSON" in mock_llm.requests[1].error) == (b"{", True)


def test_the_plugin_loads_nothing_until_it_is_used_and_never_loads_django(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import sys\n"
        "def test_unrelated():\n"
        "    ours = {name for name in sys.modules if name.startswith('courseapp')}\n"
        "    assert ours == {'courseapp', 'courseapp.testing'}\n"
        "def test_using(mock_llm):\n"
        "    assert mock_llm.requests == [] and 'django' not in sys.modules\n"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "courseapp.testing"]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout


def test_the_manuals_example_passes(mock_llm):
    names = {}
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/learning/traffic.md").read_text("utf-8"), re.S
    )
    exec(example, names)
    names["test_a_refund_survives_an_overload"](mock_llm)
    assert len(mock_llm.requests) == 3
