"""Bedrock's Converse, where what is accepted also varies with the model behind it."""

from courseapp.engine.providers.anthropic import checks as claude
from courseapp.engine.providers.anthropic.profile import CANNOT_FORCE, STRICT_LIMITS
from courseapp.engine.providers.bedrock import checks
from courseapp.engine.wire.profile import (
    DISPUTED,
    DOCUMENTED,
    INFERRED,
    REPORTED,
    SEEN_ACCEPTED,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
    field_names,
)
from courseapp.engine.wire.rules.fields import blank_text_faults, empty_message_faults

_UNANSWERED = Wording(
    "Expected toolResult blocks at messages.{next}.content for the following Ids: {ids}"
)
_ORPHAN = Wording(
    "The number of toolResult blocks at messages.{i}.content exceeds the number of toolUse blocks "
    "of previous turn"
)
_EMPTY = Wording(
    "The content field in the Message object at messages.{i} is empty. Add a ContentBlock object "
    "to the content field and try again."
)
_NOT_AN_OBJECT = (
    "The format of the value at %s is invalid. Provide a json object for the field and try again."
)

BEDROCK = Profile(
    slot="next",
    call_ids=Spelling("A-Za-z0-9_.:-", 64),
    call_names=Spelling("A-Za-z0-9_-", 64),
    fields=FieldPaths(
        call_id=("toolUse", "toolUseId"),
        arguments=("toolUse", "input"),
        result_id=("toolResult", "toolUseId"),
        payload=("toolResult", "content"),
        call_name=("toolUse", "name"),
        tool_name=("toolSpec", "name"),
    ),
    reasoning_on="first-step",
    reasons=claude.thinks,
    known_fields={
        "call": {("toolUse",): field_names("toolUseId name input type")},
        "result": {("toolResult",): field_names("toolUseId content status type")},
        "tool": {("toolSpec",): field_names("name description inputSchema strict")},
    },
    checks=(
        blank_text_faults,
        empty_message_faults,
        checks.empty_fields,
        checks.family_faults,
        claude.forced_choice,
        claude.strict_totals,
    ),
    schema_limits=claude.strict_limits,
    verdicts={
        "result-not-adjacent": REPORTED,
        "result-not-first": DISPUTED,
        "result-not-first/other-block": None,
        "result-not-first/beside": REPORTED,
        "call-out-of-turn/opening": REPORTED,
        "duplicate-call-id": REPORTED,
        "duplicate-call-id/later-turn": INFERRED,
        "duplicate-result": REPORTED,
        "missing-reasoning": INFERRED,
        "missing-call-id": DOCUMENTED,
        "invalid-call-id": DOCUMENTED,
        "malformed-arguments": None,
        "arguments-wrong-type": REPORTED,
        "result-wrong-type": REPORTED,
        "result-wrong-type/empty-error": REPORTED,
        "wrong-call-shape": DOCUMENTED,
        "wrong-result-shape": DOCUMENTED,
        "invalid-call-name": DOCUMENTED,
        # Its SDKs refuse to send one, so what the service would do is unknown.
        "unknown-field": INFERRED,
        "empty-text-block": REPORTED,
        "empty-text-block/spaces": SEEN_ACCEPTED,
        "empty-message": REPORTED,
        "wrong-tool-shape": DOCUMENTED,
        "wrong-tool-shape/empty-description": DOCUMENTED,
        "invalid-tool-name": REPORTED,
        "duplicate-tool-name": REPORTED,
        "empty-tools": DOCUMENTED,
        "invalid-schema": REPORTED,
        "invalid-schema/absent": DOCUMENTED,
        # Claude's limits, which other families may not share.
        "invalid-schema/strict-bounds": DISPUTED,
        **dict.fromkeys(STRICT_LIMITS, DISPUTED),
        "strict-schema/optional": None,
        "strict-schema/keyword": None,
        "strict-schema/one-of": None,
        "strict-schema/unsupported": DISPUTED,
        "forced-choice-unsupported": REPORTED,
        "missing-tools": REPORTED,
        "missing-tools/choice": None,
    },
    wordings={
        "unanswered-call": _UNANSWERED,
        "result-not-adjacent": _UNANSWERED,
        "result-not-adjacent/split": _UNANSWERED,
        "duplicate-call-id/unanswered": _UNANSWERED,
        "duplicate-result/elsewhere": _ORPHAN,
        "orphan-result": _ORPHAN,
        "orphan-result/extra": _ORPHAN,
        "result-not-adjacent/early": _ORPHAN,
        "result-not-first": Wording(
            "messages.{next}.content: Conversation blocks and tool result blocks cannot be "
            "provided in the same turn."
        ),
        "result-not-first/beside": Wording(
            "messages.{i}.content: Conversation blocks and tool result blocks cannot be provided "
            "in the same turn."
        ),
        "call-out-of-turn/opening": Wording(
            "A conversation must start with a user message. Try again with a conversation that "
            "starts with a user message."
        ),
        "empty-text-block": Wording(
            "The text field in the ContentBlock object at messages.{i}.content.{j} is blank. Add "
            "text to the text field, and try again."
        ),
        "empty-message": _EMPTY,
        "empty-message/user": _EMPTY,
        "duplicate-call-id": Wording(
            "The toolUse blocks at messages.{i}.content contain duplicate Ids: {id}"
        ),
        "duplicate-result": Wording(
            "The toolResult blocks at messages.{i}.content contain duplicate Ids: {id}"
        ),
        "arguments-wrong-type/object": Wording(
            _NOT_AN_OBJECT % "messages.{i}.content.{j}.toolUse.input"
        ),
        "result-wrong-type/empty-error": Wording(
            "The content field at messages.{i}.content.{j}.toolResult cannot be empty when status "
            "value is error."
        ),
        "invalid-tool-name": Wording(
            "1 validation error detected: Value '{name}' at 'toolConfig.tools.{next}.member."
            "toolSpec.name' failed to satisfy constraint: Member must satisfy regular expression "
            "pattern: [a-zA-Z0-9_-]+"
        ),
        "duplicate-tool-name": Wording(
            "The tool {name} is already defined at toolConfig.tools.{i}."
        ),
        "forced-choice-unsupported": CANNOT_FORCE,
        "missing-tools": Wording(
            "The toolConfig field must be defined when using toolUse and toolResult content blocks."
        ),
    },
    # The words are those for a call's arguments, and only the path tells them apart.
    also_seen=(
        (
            "result-wrong-type",
            _NOT_AN_OBJECT % "messages.{i}.content.{j}.toolResult.content.{n}.json",
        ),
        ("invalid-schema", _NOT_AN_OBJECT % "toolConfig.tools.{i}.toolSpec.inputSchema.json"),
    ),
)
