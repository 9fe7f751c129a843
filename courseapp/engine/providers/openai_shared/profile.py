"""OpenAI's two APIs, which share their rules on names and schemas."""

from courseapp.engine.wire.profile import (
    DISPUTED,
    DOCUMENTED,
    REPORTED,
    SEEN_ACCEPTED,
    ProviderVerdict,
    Wording,
)

VERDICTS: dict[str, ProviderVerdict | None] = {
    "call-out-of-turn": SEEN_ACCEPTED,
    "missing-call-id": REPORTED,
    "invalid-call-id": REPORTED,
    "malformed-arguments": DISPUTED,
    "arguments-wrong-type": REPORTED,
    "result-wrong-type": DOCUMENTED,
    "wrong-call-shape": REPORTED,
    "wrong-result-shape": DOCUMENTED,
    "invalid-call-name": REPORTED,
    "wrong-tool-shape": REPORTED,
    "invalid-tool-name": REPORTED,
    "invalid-schema": REPORTED,
    "invalid-schema/root-union": REPORTED,
    "invalid-schema/no-items": REPORTED,
    "strict-schema": REPORTED,
}
_PATTERN = Wording(
    "Invalid '{path}': string does not match pattern. Expected a string that matches the "
    "pattern '^[a-zA-Z0-9_-]+$'.",
    "{path}",
    "invalid_value",
)
WORDINGS = {
    "invalid-tool-name": _PATTERN,
    "invalid-call-name": _PATTERN,
    "invalid-call-name/empty": Wording(
        "Invalid '{path}': empty string. Expected a string with minimum length 1, but got an "
        "empty string instead.",
        "{path}",
    ),
    "invalid-tool-name/length": Wording(
        "Invalid '{path}': string too long. Expected a string with maximum length {longest}, but "
        "got a string with length {length} instead.",
        "{path}",
    ),
    "strict-schema/one-of": Wording(
        "Invalid schema for function '{name}': In context={context}, 'oneOf' is not permitted.",
        "{schema}",
        "invalid_function_parameters",
    ),
    "strict-schema": Wording(
        "Invalid schema for function '{name}': In context={context}, 'additionalProperties' is "
        "required to be supplied and to be false.",
        "{schema}",
        "invalid_function_parameters",
    ),
    "strict-schema/optional": Wording(
        "Invalid schema for function '{name}': In context={context}, 'required' is required to be "
        "supplied and to be an array including every key in properties. Missing '{key}'.",
        "{schema}",
        "invalid_function_parameters",
    ),
}
