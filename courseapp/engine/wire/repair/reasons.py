"""Why a fault was left as it was."""

# No mender tries these.
NEVER_MENDED = frozenset(
    {"call-out-of-turn", "altered-reasoning", "unstored-item", "user-after-result"}
    | {"tool-choice-undeclared", "forced-choice-unsupported", "tools-need-responses"}
    | {"incompatible-with-tools", "too-many-tools", "over-size-limit"}
)
_REASONS = dict.fromkeys(
    ("failed-generation", "arguments-break-schema", "undeclared-call", "repeated-call"),
    "It is what the model did, and the provider accepts it.",
) | {
    "no-tools-sent": "The declarations are not in the request.",
    "unanswered-call": "A result with another id or shape may be its own; only you can tell.",
    "orphan-result": "It may answer a call in the request after all, or be all that is left.",
    "result-count-mismatch": "Nothing shows which response belongs to which call.",
    "call-out-of-turn": "What came before the call is not in the request.",
    "duplicate-call-id": "The calls or their results differ, and nothing shows which go together.",
    "duplicate-result": "The results differ, and only you know which is right.",
    "missing-reasoning": "Only the provider can write reasoning state.",
    "missing-call-id": "It could belong to more than one call, or to none.",
    "invalid-call-id": "This id has another fault, which has to be settled first.",
    "malformed-arguments": "What the model meant to write is not in the request.",
    "arguments-wrong-type": "The value does not hold an object of arguments.",
    "result-wrong-type": "There is no output to send, and none will be invented.",
    "wrong-tool-shape": "It is not a declaration of one named tool.",
    "invalid-tool-name": "No legal name follows plainly from this one.",
    "duplicate-tool-name": "The tools differ, so one needs a new name.",
    "invalid-schema": "Mending it would change what the tool accepts.",
    "strict-schema": "Mending it would change what the tool accepts.",
    "tool-choice-undeclared": "Nothing shows which tool was meant.",
    "forced-choice-unsupported": "Changing the choice or the model is your decision.",
    "missing-tools": "The declarations are not in the request.",
    "wrong-call-shape": "It cannot be rewritten for this API without losing a part of it.",
    "wrong-result-shape": "It holds more than text, or nothing shows which call it answers.",
    "unknown-field": "The field may hold something that belongs elsewhere.",
    "invalid-call-name": "Nothing shows which tool was meant.",
    "invalid-item-id": "Only the provider can give a reasoning item its id.",
    "unstored-item": "What the item held is not in the request.",
    "empty-text-block": "It is all that its message holds.",
    "empty-message": "What it should say is not in the request, and without it the turns around "
    "it may be refused.",
    "user-after-result": "What the model would have said is not in the request.",
    "too-many-tools": "Only you know which tools can go.",
    "over-size-limit": "Only you know what can be cut or split.",
    "tools-need-responses": "Changing the API or the model is your decision.",
    "incompatible-with-tools": "Only you know which of the two can go.",
}


def why_left(rule: str) -> str:
    return _REASONS.get(rule, "Mending it would take a guess, or cause another fault.")
