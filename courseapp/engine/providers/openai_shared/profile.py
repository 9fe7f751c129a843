"""OpenAI's two APIs, which share their rules on names and schemas."""

from courseapp.engine.wire.findings import Severity
from courseapp.engine.wire.profile import (
    Wording,
)

SEVERITIES: dict[str, Severity | None] = {
    "duplicate-call-id": "warning",
    "duplicate-result": "warning",
    "duplicate-tool-name": "warning",
    "invalid-call-id": "error",
    "invalid-schema/root-union": "error",
    "invalid-schema/no-items": "error",
    "strict-schema": "error",
}
WORDINGS = {
    "invalid-tool-name": Wording(
        "Invalid '{path}': string does not match pattern. Expected a string that matches the "
        "pattern '^[a-zA-Z0-9_-]+$'.",
        "{path}",
        "invalid_value",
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
