"""Gemini's generateContent."""

from courseapp.engine.providers.gemini import checks
from courseapp.engine.wire.codec.fields import both_spellings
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
)
from courseapp.engine.wire.rules.fields import empty_message_faults

_ORPHAN = Wording(
    "Please ensure that function response turn comes immediately after a function call turn."
)
_MISCOUNT = Wording(
    "Please ensure that the number of function response parts is equal to the number of "
    "function call parts of the function call turn."
)
_UNKNOWN = Wording(
    "Invalid JSON payload received. Unknown name \"{field}\" at '{holder}': Cannot find field."
)
_NO_PARTS = Wording(
    "* GenerateContentRequest.contents[{i}].parts: contents.parts must not be empty."
)

GEMINI = Profile(
    slot="next",
    merges_turns=True,
    max_tools=512,
    tool_names=Spelling("A-Za-z0-9_.:-", 128, first="A-Za-z_"),
    fields=FieldPaths(
        call_id=("functionCall", "id"),
        arguments=("functionCall", "args"),
        result_id=("functionResponse", "id"),
        payload=("functionResponse", "response"),
        call_name=("functionCall", "name"),
        tool_name=("name",),
    ),
    reasons=checks.signs_calls,
    known_fields={
        "call": {("functionCall",): both_spellings("id name args partialArgs willContinue")},
        "result": {
            ("functionResponse",): both_spellings("id name response parts scheduling willContinue")
        },
        "tool": {
            (): both_spellings(
                "name description parameters parametersJsonSchema response responseJsonSchema "
                "behavior"
            )
        },
    },
    checks=(
        empty_message_faults,
        checks.empty_parts,
        checks.unnamed_responses,
        checks.stray_references,
        checks.setting_faults,
    ),
    openapi_key="parameters",
    verdicts={
        # Ids are optional here, so it counts each turn's responses instead.
        "missing-call-id": None,
        "result-count-mismatch": REPORTED,
        # It merges consecutive turns of one role, though both of these are reported as refused.
        "result-count-mismatch/split": DISPUTED,
        "result-not-adjacent/merged": DISPUTED,
        "result-not-adjacent/split": DISPUTED,
        "result-not-adjacent": REPORTED,
        "unanswered-call": INFERRED,
        # A wrong id is reported to get a 200 with an empty reply.
        "orphan-result/wrong-id": DISPUTED,
        "call-out-of-turn": REPORTED,
        "missing-reasoning": DOCUMENTED,
        "altered-reasoning": DOCUMENTED,
        "malformed-arguments": None,
        "arguments-wrong-type": DOCUMENTED,
        "result-wrong-type": REPORTED,
        "result-wrong-type/reference": REPORTED,
        "wrong-call-shape": DOCUMENTED,
        "wrong-result-shape": DOCUMENTED,
        "wrong-result-shape/no-name": DOCUMENTED,
        "invalid-call-name/empty": DOCUMENTED,
        "unknown-field": REPORTED,
        "empty-text-block/no-data": REPORTED,
        # Vertex refuses it. Reports from the Developer API end in 2025, and clients still send it.
        "empty-message": DISPUTED,
        "wrong-tool-shape": DOCUMENTED,
        "invalid-tool-name": REPORTED,
        "duplicate-tool-name": REPORTED,
        "too-many-tools": DOCUMENTED,
        "invalid-schema": REPORTED,
        "invalid-schema/doubtful-keyword": DISPUTED,
        "invalid-schema/enum-values": REPORTED,
        "invalid-schema/properties-misplaced": REPORTED,
        "invalid-schema/required-undefined": REPORTED,
        "strict-schema": None,
        "tool-choice-undeclared": REPORTED,
        "missing-tools/config": REPORTED,
        "incompatible-with-tools/json-output": REPORTED,
        # Widely reported as refused, and recorded as accepted by Gemini 3 on Vertex.
        "incompatible-with-tools/search": SEEN_ACCEPTED,
    },
    wordings={
        "result-count-mismatch": _MISCOUNT,
        "result-count-mismatch/split": _MISCOUNT,
        "orphan-result": _ORPHAN,
        "result-not-adjacent/early": _ORPHAN,
        "result-not-adjacent": _ORPHAN,
        "call-out-of-turn": Wording(
            "Please ensure that function call turn comes immediately after a user turn or after a "
            "function response turn."
        ),
        "unknown-field": _UNKNOWN,
        "unknown-field/null": _UNKNOWN,
        "unknown-field/tool": _UNKNOWN,
        "empty-message": _NO_PARTS,
        "empty-message/user": _NO_PARTS,
        "empty-text-block/no-data": Wording(
            "* GenerateContentRequest.contents[{i}].parts[{j}].data: required oneof field 'data' "
            "must have one initialized field"
        ),
        "missing-tools/config": Wording(
            "Function calling config is set without function_declarations."
        ),
        "incompatible-with-tools/json-output": Wording(
            "Function calling with a response mime type: 'application/json' is unsupported"
        ),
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
        "result-wrong-type/reference": Wording(
            "The referenced name `{ref}` in function_response.response does not match to a "
            "display_name in the function_response.parts."
        ),
        "incompatible-with-tools/search": Wording(
            "Please enable tool_config.include_server_side_tool_invocations to use Built-in tools "
            "with Function calling."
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
        ("empty-message", "it must include at least one parts field"),
        (
            "invalid-schema",
            "function_declarations[{j}].parameters.properties[{key}].items: missing field.",
        ),
        ("invalid-schema", "properties: only allowed for OBJECT type"),
        ("invalid-schema", "parameters.properties: should be non-empty for OBJECT type"),
        ("invalid-schema", "enum only allowed for STRING type"),
        (
            "invalid-schema",
            "Invalid value at 'tools[{i}].function_declarations[{j}].parameters."
            "properties[{n}].value' (type.googleapis.com/google.cloud.aiplatform.master.Schema)",
        ),
        (
            "result-wrong-type",
            'Invalid JSON payload received. Unknown name "response" at \'contents[{i}].'
            "parts[{j}].function_response': Proto field is not repeating, cannot start list.",
        ),
    ),
)
