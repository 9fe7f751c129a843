import pytest
from langchain_core.messages import AIMessage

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
