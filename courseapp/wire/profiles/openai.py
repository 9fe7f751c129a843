"""OpenAI's two APIs, which share their rules on names and schemas."""

import re

from courseapp.wire.findings import Severity
from courseapp.wire.profiles.base import (
    MOCK_REASONING_MODEL,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
)
from courseapp.wire.transcript import Request

_REASONING_MODEL = re.compile(r"(?:^|[/:.])(?:o[1-9]\b|gpt-(?:[5-9]|[12]\d)\b|codex-)", re.I)


def _reasons(request: Request) -> bool:
    if request.reasoning is not None:
        return request.reasoning != "none"
    model = request.model or ""
    if model == MOCK_REASONING_MODEL:
        return True
    return "-chat" not in model and _REASONING_MODEL.search(model) is not None


_SEVERITIES: dict[str, Severity | None] = {
    "duplicate-call-id": "warning",
    "duplicate-result": "warning",
    "duplicate-tool-name": "warning",
    "invalid-call-id": "error",
    "invalid-schema/root-union": "error",
    "invalid-schema/no-items": "error",
    "strict-schema": "error",
}
_WORDINGS = {
    "invalid-tool-name": Wording(
        "Invalid '{path}': string does not match pattern. Expected a string that matches the "
        "pattern '^[a-zA-Z0-9_-]+$'.",
        "{path}",
        "invalid_value",
    ),
    "strict-schema": Wording(
        "Invalid schema for function '{name}': In context={context}, 'additionalProperties' is "
        "required to be supplied and to be false.",
        "{schema}",
        "invalid_function_parameters",
    ),
    "strict-schema/optional": Wording(
        "Invalid schema for function '{name}': In context={context}, 'required' is required to be "
        "supplied and to be an array including every key in properties. Missing '{key}'.",
        "{schema}",
        "invalid_function_parameters",
    ),
}

_UNANSWERED = Wording(
    "An assistant message with 'tool_calls' must be followed by tool messages responding to each "
    "'tool_call_id'. The following tool_call_ids did not have response messages: {ids}",
    "messages",
)
_CHAT_ORPHAN = Wording(
    "Invalid parameter: messages with role 'tool' must be a response to a preceeding message with "
    "'tool_calls'.",
    "messages.[{i}].role",
)
_NOT_IN_PREVIOUS = Wording(
    "Invalid parameter: 'tool_call_id' of '{id}' not found in 'tool_calls' of previous message.",
    "messages.[{i}].tool_call_id",
)

CHAT = Profile(
    call_ids=Spelling(longest=40),
    fields=FieldPaths(
        call_id=("id",),
        arguments=("function", "arguments"),
        result_id=("tool_call_id",),
        payload=("content",),
        tool_name=("function", "name"),
    ),
    severities=_SEVERITIES
    | {
        # It reads the history turn by turn, so to it these are a lone call and a lone result.
        "duplicate-call-id/unanswered": "error",
        "duplicate-result/elsewhere": "error",
        "empty-tool-calls": "error",
        "missing-tools/choice": "error",
        "tools-need-responses": "error",
    },
    wordings=_WORDINGS
    | {
        "unanswered-call": _UNANSWERED,
        "unanswered-call/wrong-id": _UNANSWERED,
        "duplicate-call-id/unanswered": _UNANSWERED,
        "result-not-adjacent": _UNANSWERED,
        "result-not-adjacent/early": _CHAT_ORPHAN,
        "orphan-result": _CHAT_ORPHAN,
        "orphan-result/wrong-id": _NOT_IN_PREVIOUS,
        "orphan-result/extra": _NOT_IN_PREVIOUS,
        "invalid-call-id/length": Wording(
            "Invalid '{path}': string too long. Expected a string with maximum length 40, but got "
            "a string with length {length} instead."
        ),
        "arguments-wrong-type": Wording(
            "Invalid type for '{path}': expected a string, but got an object instead.", "{path}"
        ),
        "tools-need-responses": Wording(
            "Function tools with reasoning_effort are not supported for {model} in "
            "/v1/chat/completions. To use function tools, use /v1/responses or set "
            "reasoning_effort to 'none'."
        ),
    },
    also_seen=(
        ("duplicate-result", "Duplicate value for 'tool_call_id'"),
        ("duplicate-call-id", "Duplicate value for 'tool_call_id'"),
        ("result-not-adjacent", "insufficient tool messages following tool_calls message"),
        ("unanswered-call", "insufficient tool messages following tool_calls message"),
        (
            "missing-call-id",
            "Missing parameter 'tool_call_id': messages with role 'tool' must have a "
            "'tool_call_id'.",
        ),
        (
            "empty-tool-calls",
            "Invalid 'messages[{i}].tool_calls': empty array. Expected an array with minimum "
            "length 1, but got an empty array instead.",
        ),
        ("malformed-arguments", "`arguments` must be valid JSON"),
        ("malformed-arguments", "Unterminated string starting at"),
        (
            "tool-choice-undeclared",
            "Invalid value for 'tool_choice': no function named '{name}' was specified in the "
            "'tools' parameter.",
        ),
    ),
)

_NO_OUTPUT = Wording("No tool output found for function call {id}.", "input")
_NO_CALL = Wording("No tool call found for function call output with call_id {id}.", "input")

RESPONSES = Profile(
    slot="later",
    call_ids=Spelling(longest=64),
    fields=FieldPaths(
        call_id=("call_id",),
        arguments=("arguments",),
        result_id=("call_id",),
        payload=("output",),
        tool_name=("name",),
    ),
    async_flag="async",
    reasoning_on="item-ids",
    reasons=_reasons,
    severities=_SEVERITIES | {"duplicate-call-id/item": "error", "missing-reasoning": "error"},
    wordings=_WORDINGS
    | {
        "unanswered-call": _NO_OUTPUT,
        "unanswered-call/wrong-id": _NO_OUTPUT,
        "orphan-result": _NO_CALL,
        "orphan-result/wrong-id": _NO_CALL,
        "orphan-result/extra": _NO_CALL,
        "result-not-adjacent/early": _NO_CALL,
        "duplicate-call-id/item": Wording(
            "Duplicate item found with id {item}. Remove duplicate items from your input and try "
            "again."
        ),
        "wrong-tool-shape": Wording("Missing required parameter: 'tools[{i}].name'."),
        "missing-reasoning": Wording(
            "Item '{item}' of type 'function_call' was provided without its required 'reasoning' "
            "item: '{reasoning}'."
        ),
    },
    also_seen=(
        (
            "missing-reasoning",
            "Item '{item}' of type 'reasoning' was provided without its required following item.",
        ),
        ("tool-choice-undeclared", "Tool choice 'function' not found in 'tools' parameter."),
    ),
)
