"""Anthropic's Messages API."""

import re

from courseapp.engine.wire.profile import (
    MOCK_REASONING_MODEL,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
)
from courseapp.engine.wire.transcript import Request


def thinks(request: Request) -> bool:
    return request.reasoning == "enabled" or request.model == MOCK_REASONING_MODEL


NEVER_FORCED = re.compile(r"claude-(?:(?:opus|sonnet)-5[-.]5|(?:fable|mythos)-5[-.]1)\b")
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

ANTHROPIC = Profile(
    slot="next",
    call_ids=Spelling("A-Za-z0-9_-"),
    tool_names=Spelling("A-Za-z0-9_-", 128),
    fields=FieldPaths(
        call_id=("id",),
        arguments=("input",),
        result_id=("tool_use_id",),
        payload=("content",),
        tool_name=("name",),
    ),
    running_status="running",
    reasoning_on="first-step",
    reasons=thinks,
    never_forced=NEVER_FORCED,
    severities={
        # It merges consecutive user messages before it judges them.
        "result-not-adjacent/split": "warning",
        "result-not-first": "error",
        "invalid-call-id": "error",
        "invalid-schema/absent": "error",
        "invalid-schema/root-union": "error",
        "invalid-schema/strict-bounds": "error",
        "strict-schema": "error",
        "strict-schema/optional": None,
        "strict-schema/keyword": None,
        "forced-choice-unsupported": "error",
        "missing-reasoning": "warning",
        "altered-reasoning": "error",
    },
    wordings={
        "unanswered-call": _UNANSWERED,
        "unanswered-call/wrong-id": _UNANSWERED,
        "result-not-adjacent": _UNANSWERED,
        "result-not-first": _UNANSWERED,
        "result-not-first/other-block": _UNANSWERED,
        "orphan-result": _ORPHAN,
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
        (
            "invalid-schema",
            "tools.{i}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf "
            "at the top level",
        ),
        ("altered-reasoning", "The block is bound to a different conversation."),
        (
            "altered-reasoning",
            "messages.{i}.content.{j}: `thinking` or `redacted_thinking` blocks in the latest "
            "assistant message cannot be modified. These blocks must remain as they were in the "
            "original response.",
        ),
    ),
)
