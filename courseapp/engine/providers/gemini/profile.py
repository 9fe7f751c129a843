"""Gemini's generateContent."""

import re

from courseapp.engine.wire.profile import (
    MOCK_REASONING_MODEL,
    FieldPaths,
    Profile,
    Spelling,
    Wording,
)
from courseapp.engine.wire.transcript import Request

_SIGNING_MODEL = re.compile(r"gemini-(?:[3-9]|[1-9]\d)\b", re.I)


def _reasons(request: Request) -> bool:
    model = request.model or ""
    return model.endswith(MOCK_REASONING_MODEL) or _SIGNING_MODEL.search(model) is not None


_ORPHAN = Wording(
    "Please ensure that function response turn comes immediately after a function call turn."
)
_OUT_OF_TURN = Wording(
    "Please ensure that function call turn comes immediately after a user turn or after a "
    "function response turn."
)

GEMINI = Profile(
    slot="next",
    tool_names=Spelling("A-Za-z0-9_.:-", 128, first="A-Za-z_"),
    fields=FieldPaths(
        call_id=("functionCall", "id"),
        arguments=("functionCall", "args"),
        result_id=("functionResponse", "id"),
        payload=("functionResponse", "response"),
        tool_name=("name",),
    ),
    reasons=_reasons,
    openapi_key="parameters",
    severities={
        # Ids are optional here, so it counts each turn's responses instead.
        "missing-call-id": None,
        "result-count-mismatch": "error",
        "unanswered-call": "warning",
        # A wrong id is reported to get a 200 with an empty reply.
        "orphan-result/wrong-id": "warning",
        "duplicate-call-id": "warning",
        "duplicate-result": "warning",
        "call-out-of-turn": "error",
        "call-out-of-turn/after-model": "error",
        "invalid-schema/doubtful-keyword": "warning",
        "strict-schema": None,
        "missing-reasoning": "error",
        "altered-reasoning": "error",
    },
    wordings={
        "result-count-mismatch": Wording(
            "Please ensure that the number of function response parts is equal to the number of "
            "function call parts of the function call turn."
        ),
        "orphan-result": _ORPHAN,
        "result-not-adjacent/early": _ORPHAN,
        "call-out-of-turn": _OUT_OF_TURN,
        "call-out-of-turn/after-model": _OUT_OF_TURN,
        "missing-reasoning": Wording(
            "Function call is missing a thought_signature in functionCall parts. This is required "
            "for tools to work correctly, and missing thought_signature may lead to degraded "
            "model performance. Additional data, function call `default_api:{name}` , position "
            "{next}. Please refer to https://ai.google.dev/gemini-api/docs/thought-signatures for "
            "more details."
        ),
        "result-wrong-type": Wording(
            "Invalid value at 'contents[{i}].parts[{j}].function_response.response' "
            "(type.googleapis.com/google.protobuf.Struct)…"
        ),
        "invalid-tool-name": Wording(
            "* GenerateContentRequest.tools[{i}].function_declarations[{j}].name: Invalid "
            "function name. Must start with a letter or an underscore. Must be alphameric (a-z, "
            "A-Z, 0-9), underscores (_), dots (.), colons (:), or dashes (-), with a maximum "
            "length of 64."
        ),
        "duplicate-tool-name": Wording("Duplicate function declaration found: {name}"),
        "invalid-schema/keyword": Wording(
            'Invalid JSON payload received. Unknown name "{keyword}" at '
            "'tools[{i}].function_declarations[{j}].parameters': Cannot find field."
        ),
        "tool-choice-undeclared": Wording(
            "`allowed_function_names` should be a subset of the provided `function_declarations` "
            "names."
        ),
    },
    also_seen=(
        (
            "result-wrong-type",
            'Invalid JSON payload received. Unknown name "response" at \'contents[{i}].'
            "parts[{j}].function_response': Proto field is not repeating, cannot start list.",
        ),
    ),
)
