"""Bedrock's Converse, where what is accepted also varies with the model behind it."""

from courseapp.engine.providers.anthropic.profile import CANNOT_FORCE, NEVER_FORCED, thinks
from courseapp.engine.wire.profile import FieldPaths, Profile, Spelling, Wording

_UNANSWERED = Wording(
    "Expected toolResult blocks at messages.{next}.content for the following Ids: {ids}"
)
_ORPHAN = Wording(
    "The number of toolResult blocks at messages.{i}.content exceeds the number of toolUse blocks "
    "of previous turn"
)

BEDROCK = Profile(
    slot="next",
    call_ids=Spelling("A-Za-z0-9_.:-", 64),
    fields=FieldPaths(
        call_id=("toolUse", "toolUseId"),
        arguments=("toolUse", "input"),
        result_id=("toolResult", "toolUseId"),
        payload=("toolResult", "content"),
        tool_name=("toolSpec", "name"),
    ),
    reasoning_on="first-step",
    reasons=thinks,
    never_forced=NEVER_FORCED,
    severities={
        "result-not-first": "warning",
        "result-not-first/other-block": None,
        "duplicate-call-id/later-turn": "warning",
        "invalid-call-id": "error",
        "result-wrong-type/empty-error": "error",
        "invalid-schema/absent": "error",
        "strict-schema/optional": None,
        "strict-schema/keyword": None,
        "tool-choice-undeclared": "warning",
        "forced-choice-unsupported": "error",
        "missing-reasoning": "warning",
        "missing-tools": "error",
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
        "duplicate-call-id": Wording(
            "The toolUse blocks at messages.{i}.content contain duplicate Ids: {id}"
        ),
        "duplicate-result": Wording(
            "The toolResult blocks at messages.{i}.content contain duplicate Ids: {id}"
        ),
        "arguments-wrong-type/object": Wording(
            "The format of the value at messages.{i}.content.{j}.toolUse.input is invalid. "
            "Provide a json object for the field and try again."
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
)
