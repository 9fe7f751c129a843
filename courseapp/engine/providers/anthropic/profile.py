"""Anthropic's Messages API."""

from courseapp.engine.providers.anthropic import checks
from courseapp.engine.wire.profile import (
    DISPUTED,
    DOCUMENTED,
    RECORDED,
    REPORTED,
    SEEN_ACCEPTED,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
    field_names,
)
from courseapp.engine.wire.rules.fields import blank_text_faults, empty_message_faults

CANNOT_FORCE = Wording('tool_choice: type "tool" and "any" are not supported for this model.')

_UNANSWERED = Wording(
    "messages.{i}: `tool_use` ids were found without `tool_result` blocks immediately after: "
    "{ids}. Each `tool_use` block must have a corresponding `tool_result` block in the next "
    "message."
)
_ORPHAN = Wording(
    "messages.{i}.content.{j}: unexpected `tool_use_id` found in `tool_result` blocks: {id}. Each "
    "`tool_result` block must have a corresponding `tool_use` block in the previous message."
)
_NOT_UNIQUE = Wording("messages.{i}.content.{j}: `tool_use` ids must be unique")
_BAD_NAME = Wording("tools.{i}.custom.name: String should match pattern '^[a-zA-Z0-9_-]{{1,128}}$'")
_EXTRA = Wording("messages.{i}.content.{j}.{block}.{field}: Extra inputs are not permitted")
_NOT_2020 = Wording(
    "tools.{i}.custom.input_schema: JSON schema is invalid. It must match JSON Schema draft "
    "2020-12 (https://json-schema.org/draft/2020-12)."
)
STRICT_LIMITS = {
    "strict-schema/recursive": Wording(
        "tools.{i}.custom: Invalid schema: Circular reference detected in schema definitions: "
        "{cycle}. Self-referencing or mutually-referencing definitions are not supported."
    ),
    "strict-schema/any-value": Wording(
        "tools.{i}.custom: For 'object' type, property 'properties' is not supported"
    ),
    "strict-schema/many-tools": Wording(
        "Too many strict tools ({count}). The maximum number of strict tools supported is 20. Try "
        "reducing the number of tools marked as strict."
    ),
    "strict-schema/many-optional": Wording(
        "Schemas contains too many optional parameters ({count}), which would make grammar "
        "compilation inefficient. Reduce the number of optional parameters in your tool schemas "
        "(limit: 24)."
    ),
    "strict-schema/many-unions": Wording(
        "Schemas contains too many parameters with union types ({count} parameters with type "
        "arrays or anyOf). This causes exponential compilation cost. Reduce the number of "
        "nullable or union-typed parameters (limit: 16 parameters with unions)."
    ),
    "strict-schema/too-complex": Wording(
        "Schema is too complex for compilation. Try reducing the number of tools or simplifying "
        "tool schemas."
    ),
}

ANTHROPIC = Profile(
    slot="next",
    merges_turns=True,
    call_ids=Spelling("A-Za-z0-9_-"),
    tool_names=Spelling("A-Za-z0-9_-", 128),
    result_parts=dict.fromkeys(("image", "document", "search_result"), "source")
    | {"tool_reference": "tool_name", "browser_state": "type"},
    fields=FieldPaths(
        call_id=("id",),
        arguments=("input",),
        result_id=("tool_use_id",),
        payload=("content",),
        call_name=("name",),
        tool_name=("name",),
    ),
    running_status="running",
    reasoning_on="first-step",
    reasons=checks.thinks,
    known_fields={
        "message": {(): field_names("role content clear_at output_config")},
        "text": {(): field_names("type text cache_control citations")},
        "call": {(): field_names("type id name input cache_control caller toolset_name")},
        "result": {
            (): field_names("type tool_use_id content is_error status cache_control toolset_name")
        },
        "tool": {
            (): field_names(
                "type name description input_schema strict cache_control allowed_callers "
                "defer_loading eager_input_streaming input_examples"
            )
        },
    },
    checks=(
        blank_text_faults,
        empty_message_faults,
        checks.two_error_flags,
        checks.unpaired_server_tools,
        checks.forced_choice,
        checks.all_deferred,
        checks.strict_totals,
    ),
    schema_limits=checks.schema_limits,
    verdicts={
        "unanswered-call/server-tool": DOCUMENTED,
        "orphan-result/server-tool": REPORTED,
        "result-not-adjacent": REPORTED,
        # It merges consecutive user messages before it judges them.
        "result-not-adjacent/split": DISPUTED,
        "result-not-first": REPORTED,
        "call-out-of-turn": SEEN_ACCEPTED,
        "duplicate-call-id": REPORTED,
        "duplicate-result": REPORTED,
        "missing-reasoning": DISPUTED,
        "altered-reasoning": REPORTED,
        "missing-call-id": DOCUMENTED,
        "invalid-call-id": REPORTED,
        "malformed-arguments": None,
        "arguments-wrong-type": REPORTED,
        "result-wrong-type": REPORTED,
        "result-wrong-type/empty-error": REPORTED,
        "result-wrong-type/two-flags": DOCUMENTED,
        "wrong-call-shape": DOCUMENTED,
        "wrong-result-shape": DOCUMENTED,
        "unknown-field": REPORTED,
        "empty-text-block": REPORTED,
        "empty-message": REPORTED,
        "wrong-tool-shape": DOCUMENTED,
        "invalid-tool-name": REPORTED,
        "duplicate-tool-name": REPORTED,
        "invalid-schema": RECORDED,
        "invalid-schema/absent": DOCUMENTED,
        "invalid-schema/root-union": REPORTED,
        "invalid-schema/old-draft": REPORTED,
        "invalid-schema/property-name": REPORTED,
        "invalid-schema/strict-bounds": REPORTED,
        "strict-schema": DOCUMENTED,
        "strict-schema/optional": None,
        "strict-schema/keyword": None,
        "strict-schema/one-of": None,
        "strict-schema/unsupported": DOCUMENTED,
        **dict.fromkeys(STRICT_LIMITS, RECORDED),
        "tool-choice-undeclared": REPORTED,
        "forced-choice-unsupported": REPORTED,
        "incompatible-with-tools/deferred": REPORTED,
    },
    wordings={
        "unanswered-call": _UNANSWERED,
        "unanswered-call/wrong-id": _UNANSWERED,
        "result-not-adjacent": _UNANSWERED,
        "result-not-first": _UNANSWERED,
        "result-not-adjacent/merged": _UNANSWERED,
        "result-not-first/other-block": _UNANSWERED,
        "unanswered-call/server-tool": Wording(
            "messages.{i}: `{name}` tool use with id `{id}` was found without a corresponding "
            "`{name}_tool_result` block"
        ),
        "orphan-result": _ORPHAN,
        "orphan-result/server-tool": Wording(
            "messages.{i}.content.{j}: unexpected `tool_use_id` found in `{kind}` blocks: {id}. "
            "Each `{kind}` block must have a corresponding `server_tool_use` block before it."
        ),
        "orphan-result/wrong-id": _ORPHAN,
        "orphan-result/extra": _ORPHAN,
        "result-not-adjacent/early": _ORPHAN,
        "duplicate-call-id": _NOT_UNIQUE,
        "duplicate-call-id/later-turn": _NOT_UNIQUE,
        "duplicate-call-id/unanswered": _NOT_UNIQUE,
        "duplicate-result/elsewhere": _ORPHAN,
        "duplicate-result": Wording(
            "messages.{i}.content.{j}: each tool_use must have a single result. Found multiple "
            "`tool_result` blocks with id: {id}"
        ),
        "invalid-call-id": Wording(
            "messages.{i}.content.{j}.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"
        ),
        "arguments-wrong-type/object": Wording(
            "messages.{i}.content.{j}.tool_use.input: Input should be an object"
        ),
        "result-wrong-type": Wording(
            "`tool_result` content must either be a string or a list of content blocks."
        ),
        "result-wrong-type/empty-error": Wording(
            "messages.{i}.content.{j}.tool_result: content cannot be empty if `is_error` is true"
        ),
        "wrong-call-shape/role": Wording(
            "messages.{i}: `tool_use` blocks can only be in `assistant` messages"
        ),
        "wrong-result-shape/model-turn": Wording(
            "messages.{i}: `tool_result` blocks can only be in `user` messages"
        ),
        "unknown-field": _EXTRA,
        "unknown-field/null": _EXTRA,
        "unknown-field/message": Wording("messages.{i}.{field}: Extra inputs are not permitted"),
        "unknown-field/tool": Wording("tools.{i}.custom.{field}: Extra inputs are not permitted"),
        "empty-text-block": Wording("messages: text content blocks must be non-empty"),
        "empty-text-block/spaces": Wording(
            "messages: text content blocks must contain non-whitespace text"
        ),
        "empty-message": Wording(
            "messages.{i}: all messages must have non-empty content except for the optional final "
            "assistant message"
        ),
        "empty-message/user": Wording("messages.{i}: user messages must have non-empty content"),
        "invalid-schema": _NOT_2020,
        "invalid-schema/old-draft": _NOT_2020,
        "invalid-schema/root": Wording(
            "tools.{i}.custom.input_schema.type: Input should be 'object'"
        ),
        "invalid-schema/root-untyped": Wording(
            "tools.{i}.custom.input_schema.type: Field required"
        ),
        "invalid-schema/root-boolean": Wording(
            "tools.{i}.custom.input_schema: Input does not match the expected shape."
        ),
        "invalid-schema/root-union": Wording(
            "tools.{i}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf "
            "at the top level"
        ),
        "invalid-schema/property-name": Wording(
            "tools.{i}.custom.input_schema.properties: Property keys should match pattern "
            "'^[a-zA-Z0-9_.-]{{1,64}}$'"
        ),
        "incompatible-with-tools/deferred": Wording(
            "At least one tool must have defer_loading=false."
        ),
        **STRICT_LIMITS,
        "invalid-tool-name": _BAD_NAME,
        "invalid-tool-name/length": _BAD_NAME,
        "duplicate-tool-name": Wording("tools: Tool names must be unique."),
        "strict-schema": Wording(
            "tools.{i}.custom: For 'object' type, 'additionalProperties' must be explicitly set "
            "to false"
        ),
        "invalid-schema/strict-bounds": Wording(
            "tools.{i}.custom: For '{type}' type, properties {keyword} are not supported"
        ),
        "tool-choice-undeclared": Wording("Tool '{name}' not found in provided tools"),
        "forced-choice-unsupported": CANNOT_FORCE,
        "forced-choice-unsupported/thinking": Wording(
            "Thinking may not be enabled when tool_choice forces tool use."
        ),
        "missing-reasoning": Wording(
            "messages.{i}.content.0.type: Expected `thinking` or `redacted_thinking`, but found "
            "`tool_use`. When `thinking` is enabled, a final `assistant` message must start with "
            "a thinking block…"
        ),
        "altered-reasoning": Wording(
            "messages.{i}.content.{j}: Invalid `signature` in `thinking` block"
        ),
    },
    also_seen=(
        ("altered-reasoning", "The block is bound to a different conversation."),
        (
            "altered-reasoning",
            "messages.{i}.content.{j}: `thinking` or `redacted_thinking` blocks in the latest "
            "assistant message cannot be modified. These blocks must remain as they were in the "
            "original response.",
        ),
    ),
)
