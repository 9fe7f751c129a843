import copy
import json

import pytest
from hypothesis import given, settings

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Call, Message, Reasoning, Request, Result, Text, Tool
from tests.engine.wire.generated import SCHEMA, answered, damaged, meaning, requests, said, value_at
from tests.engine.wire.quirky import QUIRKY


def round_trip(dialect, request):
    return dialect.decode_request(json.loads(json.dumps(dialect.encode_request(request))))


def only(request, kind):
    return [part for part in request.parts() if isinstance(part, kind)]


def tide_request(*results, **call_fields):
    call = Call(**{"id": "c1", "name": "get_tide", "arguments": '{"at":"Fowey"}'} | call_fields)
    history = [said("user", "Tide?"), Message(role="assistant", parts=[call])]
    return Request(
        model="mock",
        messages=[*history, *(results or [answered("c1", '{"high":"6:10"}')])],
        tools=[Tool(name="get_tide", description="High tide", schema=SCHEMA)],
    )


@settings(max_examples=30)
@given(requests())
def test_encoding_then_decoding_loses_nothing_that_the_dialect_can_say(dialect, sent):
    back = round_trip(dialect, sent)

    assert meaning(back.messages) == meaning(sent.messages)
    assert back.tools == sent.tools
    assert (back.tool_choice, back.max_tokens) == (sent.tool_choice, sent.max_tokens)
    assert check(back, dialect) == []
    if not dialect.string_arguments:
        assert [r.is_error for r in only(back, Result)] == [r.is_error for r in only(sent, Result)]
    if dialect.id != "openai-chat":
        for field in ("text", "signature"):
            before, after = (
                [value for part in only(request, Reasoning) if (value := getattr(part, field))]
                for request in (sent, back)
            )
            assert after == before


def test_an_unedited_request_is_written_as_it_came(dialect):
    body = QUIRKY[dialect.id]
    again = dialect.encode_request(dialect.decode_request(copy.deepcopy(body)))
    assert json.dumps(again) == json.dumps(body)


def test_an_edit_changes_nothing_else_not_even_the_order_of_keys(dialect):
    body = copy.deepcopy(QUIRKY[dialect.id])
    request = dialect.decode_request(body)
    only(request, Call)[0].id = only(request, Result)[0].call_id = "c2"
    request.functions[0].description = "Low tide"

    expected = json.dumps(body).replace('"c1"', '"c2"').replace("High tide", "Low tide")
    assert json.dumps(dialect.encode_request(request)) == expected
    assert body == QUIRKY[dialect.id]


def test_adding_a_message_leaves_the_others_alone(dialect):
    body = QUIRKY[dialect.id]
    request = dialect.decode_request(body)
    request.messages.append(said("user", "Thanks"))

    longer = dialect.encode_request(request)

    assert "Thanks" in json.dumps(longer[dialect.history_key].pop())
    assert longer == body


def test_every_node_knows_where_it_was_found(dialect):
    body = QUIRKY[dialect.id]
    request = dialect.decode_request(body)
    tool = request.functions[0]

    assert "Fowey" in json.dumps(value_at(body, only(request, Call)[0].path))
    assert "6:10" in json.dumps(value_at(body, only(request, Result)[0].path))
    assert value_at(body, tool.schema_path) is tool.schema
    assert request.tool_choice.path[-1].replace("_", "").lower() == (
        dialect.tool_choice_path[-1].replace("_", "").lower()
    )
    for node in (*request.messages, *request.parts(), *request.tools):
        assert node.path
        assert value_at(body, node.path) is not None


def test_a_wrong_type_anywhere_is_kept_for_the_rules_or_refused_with_its_path(dialect):
    refused = 0
    for path, body in damaged(QUIRKY[dialect.id]):
        dialect.evidence(body)
        try:
            request = dialect.decode_request(body)
        except DecodeError as error:
            refused, where = refused + 1, error.path
        else:
            request.messages.append(said("user", "More"))
            assert meaning(round_trip(dialect, request).messages) == meaning(request.messages)
            continue
        assert where[0] == path[0] or where == (dialect.history_key,), (path, where)
    assert refused > 100


@pytest.mark.parametrize("body", [None, 7, "text", [], {}])
def test_what_is_no_request_at_all_is_refused(dialect, body):
    with pytest.raises(DecodeError):
        dialect.decode_request(body)


def test_mistyped_arguments_survive_and_are_mended_by_clearing_the_flag(dialect):
    request = round_trip(dialect, tide_request(mistyped=True))
    [call] = only(request, Call)
    assert (call.mistyped, call.args) == (True, {"at": "Fowey"})

    call.mistyped = False

    assert dialect.encode_request(request) == dialect.encode_request(tide_request())


def test_a_mistyped_result_survives_and_is_mended_by_clearing_the_flag(dialect):
    request = round_trip(dialect, tide_request(answered("c1", '{"high":"6:10"}', mistyped=True)))
    [result] = only(request, Result)
    assert result.mistyped

    result.mistyped = False

    assert dialect.encode_request(request) == dialect.encode_request(tide_request())


def test_missing_ids_stay_missing(dialect):
    request = round_trip(dialect, tide_request(answered(None, "6:10"), id=None))
    assert (only(request, Call)[0].id, only(request, Result)[0].call_id) == (None, None)


@pytest.mark.parametrize("other", DIALECTS)
def test_a_tool_in_another_shape_is_understood_and_can_be_reshaped(dialect, other):
    def tools_of(body):
        return body.get("toolConfig", body)

    proper = dialect.encode_request(tide_request())
    body = copy.deepcopy(proper)
    tools_of(body)["tools"] = tools_of(DIALECTS[other].encode_request(tide_request()))["tools"]

    request = dialect.decode_request(body)
    [tool] = request.functions
    assert (tool.name, tool.schema) == ("get_tide", SCHEMA)
    assert tool.misshapen == (other != dialect.id)

    tool.misshapen = False
    assert dialect.encode_request(request) == proper


def test_an_empty_list_of_calls_is_told_from_none():
    chat = DIALECTS["openai-chat"]
    messages = [{"role": "assistant", "content": "Hi", "tool_calls": calls} for calls in ([], None)]
    request = chat.decode_request({"messages": messages})
    assert [message.empty_calls for message in request.messages] == [True, False]

    request.messages[0].empty_calls = False

    assert chat.encode_request(request)["messages"][0] == {"role": "assistant", "content": "Hi"}


@pytest.mark.parametrize(
    ("dialect_id", "expected"),
    [
        ("openai-chat", '{"role":"tool","tool_call_id":"c1","content":"{\\"high\\":\\"6:10\\"}"}'),
        (
            "openai-responses",
            '{"type":"function_call_output","call_id":"c1","output":"{\\"high\\":\\"6:10\\"}"}',
        ),
        (
            "anthropic",
            '{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1",'
            '"content":"{\\"high\\":\\"6:10\\"}"}]}',
        ),
        (
            "gemini",
            '{"role":"user","parts":[{"functionResponse":{"id":"c1","name":"get_tide",'
            '"response":{"output":{"high":"6:10"}}}}]}',
        ),
        (
            "bedrock",
            '{"role":"user","content":[{"toolResult":{"toolUseId":"c1",'
            '"content":[{"json":{"high":"6:10"}}]}}]}',
        ),
    ],
)
def test_a_result_is_written_as_its_provider_writes_it(dialect_id, expected):
    dialect = DIALECTS[dialect_id]
    last = dialect.encode_request(tide_request())[dialect.history_key][-1]
    assert json.dumps(last, separators=(",", ":")) == expected


def test_gemini_puts_the_signature_on_the_first_call_and_drops_it_with_the_reasoning():
    gemini = DIALECTS["gemini"]
    calls = [Call(id=None, name="get_tide"), Call(id=None, name="get_tide")]
    turn = Message(role="assistant", parts=[Reasoning(signature="c2ln"), Text(text="Hm"), *calls])

    def signatures(request):
        parts = gemini.encode_request(request)["contents"][0]["parts"]
        return [part.get("thoughtSignature") for part in parts]

    assert signatures(Request(messages=[turn])) == [None, "c2ln", None]
    decoded = round_trip(gemini, Request(messages=[turn]))
    decoded.messages[0].parts.remove(only(decoded, Reasoning)[0])
    assert signatures(decoded) == [None, None, None]


def test_geminis_own_schemas_can_be_read_as_json_schema():
    gemini = DIALECTS["gemini"]
    text = {"type": "STRING", "max_length": "9", "nullable": True}
    schema = {"type": "OBJECT", "properties": {"min_items": {"type": "ARRAY", "items": text}}}
    tools = [{"functionDeclarations": [{"name": "f", "parameters": schema}]}]
    [tool] = gemini.decode_request({"contents": [], "tools": tools}).functions

    items = {"type": ["string", "null"], "maxLength": 9}
    assert gemini.json_schema(tool) == {
        "type": "object",
        "properties": {"min_items": {"type": "array", "items": items}},
    }
