import copy
import json
from itertools import permutations

import pytest
from hypothesis import given, settings

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.convert import convert
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Call, Message, Request, Tool, ToolChoice
from tests.engine.wire.generated import SCHEMA, answered, damaged, meaning, requests, said
from tests.engine.wire.quirky import QUIRKY

CHAT, RESPONSES, ANTHROPIC, GEMINI, BEDROCK = DIALECTS.values()
TIDE = Tool(name="get_tide", schema=SCHEMA)


def converted(source, target, *history, **fields):
    messages = [said("user", "Tide?"), *history]
    request = Request(**{"model": "mock", "max_tokens": 99, "tools": [TIDE]} | fields)
    request.messages = messages
    conversion = convert(source.encode_request(request), source, target)
    return conversion.body, "\n".join(map(str, conversion.losses))


def calling(*ids, arguments="{}"):
    calls = [Call(id=id, name="get_tide", arguments=arguments) for id in ids]
    return Message(role="assistant", parts=calls)


@pytest.mark.parametrize("source", DIALECTS.values(), ids=DIALECTS)
@settings(max_examples=12)
@given(sent=requests())
def test_a_sound_request_stays_sound_and_means_the_same(source, sent):
    for message in sent.messages:
        for result in message.results:
            result.is_error = False
    for target in DIALECTS.values():
        back = target.decode_request(convert(source.encode_request(sent), source, target).body)
        assert meaning(back.messages) == meaning(sent.messages)
        assert (back.tools, back.tool_choice) == (sent.tools, sent.tool_choice)
        assert check(back, target) == []


@pytest.mark.parametrize(("source", "target"), list(permutations(DIALECTS, 2)))
def test_what_is_left_behind_is_listed(source, target):
    body = copy.deepcopy(QUIRKY[source])
    conversion = convert(body, DIALECTS[source], DIALECTS[target])
    listed = "\n".join(map(str, conversion.losses))

    assert "vendor" not in json.dumps(conversion.body)
    assert "and 1 more: The field `vendor` was not converted." in listed
    assert "only text, calls and results are converted" in listed
    assert ("Reasoning state was dropped" in listed) == (source != "openai-chat")
    assert "harbour" not in listed
    assert body == QUIRKY[source]


@pytest.mark.parametrize("source", DIALECTS.values(), ids=DIALECTS)
def test_whatever_can_be_decoded_can_be_converted(source):
    done = 0
    for number, (_, body) in enumerate(damaged(QUIRKY[source.id])):
        try:
            source.decode_request(body)
        except DecodeError:
            continue
        target = list(DIALECTS.values())[number % len(DIALECTS)]
        target.decode_request(convert(body, source, target).body)
        done += 1
    assert done > 100


def test_a_plain_round_trip_loses_nothing():
    assert converted(CHAT, ANTHROPIC, calling("c1"), answered("c1", "6:10"))[1] == ""


def test_sampling_settings_move_to_their_new_place():
    conversion = convert(QUIRKY["openai-chat"], CHAT, BEDROCK)
    expected = {"maxTokens": 300, "temperature": 0.2, "stopSequences": ["END"]}
    assert conversion.body["inferenceConfig"] == expected
    assert "temperature" not in str(conversion.losses)


def test_geminis_schema_becomes_json_schema():
    [tool] = convert(QUIRKY["gemini"], GEMINI, ANTHROPIC).body["tools"]
    assert tool["input_schema"]["properties"]["harbour"] == {"type": ["string", "null"]}


def test_calls_paired_by_position_are_given_ids():
    body, _ = converted(GEMINI, CHAT, calling(None, None), answered(None, "a"), answered(None, "b"))
    assert [call["id"] for call in body["messages"][1]["tool_calls"]] == ["call_1", "call_2"]
    assert [message["tool_call_id"] for message in body["messages"][2:]] == ["call_1", "call_2"]


def test_an_id_that_the_target_refuses_is_replaced_on_both_sides():
    body, listed = converted(CHAT, ANTHROPIC, calling("tide:0"), answered("tide:0", "6:10"))
    assert check(ANTHROPIC.decode_request(body), ANTHROPIC) == []
    assert "The id was replaced" in listed


def test_an_error_flag_becomes_words_where_there_is_no_flag():
    body, listed = converted(BEDROCK, CHAT, calling("c1"), answered("c1", "No", is_error=True))
    assert body["messages"][-1]["content"] == "Error: No"
    assert "no error flag" in listed


def test_cut_off_arguments_are_not_passed_off_as_whole():
    history = calling("c1", arguments='{"days":1'), answered("c1", "6:10")
    body, listed = converted(CHAT, ANTHROPIC, *history)
    assert body["messages"][1]["content"][0]["input"] == {}
    assert "replaced by {}" in listed


@pytest.mark.parametrize(
    ("source", "target", "fields", "loss"),
    [
        (CHAT, GEMINI, {}, "model in the URL"),
        (GEMINI, CHAT, {}, "names no model"),
        (CHAT, BEDROCK, {"stream": True}, "/model/MODEL/converse-stream"),
        (CHAT, ANTHROPIC, {"max_tokens": None}, "set to 1024"),
        (CHAT, GEMINI, {"parallel": False}, "parallel calls off"),
        (CHAT, BEDROCK, {"tool_choice": ToolChoice(mode="none")}, "cannot forbid calls"),
        (CHAT, ANTHROPIC, {"tool_choice": ToolChoice(names=["get_tide"])}, "this choice of tools"),
        (CHAT, GEMINI, {"tools": [Tool(name="f", schema=SCHEMA, strict=True)]}, "no `strict`"),
        (GEMINI, CHAT, {"tools": [Tool(name="sea.tide", schema=SCHEMA)]}, "Chat will refuse"),
        (RESPONSES, CHAT, {"previous_response_id": "resp_1"}, "stored by the provider"),
        (ANTHROPIC, RESPONSES, {"reasoning": "enabled"}, "`enabled` became `medium`"),
    ],
)
def test_what_the_target_cannot_say_is_listed(source, target, fields, loss):
    assert loss in converted(source, target, **fields)[1]


def test_a_late_system_message_is_moved_and_listed():
    body, listed = converted(CHAT, ANTHROPIC, said("system", "Be brief."))
    assert body["system"] == "Be brief."
    assert listed.startswith("messages[1]: The system message joined")


def test_one_providers_thread_is_not_passed_off_as_anothers_conversation():
    body = {"messages": [], "thread": {"type": "continue", "previous_message_id": "msg_1"}}
    conversion = convert(body, DIALECTS["anthropic"], DIALECTS["openai-responses"])
    assert conversion.body == {"input": []}
    assert any("stored by the provider" in str(loss) for loss in conversion.losses)


@pytest.mark.parametrize(
    ("text", "status"),
    [("Error: no tide", "error"), ('{"error":"x"}', "error"), ("Errors: 0", None)],
)
def test_a_result_that_reads_as_an_error_never_becomes_a_success(text, status):
    body, listed = converted(CHAT, BEDROCK, calling("c1"), answered("c1", text))
    assert body["messages"][2]["content"][0]["toolResult"].get("status") == status
    assert ("reads as an error" in listed) == bool(status)


def test_a_fault_that_the_source_had_too_is_still_listed_as_refused():
    body = CHAT.encode_request(Request(messages=[said("user", "Tide?"), calling("c1")]))
    conversion = convert(body, CHAT, ANTHROPIC)
    assert [finding.rule for finding in conversion.refusals] == ["unanswered-call"]


@pytest.mark.parametrize(("target", "changes"), [(ANTHROPIC, True), (RESPONSES, False)])
def test_the_models_name_must_change_with_the_provider(target, changes):
    assert ("Change the model" in converted(CHAT, target, model="gpt-4o")[1]) == changes
