"""What Chat Completions accepts, and its words for the rest."""

from courseapp.engine.providers.openai_chat import checks
from courseapp.engine.providers.openai_shared.checks import borrowed_choice
from courseapp.engine.providers.openai_shared.profile import VERDICTS, WORDINGS
from courseapp.engine.wire.profile import REPORTED, FieldPaths, Profile, Spelling, Wording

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
_NO_TYPE = Wording("Missing required parameter: '{path}.type'.", "{path}.type")
_NULL = Wording(
    "Invalid value for 'content': expected a string, got null.", "messages.[{i}].content"
)
_NEEDS_RESPONSES = Wording(
    "Function tools with reasoning_effort are not supported for {model} in /v1/chat/completions. "
    "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
)

# No `known_fields`: OpenAI overlooks fields that it does not know.
CHAT = Profile(
    call_ids=Spelling(longest=40),
    call_names=Spelling("A-Za-z0-9_-"),
    max_tools=128,
    fields=FieldPaths(
        call_id=("id",),
        arguments=("function", "arguments"),
        result_id=("tool_call_id",),
        payload=("content",),
        call_name=("function", "name"),
        tool_name=("function", "name"),
    ),
    result_parts={},
    checks=(
        checks.missing_types,
        checks.null_content,
        checks.too_many_calls,
        borrowed_choice,
        checks.tools_while_reasoning,
    ),
    verdicts=VERDICTS
    | {
        "result-not-adjacent": REPORTED,
        # It reads the history turn by turn, so to it these are a lone call and a lone result.
        "duplicate-call-id/unanswered": REPORTED,
        "duplicate-result/elsewhere": REPORTED,
        "altered-reasoning": None,
        "empty-tool-calls": REPORTED,
        "empty-message": REPORTED,
        "missing-tools/choice": REPORTED,
        "tools-need-responses": REPORTED,
        "too-many-tools": REPORTED,
        "over-size-limit/calls": REPORTED,
        "stream-index-clash": REPORTED,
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
        "missing-call-id": Wording(
            "Missing parameter 'tool_call_id': messages with role 'tool' must have a "
            "'tool_call_id'."
        ),
        "empty-tool-calls": Wording(
            "Invalid 'messages[{i}].tool_calls': empty array. Expected an array with minimum "
            "length 1, but got an empty array instead."
        ),
        "empty-message": _NULL,
        "empty-message/user": _NULL,
        "invalid-call-id/length": Wording(
            "Invalid '{path}': string too long. Expected a string with maximum length 40, but got "
            "a string with length {length} instead."
        ),
        "arguments-wrong-type": Wording(
            "Invalid type for '{path}': expected a string, but got an object instead.", "{path}"
        ),
        "tools-need-responses": _NEEDS_RESPONSES,
        "tools-need-responses/always": _NEEDS_RESPONSES,
        "wrong-call-shape/no-type": _NO_TYPE,
        "wrong-tool-shape/no-type": _NO_TYPE,
        "over-size-limit/calls": Wording(
            "Invalid '{path}': array too long. Expected an array with maximum length {most}, but "
            "got an array with length {count} instead.",
            "{path}",
            "array_above_max_length",
        ),
        "too-many-tools": Wording(
            "Invalid 'tools': array too long. Expected an array with maximum length 128, but got "
            "an array with length {count} instead.",
            "tools",
            "array_above_max_length",
        ),
    },
    also_seen=(
        ("duplicate-result", "Duplicate value for 'tool_call_id'"),
        ("duplicate-call-id", "Duplicate value for 'tool_call_id'"),
        ("result-not-adjacent", "insufficient tool messages following tool_calls message"),
        ("unanswered-call", "insufficient tool messages following tool_calls message"),
        ("malformed-arguments", "`arguments` must be valid JSON"),
        ("missing-tools", "'tool_choice' is only allowed when 'tools' are specified"),
        ("malformed-arguments", "Unterminated string starting at"),
        (
            "tool-choice-undeclared",
            "Invalid value for 'tool_choice': no function named '{name}' was specified in the "
            "'tools' parameter.",
        ),
    ),
)
