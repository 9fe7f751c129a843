import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.foreign import foreign_shape
from tests.engine.wire.quirky import QUIRKY
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    user,
)

TOOL_USE = {"type": "tool_use", "id": "a", "name": "stir", "input": {}}
CHAT_CALL = {"id": "a", "type": "function", "function": {"name": "stir", "arguments": "{}"}}


def problem(dialect, body):
    return foreign_shape(DIALECTS[dialect].decode_request(body), DIALECTS[dialect])


@pytest.mark.parametrize(
    ("dialect", "turn", "place"),
    [
        (CHAT, {"content": [TOOL_USE]}, ("content", 0, "type")),
        (CHAT, {"content": [{"type": "tool-call"}]}, ("content", 0, "type")),
        (RESPONSES, {"tool_calls": [CHAT_CALL]}, ("tool_calls",)),
        (RESPONSES, TOOL_USE, ("type",)),
        (ANTHROPIC, {"content": "", "tool_calls": [CHAT_CALL]}, ("tool_calls",)),
        (GEMINI, {"role": "model", "parts": [{"toolUse": {"name": "a"}}]}, ("parts", 0, "toolUse")),
        (BEDROCK, {"content": [TOOL_USE]}, ("content", 0, "type")),
    ],
)
def test_another_apis_call_is_pointed_at(dialect, turn, place):
    key = DIALECTS[dialect].history_key
    assert problem(dialect, {key: [{"role": "assistant", **turn}]}).path == (key, 0, *place)


@pytest.mark.parametrize("dialect", [CHAT, ANTHROPIC, GEMINI, BEDROCK])
def test_the_user_cannot_make_a_call(dialect):
    assert problem(dialect, body_of(dialect, user(call("a")))).path[1:] == (0, "role")


@pytest.mark.parametrize("dialect", DIALECTS)
def test_images_and_server_tools_are_not_foreign(dialect):
    assert problem(dialect, QUIRKY[dialect]) is None
