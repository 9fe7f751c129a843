"""The fields of calls, results and declarations, held against the official SDKs' own types."""

from copy import deepcopy
from typing import get_type_hints

import botocore.session
import pytest
from anthropic.types import beta
from google.genai import types as google
from openai.types import chat, responses, shared_params
from openai.types.chat.chat_completion_message_function_tool_call_param import Function
from openai.types.responses.response_input_item_param import FunctionCallOutput

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.findings import DecodeError
from tests.engine.wire.generated import value_at
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    findings_in,
    model,
    result,
    user,
)

CONVERSE = botocore.session.get_session().get_service_model("bedrock-runtime")


def typed(declared):
    hints = get_type_hints(declared, include_extras=True)
    return {*hints}, {name for name, hint in hints.items() if "Required[" in str(hint)[:30]}


def modelled(declared):
    """Google's types mark a required field only in its description."""
    fields = declared.model_fields.values()
    return {f.alias for f in fields}, {f.alias for f in fields if "Required." in f.description[:9]}


def shaped(name):
    shape = CONVERSE.shape_for(name)
    return {*shape.members}, {*shape.required_members}


CALL, RESULT = ("messages", 1, "content", 0), ("messages", 2, "content", 0)
LISTED = ("messages", 1, "tool_calls", 0)
# The dialect, the object's kind and place, and the SDK's fields: all, then the required.
OBJECTS = [
    (CHAT, "call", LISTED, typed(chat.ChatCompletionMessageFunctionToolCallParam)),
    (CHAT, "call", (*LISTED, "function"), typed(Function)),
    (CHAT, "result", ("messages", 2), typed(chat.ChatCompletionToolMessageParam)),
    (CHAT, "tool", ("tools", 0), typed(chat.ChatCompletionFunctionToolParam)),
    (CHAT, "tool", ("tools", 0, "function"), typed(shared_params.FunctionDefinition)),
    (RESPONSES, "call", ("input", 1), typed(responses.ResponseFunctionToolCallParam)),
    (RESPONSES, "result", ("input", 2), typed(FunctionCallOutput)),
    (RESPONSES, "tool", ("tools", 0), typed(responses.FunctionToolParam)),
    (ANTHROPIC, "call", CALL, typed(beta.BetaToolUseBlockParam)),
    (ANTHROPIC, "result", RESULT, typed(beta.BetaToolResultBlockParam)),
    (ANTHROPIC, "tool", ("tools", 0), typed(beta.BetaToolParam)),
    (GEMINI, "call", ("contents", 1, "parts", 0, "functionCall"), modelled(google.FunctionCall)),
    (
        GEMINI,
        "result",
        ("contents", 2, "parts", 0, "functionResponse"),
        modelled(google.FunctionResponse),
    ),
    (GEMINI, "tool", ("tools", 0, "functionDeclarations", 0), modelled(google.FunctionDeclaration)),
    (BEDROCK, "call", (*CALL, "toolUse"), shaped("ToolUseBlock")),
    (BEDROCK, "result", (*RESULT, "toolResult"), shaped("ToolResultBlock")),
    (BEDROCK, "tool", ("toolConfig", "tools", 0, "toolSpec"), shaped("ToolSpecification")),
]
# The SDKs call these required, but they may be null or empty, and are accepted when left out.
OPTIONAL_IN_FACT = {(RESPONSES, "strict"), (RESPONSES, "parameters"), (GEMINI, "description")}
every_object = pytest.mark.parametrize(("dialect", "kind", "path", "fields"), OBJECTS)


def sound(dialect):
    return body_of(dialect, user(), model(call("call_1")), user(result("call_1")))


def is_refused(dialect, body):
    try:
        return any(finding.severity == "error" for finding in findings_in(dialect, body))
    except DecodeError:
        return True


@every_object
def test_a_request_without_a_required_field_is_refused(dialect, kind, path, fields):
    body = sound(dialect)
    assert not is_refused(dialect, body)
    for name in fields[1]:
        if (dialect, name) not in OPTIONAL_IN_FACT:
            lacking = deepcopy(body)
            del value_at(lacking, path)[name]
            assert is_refused(dialect, lacking), name


@every_object
def test_the_known_fields_are_the_sdks(dialect, kind, path, fields):
    listed = DIALECTS[dialect].profile.known_fields.get(kind, {})
    assert bool(listed) == (dialect != CHAT)
    for names in listed.values():
        assert fields[0] <= names
        # Beyond them there is only snake case, and a free-text call's `input`.
        assert {name for name in names - fields[0] if dialect != GEMINI or "_" not in name} <= {
            "input"
        }


@every_object
def test_an_extra_field_is_found_wherever_it_is_not_overlooked(dialect, kind, path, fields):
    body = sound(dialect)
    value_at(body, path)["index"] = 0
    found = [(finding.rule, finding.path) for finding in findings_in(dialect, body)]
    assert found == ([] if dialect == CHAT else [("unknown-field", (*path, "index"))])


@pytest.mark.parametrize(
    ("dialect", "kind", "declared"),
    [
        (RESPONSES, "message", responses.ResponseOutputMessageParam),
        (RESPONSES, "reasoning", responses.ResponseReasoningItemParam),
        (RESPONSES, "call", responses.ResponseCustomToolCallParam),
        (ANTHROPIC, "message", beta.BetaSystemMessageParam),
        (ANTHROPIC, "text", beta.BetaTextBlockParam),
    ],
)
def test_no_field_of_the_items_around_them_is_called_unknown(dialect, kind, declared):
    assert typed(declared)[0] <= DIALECTS[dialect].profile.known_fields[kind][()]
