"""What the Responses API accepts, and its words for the rest."""

import re

from courseapp.engine.providers.openai_shared.profile import SEVERITIES, WORDINGS
from courseapp.engine.wire.profile import (
    MOCK_REASONING_MODEL,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
)
from courseapp.engine.wire.transcript import Request

_REASONING_MODEL = re.compile(r"(?:^|[/:.])(?:o[1-9]\b|gpt-(?:[5-9]|[12]\d)\b|codex-)", re.I)


def _reasons(request: Request) -> bool:
    if request.reasoning is not None:
        return request.reasoning != "none"
    model = request.model or ""
    if model == MOCK_REASONING_MODEL:
        return True
    return "-chat" not in model and _REASONING_MODEL.search(model) is not None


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
    severities=SEVERITIES | {"duplicate-call-id/item": "error", "missing-reasoning": "error"},
    wordings=WORDINGS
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
