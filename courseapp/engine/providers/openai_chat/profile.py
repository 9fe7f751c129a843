"""What Chat Completions accepts, and its words for the rest."""

from courseapp.engine.providers.openai_shared.profile import SEVERITIES, WORDINGS
from courseapp.engine.wire.profile import (
    FieldPaths,
    Profile,
    Spelling,
    Wording,
)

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
    severities=SEVERITIES
    | {
        # It reads the history turn by turn, so to it these are a lone call and a lone result.
        "duplicate-call-id/unanswered": "error",
        "duplicate-result/elsewhere": "error",
        "empty-tool-calls": "error",
        "missing-tools/choice": "error",
        "tools-need-responses": "error",
    },
    wordings=WORDINGS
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
