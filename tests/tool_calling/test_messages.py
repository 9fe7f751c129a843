import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

from courseapp.tool_calling import has_tool_calling, parse_tool_calling

A7, B2 = ("get_stock", {"sku": "A7"}), ("get_stock", {"sku": "B2"})
BROKEN = {"type": "invalid_tool_call", "name": "get_order", "args": '{"id', "id": "9", "error": ""}


def call(pair, call_id):
    return {"type": "tool_call", "name": pair[0], "args": pair[1], "id": call_id}


@pytest.mark.parametrize(
    ("entries", "blocks", "expected"),
    [
        ([call(A7, "1"), call(B2, "2")], [], [A7, B2]),
        ([], ["Checking.", call(A7, "1")], [A7]),
        ([call(A7, "1")], [call(A7, "1")], [A7]),
        ([call(A7, "1")], [call(B2, "2"), call(A7, "1")], [A7, B2]),
        ([call(A7, "1")], [call(A7, "2")], [A7, A7]),
        ([call(A7, None)], [call(A7, None)], [A7]),
        ([call(A7, None)], [call(A7, None), call(A7, None)], [A7, A7]),
        ([call(A7, "1")], [BROKEN], [A7]),
    ],
)
def test_each_call_is_found_once(entries, blocks, expected):
    message = AIMessage(blocks, tool_calls=entries)
    assert has_tool_calling(message) is True
    assert parse_tool_calling(message) == expected
    assert parse_tool_calling(message, first_tool_call_only=True) == expected[0]


def test_standard_content_blocks_are_read():
    assert parse_tool_calling(AIMessage(content_blocks=[call(A7, "1")])) == [A7]


@pytest.mark.parametrize("content", ["", "tool_call", [{"type": "text", "text": "Hello."}]])
@pytest.mark.parametrize("first_only", [False, True])
def test_prose_has_no_calls(content, first_only):
    message = AIMessage(content, response_metadata={"finish_reason": "tool_calls"})
    assert has_tool_calling(message) is False
    with pytest.raises(ValueError, match="No tool call"):
        parse_tool_calling(message, first_only)


@pytest.mark.parametrize(
    "message",
    [
        AIMessage("", invalid_tool_calls=[BROKEN]),
        AIMessage([BROKEN]),
        AIMessage([BROKEN | {"type": "tool_call"}]),
    ],
)
def test_calls_that_did_not_parse_are_named_in_the_error(message):
    assert has_tool_calling(message) is False
    with pytest.raises(ValueError, match="arguments did not parse: get_order"):
        parse_tool_calling(message)


@pytest.mark.parametrize(
    "message",
    [
        HumanMessage("Hello."),
        HumanMessage([call(A7, "1")]),
        SystemMessage("Be brief."),
        ToolMessage("4", tool_call_id="1"),
    ],
)
def test_only_the_models_messages_hold_calls(message):
    assert has_tool_calling(message) is False
    with pytest.raises(ValueError, match="No tool call"):
        parse_tool_calling(message)


NAME, ARGS = A7
TOOL_USE = {"type": "tool_use", "id": "1", "name": NAME, "input": ARGS}
RESPONSES = {"type": "function_call", "id": "fc_9", "call_id": "1", "name": NAME}


@pytest.mark.parametrize(
    "block",
    [
        TOOL_USE,
        TOOL_USE | {"input": {}, "partial_json": '{"sku": "A7"}'},
        TOOL_USE | {"input": '{"sku": "A7"}'},
        RESPONSES | {"arguments": '{"sku": "A7"}'},
        {"toolUse": {"toolUseId": "1", "name": NAME, "input": ARGS}},
        {"functionCall": {"name": NAME, "args": ARGS}},
        {"text": None, "function_call": {"id": None, "name": NAME, "args": ARGS}},
        {"type": "function_call", "name": NAME, "args": ARGS},
    ],
)
@pytest.mark.parametrize("entries", [[], [call(A7, "1")]])
def test_a_call_in_a_providers_own_block_is_found_once(block, entries):
    message = AIMessage([{"type": "text", "text": "Checking."}, block], tool_calls=entries)
    assert (has_tool_calling(message), parse_tool_calling(message)) == (True, [A7])


@pytest.mark.parametrize(
    "message",
    [
        AIMessage([RESPONSES | {"arguments": '{"sku'}]),
        AIMessage([TOOL_USE | {"input": {}, "partial_json": '{"sku'}]),
        AIMessage([TOOL_USE | {"id": "9", "input": {}}], invalid_tool_calls=[BROKEN]),
    ],
)
def test_a_providers_block_whose_arguments_did_not_parse_is_no_call(message):
    assert has_tool_calling(message) is False
    with pytest.raises(ValueError, match="did not parse"):
        parse_tool_calling(message)


@pytest.mark.parametrize("kind", ["server_tool_use", "mcp_tool_use", "server_tool_call"])
def test_a_tool_that_the_provider_ran_itself_is_no_call(kind):
    assert has_tool_calling(AIMessage([TOOL_USE | {"type": kind}])) is False
