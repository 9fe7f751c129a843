"""What the Responses API accepts, and its words for the rest."""

from courseapp.engine.providers.openai_responses import checks
from courseapp.engine.providers.openai_shared.checks import borrowed_choice
from courseapp.engine.providers.openai_shared.profile import VERDICTS, WORDINGS
from courseapp.engine.wire.profile import (
    DISPUTED,
    DOCUMENTED,
    INFERRED,
    RECORDED,
    REPORTED,
    SEEN_ACCEPTED,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
    field_names,
)

_NO_OUTPUT = Wording("No tool output found for function call {id}.", "input")
_NO_CALL = Wording("No tool call found for function call output with call_id {id}.", "input")
_NO_REASONING = Wording(
    "Item '{item}' of type 'function_call' was provided without its required 'reasoning' item: "
    "'{reasoning}'."
)
_UNKNOWN = Wording("Unknown parameter: '{path}'.", "{path}")
_ITEM = "type id call_id name namespace caller status"

RESPONSES = Profile(
    slot="later",
    call_ids=Spelling(longest=64),
    tool_names=Spelling("A-Za-z0-9_-", 128),
    call_names=Spelling("A-Za-z0-9_-"),
    result_parts={"input_image": "type", "input_file": "type"},
    fields=FieldPaths(
        call_id=("call_id",),
        arguments=("arguments",),
        result_id=("call_id",),
        payload=("output",),
        call_name=("name",),
        tool_name=("name",),
    ),
    async_flag="async",
    reasoning_on="item-ids",
    reasons=checks.reasons,
    known_fields={
        "message": {(): field_names("type id role content status phase")},
        "call": {(): field_names(f"{_ITEM} arguments input async")},
        "result": {(): field_names(f"{_ITEM} output")},
        "reasoning": {(): field_names("type id summary content encrypted_content status")},
        "tool": {
            (): field_names(
                "type name description parameters strict async allowed_callers defer_loading "
                "output_schema"
            )
        },
    },
    checks=(
        borrowed_choice,
        checks.item_faults,
        checks.unanswered_approvals,
        checks.deferred_without_search,
    ),
    verdicts=VERDICTS
    | {
        "unanswered-call/approval": REPORTED,
        "result-not-adjacent": None,
        "result-not-adjacent/early": REPORTED,
        "duplicate-call-id/item": REPORTED,
        "invalid-call-id": DOCUMENTED,
        # A body cannot prove that the reply ever held a reasoning item.
        "missing-reasoning": SEEN_ACCEPTED,
        "missing-reasoning/proven": REPORTED,
        "missing-reasoning/stranded": RECORDED,
        "missing-reasoning/alone": DISPUTED,
        "missing-reasoning/summary": DOCUMENTED,
        "unknown-field": REPORTED,
        "unknown-field/status": REPORTED,
        "unknown-field/tool": INFERRED,
        "result-wrong-type/text-part": DOCUMENTED,
        "invalid-item-id": REPORTED,
        "unstored-item": REPORTED,
        "over-size-limit": REPORTED,
        "over-size-limit/calls": None,
        "tool-choice-undeclared": REPORTED,
        "incompatible-with-tools/deferred": REPORTED,
    },
    wordings=WORDINGS
    | {
        "unanswered-call": _NO_OUTPUT,
        "unanswered-call/wrong-id": _NO_OUTPUT,
        "orphan-result": _NO_CALL,
        "orphan-result/wrong-id": _NO_CALL,
        "orphan-result/extra": _NO_CALL,
        "result-not-adjacent/early": _NO_CALL,
        "unknown-field/status": Wording(
            "Invalid value: '{value}'. Supported values are: 'in_progress', 'completed', and "
            "'incomplete'."
        ),
        "duplicate-call-id/item": Wording(
            "Duplicate item found with id {item}. Remove duplicate items from your input and try "
            "again."
        ),
        "wrong-tool-shape": Wording("Missing required parameter: 'tools[{i}].name'."),
        "missing-reasoning": _NO_REASONING,
        "missing-reasoning/proven": _NO_REASONING,
        "missing-reasoning/stranded": Wording(
            "Item '{item}' of type 'reasoning' was provided without its required following item.",
            "input",
        ),
        "unanswered-call/custom": Wording(
            "No tool output found for custom tool call {id}.", "input"
        ),
        "unanswered-call/approval": Wording(
            "The following MCP approval requests do not have an approval: {id}"
        ),
        "unknown-field": _UNKNOWN,
        "unknown-field/null": _UNKNOWN,
        "unknown-field/message": _UNKNOWN,
        "invalid-item-id": Wording(
            "Invalid '{path}': '{item}'. Expected an ID that begins with '{prefix}'.", "{path}"
        ),
        "over-size-limit": Wording(
            "Invalid '{path}': string too long. Expected a string with maximum length {most}, but "
            "got a string with length {length} instead.",
            "{path}",
            "string_above_max_length",
        ),
        "unstored-item": Wording(
            "Item with id '{item}' not found. Items are not persisted when `store` is set to "
            "false. Try again with `store` set to true, or remove this item from your input."
        ),
        "incompatible-with-tools/deferred": Wording(
            "Invalid Value: 'tools.defer_loading'. Deferred tools require tools.tool_search."
        ),
        "tool-choice-undeclared": Wording(
            "Tool choice '{name}' not found in 'tools' parameter.", "tool_choice"
        ),
    },
    also_seen=(
        ("missing-reasoning", "provided without its required preceding item of type 'reasoning'"),
        (
            "invalid-item-id",
            "Expected an ID that contains letters, numbers, underscores, or dashes, but this "
            "value contained additional characters.",
        ),
    ),
)
