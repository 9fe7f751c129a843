import json

import openai
import pytest
from openai.types import Model
from openai.types.chat import ChatCompletion, ChatCompletionChunk
from openai.types.responses import Response, ResponseStreamEvent
from pydantic import TypeAdapter

from tests.practice.mock_api.calling import QUESTION, TIDE

FUNCTION = {"name": TIDE.name, "parameters": TIDE.schema, "strict": True}
CHAT = {"model": "mock", "tools": [{"type": "function", "function": FUNCTION}]}
RESPONSES = {"model": "gpt-5", "tools": [{"type": "function", **FUNCTION}]}
ASKED = [{"role": "user", "content": QUESTION}]


@pytest.fixture
def sdk(server):
    with openai.OpenAI(base_url=f"{server.url}/mock/v1", api_key="x") as client:
        yield client


def valid(kind, received):
    """The SDK builds its objects without checking them."""
    return TypeAdapter(kind).validate_python(received.to_dict())


def test_chat_round_trip(sdk):
    first = valid(ChatCompletion, sdk.chat.completions.create(messages=ASKED, **CHAT)).choices[0]
    [call] = first.message.tool_calls
    result = {"role": "tool", "tool_call_id": call.id, "content": "06:10"}
    last = sdk.chat.completions.create(messages=[*ASKED, first.message, result], **CHAT)

    assert json.loads(call.function.arguments) == {"harbour": "Falmouth"}
    assert first.finish_reason == "tool_calls"
    assert "06:10" in valid(ChatCompletion, last).choices[0].message.content


def test_chat_stream_of_parallel_calls(sdk):
    asked = [{"role": "user", "content": "When is high tide in Falmouth and Fowey?"}]
    options = {"include_usage": True}
    with sdk.chat.completions.stream(messages=asked, stream_options=options, **CHAT) as stream:
        chunks = [valid(ChatCompletionChunk, e.chunk) for e in stream if e.type == "chunk"]
        final = stream.get_final_completion()

    calls = final.choices[0].message.tool_calls
    assert [call.function.parsed_arguments["harbour"] for call in calls] == ["Falmouth", "Fowey"]
    assert chunks[-1].usage.total_tokens > 0


def test_chat_refusal(sdk):
    turn = sdk.chat.completions.create(messages=ASKED, **CHAT).choices[0].message
    with pytest.raises(openai.BadRequestError, match="did not have response messages") as caught:
        sdk.chat.completions.create(messages=[*ASKED, turn, *ASKED], **CHAT)
    assert caught.value.response.headers["X-Mock-Rule"] == "unanswered-call"
    assert caught.value.type == "invalid_request_error"


def test_responses_round_trip_with_reasoning(sdk):
    first = valid(Response, sdk.responses.create(input=ASKED, **RESPONSES))
    reasoning, call = first.output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": "06:10"}
    last = sdk.responses.create(input=[*ASKED, reasoning, call, result], **RESPONSES)

    assert json.loads(call.arguments) == {"harbour": "Falmouth"}
    assert "06:10" in valid(Response, last).output_text
    with pytest.raises(openai.BadRequestError, match="without its required 'reasoning' item"):
        sdk.responses.create(
            input=[*ASKED, call, result], **RESPONSES | {"model": "mock-reasoning"}
        )


def test_responses_stream_continued_by_id(sdk):
    with sdk.responses.create(input=ASKED, stream=True, **RESPONSES) as stream:
        events = [valid(ResponseStreamEvent, event) for event in stream]
    first = events[-1].response
    result = {"type": "function_call_output", "call_id": first.output[1].call_id, "output": "06:10"}
    following = {"input": [result], "previous_response_id": first.id, **RESPONSES}
    with sdk.responses.create(stream=True, **following) as stream:
        words = [valid(ResponseStreamEvent, event) for event in stream]
    with sdk.responses.stream(**following) as stream:
        last = stream.get_final_response()

    fragments = [e.delta for e in events if e.type == "response.function_call_arguments.delta"]
    assert json.loads("".join(fragments)) == {"harbour": "Falmouth"}
    assert [event.sequence_number for event in events] == list(range(len(events)))
    assert "".join(e.delta for e in words if e.type.endswith("text.delta")) == last.output_text
    assert "06:10" in last.output_text


def test_a_cut_off_responses_stream_ends_incomplete(sdk):
    cut = RESPONSES | {"model": "mock-truncated"}
    with sdk.responses.create(input=ASKED, stream=True, **cut) as stream:
        *_, last = (valid(ResponseStreamEvent, event) for event in stream)
    assert last.type == "response.incomplete"
    assert last.response.incomplete_details.reason == "max_output_tokens"


def test_a_rate_limit_is_raised_or_retried(sdk):
    limited = CHAT | {"model": "mock-rate-limited", "messages": ASKED}
    with pytest.raises(openai.RateLimitError):
        sdk.with_options(max_retries=0).chat.completions.create(**limited)
    assert sdk.chat.completions.create(**limited).choices[0].message.tool_calls


def test_models_are_listed(sdk):
    assert "mock-loop" in [valid(Model, model).id for model in sdk.models.list()]
