"""The servers that imitate OpenAI: where each differs, and its own words for a refusal.

Each starts from the lenient profile, so it refuses only what it is itself known to refuse.
"""

from dataclasses import replace

from courseapp.engine.providers.gemini.profile import GEMINI
from courseapp.engine.providers.openai_chat import checks
from courseapp.engine.providers.openai_chat.profile import CHAT
from courseapp.engine.providers.openai_responses.profile import RESPONSES
from courseapp.engine.providers.openai_shared.checks import borrowed_choice
from courseapp.engine.wire.profile import (
    DISPUTED,
    INFERRED,
    RECORDED,
    REPORTED,
    SEEN_ACCEPTED,
    Profile,
    ProviderVerdict,
    Spelling,
    Wording,
    field_names,
)

# Every server has to pair calls with results in order to read the conversation.
_PAIRING = ("result-not-adjacent", "result-not-adjacent/early", "missing-call-id")
_MESSAGE = "role content name tool_calls"
_RESULT = "role content name tool_call_id"
_EXTRAS = "refusal annotations audio function_call cache_control"
_STATE = "reasoning reasoning_content reasoning_details extra_content"


def _lenient(profile: Profile) -> Profile:
    """Return OpenAI's profile with each verdict as a guess, since another server may differ."""
    verdicts = {
        key: verdict if verdict is None or key in _PAIRING else INFERRED
        for key, verdict in profile.verdicts.items()
    }
    return replace(profile, verdicts=verdicts, wordings={}, also_seen=())


def _with(
    base: Profile, verdicts: dict[str, ProviderVerdict | None]
) -> dict[str, ProviderVerdict | None]:
    return {**base.verdicts, **verdicts}


_BASE = replace(
    _lenient(CHAT),
    checks=(checks.missing_types, checks.null_content, borrowed_choice, checks.empty_tools),
    verdicts=_with(_lenient(CHAT), {"tools-need-responses": None, "stream-index-clash": REPORTED}),
)
ANY_CHAT = replace(
    _BASE,
    known_fields={
        "message": {(): field_names(f"{_MESSAGE} {_EXTRAS} {_STATE} prefix partial")},
        "result": {(): field_names(f"{_RESULT} cache_control")},
    },
    verdicts=_with(
        _BASE,
        {
            "call-out-of-turn": SEEN_ACCEPTED,
            "invalid-call-id": SEEN_ACCEPTED,
            "malformed-arguments": SEEN_ACCEPTED,
            "strict-schema": SEEN_ACCEPTED,
            "result-wrong-type/media": SEEN_ACCEPTED,
            "wrong-tool-shape/choice": SEEN_ACCEPTED,
            "empty-tools": DISPUTED,
            "unknown-field": INFERRED,
            "tools-unsupported": REPORTED,
            "template-refused": REPORTED,
            "roles-not-alternating": REPORTED,
            "failed-generation": RECORDED,
        },
    ),
    wordings={
        "empty-tools": Wording("`tools` must not be an empty array"),
        "tools-unsupported": Wording("{model} does not support tools"),
        "template-refused": Wording("This model only supports single tool-calls at once!"),
        "roles-not-alternating": Wording(
            "Conversation roles must alternate user/assistant/user/assistant/..."
        ),
        "failed-generation": Wording(
            "Tool call validation failed: tool call validation failed: parameters for tool {name} "
            "did not match schema"
        ),
    },
    also_seen=(
        (
            "tools-unsupported",
            '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to '
            "be set",
        ),
        ("failed-generation", "Tool choice is required, but model did not call a tool"),
    ),
)
ANY_RESPONSES = replace(
    _lenient(RESPONSES),
    verdicts=_with(
        _lenient(RESPONSES),
        dict.fromkeys(("missing-reasoning/stranded", "missing-reasoning/alone", "invalid-item-id")),
    ),
)

_MISCOUNT = Wording("Not the same number of function calls and responses")
_MISTRAL_ID = Wording("Tool call id was {id} but must be a-z, A-Z, 0-9, with a length of 9.")
MISTRAL = replace(
    _BASE,
    call_ids=Spelling("A-Za-z0-9", 9, exact=True),
    call_id_prefix="c",
    known_fields={
        "message": {(): field_names(f"{_MESSAGE} prefix")},
        "result": {(): field_names(_RESULT)},
    },
    checks=(checks.user_after_result, checks.silent_replies),
    verdicts=_with(
        _BASE,
        {
            "invalid-call-id": REPORTED,
            "call-out-of-turn": SEEN_ACCEPTED,
            "user-after-result": SEEN_ACCEPTED,
            "unknown-field": DISPUTED,
            "empty-tool-calls": None,
            "empty-message": REPORTED,
            "arguments-wrong-type": None,
            "strict-schema": None,
            "wrong-call-shape/no-type": None,
            "wrong-tool-shape/no-type": None,
            "wrong-tool-shape/choice": None,
        },
    ),
    wordings={
        "invalid-call-id": _MISTRAL_ID,
        "invalid-call-id/length": _MISTRAL_ID,
        "unanswered-call": _MISCOUNT,
        "orphan-result/extra": _MISCOUNT,
        "orphan-result": Wording("Unexpected role 'tool' after role 'user'"),
        "user-after-result": Wording("Unexpected role 'user' after role 'tool'"),
        "empty-message": Wording(
            "Assistant message must have either content or tool_calls, but not none."
        ),
    },
)

_THINKING = replace(
    _BASE,
    call_ids=Spelling(),
    reasoning_on="every-message",
    reasons=checks.thinks,
    checks=(*_BASE.checks, checks.forced_while_thinking),
    verdicts=_with(_BASE, {"missing-reasoning": REPORTED, "invalid-call-id": None}),
)
DEEPSEEK = replace(
    _THINKING,
    verdicts=_with(
        _THINKING,
        {
            "incompatible-with-tools/forced-thinking": RECORDED,
            "wrong-call-shape": REPORTED,
            "duplicate-result": REPORTED,
            "empty-message": REPORTED,
            "empty-message/user": INFERRED,
            "tool-choice-undeclared": REPORTED,
        },
    ),
    wordings={
        "missing-reasoning": Wording(
            "The `reasoning_content` in the thinking mode must be passed back to the API."
        ),
        "incompatible-with-tools/forced-thinking": Wording(
            "Thinking mode does not support this tool_choice", code="invalid_request_error"
        ),
        "empty-message": Wording("Invalid assistant message: content or tool_calls must be set"),
    },
)
DEEPSEEK_RESPONSES = replace(
    ANY_RESPONSES,
    wordings={"unanswered-call": Wording("No tool output found for tool call {id}.")},
)

_MOONSHOT = "tools.function.parameters is not a valid moonshot flavored json schema, details: "
KIMI = replace(
    _THINKING,
    checks=(
        checks.missing_types,
        checks.silent_replies,
        borrowed_choice,
        checks.empty_tools,
        checks.forced_while_thinking,
    ),
    tool_names=Spelling("A-Za-z0-9_-", 64, first="A-Za-z_"),
    schema_limits=checks.moonshot_limits,
    verdicts=_with(
        _THINKING,
        {
            "incompatible-with-tools/forced-thinking": DISPUTED,
            "empty-message": REPORTED,
            "invalid-tool-name": REPORTED,
            "invalid-tool-name/length": INFERRED,
            "invalid-schema/root-untyped": REPORTED,
            "invalid-schema/ref-outside-defs": REPORTED,
            "invalid-schema/typed-union": DISPUTED,
        },
    ),
    wordings={
        "missing-reasoning": Wording(
            "thinking is enabled but reasoning_content is missing in assistant tool call message "
            "at index {i}"
        ),
        "incompatible-with-tools/forced-thinking": Wording(
            "tool_choice 'specified' is incompatible with thinking enabled"
        ),
        "empty-message": Wording(
            "Invalid request: the message at position {i} with role 'assistant' must not be empty"
        ),
        "invalid-tool-name": Wording(
            "Invalid request: function name is invalid, must start with a letter and can contain "
            "letters, numbers, underscores, and dashes"
        ),
        "invalid-schema/root-untyped": Wording(
            'tools.function.parameters.type is required and must be "object"'
        ),
        "invalid-schema/ref-outside-defs": Wording(
            f"Invalid request: {_MOONSHOT}"
            "<At path '{place}.$ref': references must start with #/$defs/>"
        ),
        "invalid-schema/typed-union": Wording(
            f"{_MOONSHOT}<At path '{{place}}': when using anyOf, type should be defined in anyOf "
            "items instead of the parent schema>"
        ),
    },
)

GEMINI_CHAT = replace(
    _BASE,
    call_ids=Spelling(),
    tool_names=GEMINI.tool_names,
    call_names=Spelling(),
    max_tools=GEMINI.max_tools,
    reasons=GEMINI.reasons,
    verdicts=_with(
        _BASE,
        {
            "missing-reasoning": REPORTED,
            "altered-reasoning": REPORTED,
            "unanswered-call": INFERRED,
            "result-not-adjacent": DISPUTED,
            # It has been recorded issuing an empty id itself.
            "missing-call-id": SEEN_ACCEPTED,
            "invalid-call-id": None,
        },
    ),
    wordings={"missing-reasoning": GEMINI.wordings["missing-reasoning"]},
)
