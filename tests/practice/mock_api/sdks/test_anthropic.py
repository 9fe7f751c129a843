import anthropic
import pytest
from anthropic.types import Message, RawMessageStreamEvent
from pydantic import TypeAdapter

from tests.practice.mock_api.calling import QUESTION, TIDE

OPTIONS = {
    "model": "mock-reasoning",
    "max_tokens": 1024,
    "tools": [{"name": TIDE.name, "input_schema": TIDE.schema}],
}
ASKED = [{"role": "user", "content": QUESTION}]


@pytest.fixture
def sdk(server):
    with anthropic.Anthropic(base_url=f"{server.url}/mock", api_key="x") as client:
        yield client


def answering(reply, call_id):
    result = {"type": "tool_result", "tool_use_id": call_id, "content": "06:10"}
    turn = {"role": "assistant", "content": reply.content}
    return [*ASKED, turn, {"role": "user", "content": [result]}]


def test_round_trip_with_thinking(sdk):
    first = Message.model_validate(sdk.messages.create(messages=ASKED, **OPTIONS).to_dict())
    thinking, call = first.content
    last = sdk.messages.create(messages=answering(first, call.id), **OPTIONS)

    assert (first.stop_reason, thinking.type) == ("tool_use", "thinking")
    assert call.input == {"harbour": "Falmouth"}
    assert "06:10" in Message.model_validate(last.to_dict()).content[-1].text


def test_stream(sdk):
    with sdk.messages.create(messages=ASKED, stream=True, **OPTIONS) as stream:
        events = [TypeAdapter(RawMessageStreamEvent).validate_python(e.to_dict()) for e in stream]
    with sdk.messages.stream(messages=ASKED, **OPTIONS) as stream:
        first = stream.get_final_message()
    with sdk.messages.stream(messages=answering(first, first.content[1].id), **OPTIONS) as stream:
        text = "".join(stream.text_stream)

    assert (events[0].type, events[-1].type) == ("message_start", "message_stop")
    assert first.content[1].input == {"harbour": "Falmouth"}
    assert "06:10" in text


def test_refusal(sdk):
    first = sdk.messages.create(messages=ASKED, **OPTIONS)
    with pytest.raises(anthropic.BadRequestError, match="unexpected `tool_use_id`") as caught:
        sdk.messages.create(messages=answering(first, "toolu_other"), **OPTIONS)
    assert caught.value.response.headers["X-Mock-Rule"] == "orphan-result"
    assert caught.value.request_id == caught.value.body["request_id"]


def test_the_tool_runner_falls_back_from_a_thread_to_whole_conversations(sdk):
    declare = anthropic.beta_tool(name=TIDE.name, description="Tides", input_schema=TIDE.schema)
    runner = sdk.beta.messages.tool_runner(
        model="mock",
        max_tokens=100,
        tools=[declare(lambda harbour: "06:10")],
        messages=[{"role": "user", "content": QUESTION}],
    )
    assert runner.until_done().content[0].text == "The tide for Falmouth is 06:10."


def test_the_sdks_own_retry_gets_past_a_rate_limit(sdk):
    limited = OPTIONS | {"model": "mock-rate-limited"}
    assert sdk.messages.with_raw_response.create(messages=ASKED, **limited).retries_taken == 1
