"""This SDK validates every reply against its own types as it arrives."""

import pytest
from google import genai
from google.genai import errors, types

from tests.practice.mock_api.calling import QUESTION, TIDE

SCHEMA = {"type": "OBJECT", "properties": {"harbour": {"type": "STRING", "max_length": 40}}}
DECLARATION = {"name": TIDE.name, "parameters": SCHEMA | {"required": ["harbour"]}}
OPTIONS = {"model": "gemini-3-pro", "config": {"tools": [{"function_declarations": [DECLARATION]}]}}
ASKED = types.UserContent(QUESTION)


@pytest.fixture
def sdk(server):
    with genai.Client(api_key="x", http_options={"base_url": f"{server.url}/mock"}) as client:
        yield client


def answering(parts):
    result = types.Part.from_function_response(name=TIDE.name, response={"output": "06:10"})
    return [ASKED, types.ModelContent(parts), types.UserContent(result)]


def test_round_trip_with_a_signature(sdk):
    first = sdk.models.generate_content(contents=ASKED, **OPTIONS)
    last = sdk.models.generate_content(contents=answering(first.parts), **OPTIONS)

    assert [call.args for call in first.function_calls] == [{"harbour": "Falmouth"}]
    assert first.candidates[0].finish_reason == types.FinishReason.STOP
    assert "06:10" in last.text


def test_stream(sdk):
    chunks = sdk.models.generate_content_stream(contents=ASKED, **OPTIONS)
    parts = [part for chunk in chunks for part in chunk.parts]
    words = list(sdk.models.generate_content_stream(contents=answering(parts), **OPTIONS))

    assert [p.function_call.args for p in parts if p.function_call] == [{"harbour": "Falmouth"}]
    assert "06:10" in "".join(chunk.text or "" for chunk in words)
    assert words[-1].usage_metadata.total_token_count > 0


def test_the_sdks_own_loop_runs_a_python_function(sdk):
    def get_tide(harbour: str) -> str:
        """Time of high tide at a harbour."""
        return f"06:10 at {harbour}"

    chat = sdk.chats.create(model="mock-reasoning", config={"tools": [get_tide]})
    streamed = "".join(chunk.text or "" for chunk in chat.send_message_stream(QUESTION))

    assert "06:10 at Falmouth" in streamed
    assert "06:10 at Fowey" in chat.send_message("When is high tide in Fowey?").text


def test_refusal(sdk):
    parts = sdk.models.generate_content(contents=ASKED, **OPTIONS).parts
    parts[-1].thought_signature = None
    with pytest.raises(errors.ClientError, match="missing a thought_signature") as caught:
        sdk.models.generate_content(contents=answering(parts), **OPTIONS)
    assert (caught.value.code, caught.value.status) == (400, "INVALID_ARGUMENT")


def test_a_rate_limit_clears_only_with_the_documented_header(sdk):
    def send(**options):
        config = {"http_options": options}
        return sdk.models.generate_content(model="mock-rate-limited", contents=ASKED, config=config)

    with pytest.raises(errors.ClientError, match="429"):
        send(retry_options={"attempts": 2, "initial_delay": 0.01, "jitter": 0.01})
    assert send(headers={"X-Stainless-Retry-Count": "1"}).text
