import html
import json
import textwrap
from urllib.parse import quote

import pytest

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.error_messages.reported import REPORTED
from courseapp.engine.inspection.inspection import inspect
from courseapp.engine.inspection.reading import UnreadableInput
from courseapp.engine.providers import DIALECTS

UNANSWERED = (
    "messages.4: `tool_use` ids were found without `tool_result` blocks immediately after: "
    "toolu_1, toolu_2. Each `tool_use` block must have a corresponding `tool_result` block in the "
    "next message."
)


def cause(text):
    diagnosis = diagnose(text)
    return diagnosis and (diagnosis.failure or diagnosis.matches[0].rule).id


def enveloped(message):
    return json.dumps({"error": {"message": message}})


JOURNEYS = {
    "through two gateways": lambda m: enveloped(enveloped(enveloped(m))),
    "escaped for Go": lambda m: enveloped(m).replace("`", "\\u0060").replace("'", "\\u0027"),
    "escaped for HTML twice": lambda m: html.escape(html.escape(enveloped(m))),
    "in a URL": quote,
    "as bytes": lambda m: repr(enveloped(textwrap.fill(m, 30)).encode()),
    "in a narrow box": lambda m: "".join(f"│ {m[at : at + 17]} │\n" for at in range(0, len(m), 17)),
    "cut short": lambda m: enveloped(m)[:90],
    "inside a 500": lambda m: f"500 Internal Server Error: {enveloped(m)}",
}


@pytest.mark.parametrize("journey", JOURNEYS)
@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (UNANSWERED, "unanswered-call"),
        ("Missing required parameter: 'input[3].call_id'.", "missing-call-id"),
        ("The input token count (1196265) exceeds the maximum number allowed.", "context-overflow"),
    ],
)
def test_an_error_is_recognised_whatever_happened_to_it(journey, message, expected):
    diagnosis = inspect(JOURNEYS[journey](message))
    assert (diagnosis.failure or diagnosis.matches[0].rule).id == expected


def test_the_calls_that_an_error_names_are_picked_out():
    assert diagnose(enveloped(UNANSWERED)).matches[0].call_ids == ("toolu_1", "toolu_2")


def test_new_words_about_a_schema_give_only_a_closest_match():
    (match,) = diagnose("tools[0].function_declarations[3].parameters: too many states").matches
    assert (match.rule.id, match.certain) == ("invalid-schema", False)


def test_every_reported_message_leads_to_its_rule():
    for rule, _, template in REPORTED:
        matches = diagnose(template.format(id="x_1", ids="x_1", n=2)).matches
        assert rule in [match.rule.id for match in matches], template


@pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)
@pytest.mark.parametrize("kind", ["rate_limit", "overload", "server_error", "context_overflow"])
def test_each_failure_of_the_mock_is_known(dialect, kind):
    message = getattr(dialect.failures, kind).message.format(
        model="m", tokens=9, limit=8, seconds=1
    )
    assert cause(message) == kind.replace("_", "-")


TOO_LONG = "string too long. Expected a string with maximum length 64, but got a string with length"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (f"Invalid 'input[2].call_id': {TOO_LONG} 70 instead.", "invalid-call-id"),
        (f"Invalid 'tools[2].function.name': {TOO_LONG} 70 instead.", "invalid-tool-name"),
        (f"Invalid 'input[2].name': {TOO_LONG} 70 instead.", "invalid-call-name"),
        (f"Invalid 'messages[2].content': {TOO_LONG} 70 instead.", None),
        (f"Invalid 'input[2].arguments': {TOO_LONG} 70 instead.", "over-size-limit"),
        (f"Invalid 'tools[2].function.description': {TOO_LONG} 70 instead.", "over-size-limit"),
        ("Invalid 'messages[2].tool_calls': array too long.", "over-size-limit"),
        ("Invalid 'tools': array too long.", "too-many-tools"),
        ("tools.0: Input tag 'function' found using 'type' does not match", "wrong-tool-shape"),
        ("tool_choice: Input tag 'function' found using 'type' does not match", None),
        ("Missing required parameter: 'model'.", None),
        ("Missing required parameter: 'messages[1].role'.", None),
        ("Unknown parameter: 'temperatur'.", None),
        ("Invalid 'messages': empty array. Expected an array with minimum length 1.", None),
        ("messages.2.content.0.tool_result.tool_use_id: Field required", "missing-call-id"),
        ("messages.1.content.0.tool_use.index: Extra inputs are not permitted", "unknown-field"),
        ("messages[2]: missing field `tool_call_id` at line 1", "missing-call-id"),
        ("Invalid type for 'input[4].output': expected a string.", "result-wrong-type"),
        (
            '{"loc":["body","messages",2,"tool_calls",0,"id"],"msg":"Field required"}',
            "missing-call-id",
        ),
    ],
)
def test_a_validators_words_mean_what_their_field_says(message, expected):
    assert cause(message) == expected


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("You exceeded your current quota. 'code': 'insufficient_quota'", "quota-spent"),
        ("Request too large for gpt-4o. 'code': 'rate_limit_exceeded'", "request-too-large"),
        ("No overloaded function takes 2 arguments", None),
        ("This model does not support tool_choice", None),
        (
            "This model doesn't support the toolConfig.toolChoice.any field.",
            "forced-choice-unsupported",
        ),
        ("This model doesn't support the s3Uri field.", "attachment"),
        ("Tool use with function calling is unsupported", "incompatible-with-tools"),
    ],
)
def test_errors_that_look_alike_are_told_apart(message, expected):
    assert cause(message) == expected


@pytest.mark.parametrize(
    ("inner", "expected"),
    [
        ("Jinja Exception: No user query found.", "template-refused"),
        ("TemplateError: conversation roles must alternate", "roles-not-alternating"),
        (
            'BadRequestError {"loc":["messages",3,"ChatCompletionToolMessage","content"],'
            '"msg":"Input should be a valid string"}',
            "result-wrong-type",
        ),
        ("BadRequestError: words that nobody has seen", None),
        (
            "'messages.0' : for 'role:system' ('messages.0.content' : must be a string)",
            "server-error",
        ),
    ],
)
def test_a_500_is_judged_by_the_refusal_inside_it(inner, expected):
    assert cause(f"500 Internal Server Error: {enveloped(inner)}") == expected


def test_the_messages_that_a_validator_quotes_are_no_conversation():
    quoted = {"role": "tool", "tool_call_id": "a", "content": {"units": 4}}
    complaints = [
        {"loc": ("body", "messages", 3, arm, "content"), "msg": said, "input": quoted}
        for arm, said in (("ToolMessage", "Input should be a valid string"), ("Other", "No"))
    ]
    assert inspect(f"400 {complaints}").matches[0].rule.id == "result-wrong-type"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("messages.1.content.0.toolUse.input", "arguments-wrong-type"),
        ("messages.2.content.0.toolResult.content.0.json", "result-wrong-type"),
        ("toolConfig.tools.4.toolSpec.inputSchema.json", "invalid-schema"),
    ],
)
def test_bedrock_wants_an_object_in_three_places(path, expected):
    said = f"The format of the value at {path} is invalid. Provide a json object for the field"
    assert [match.rule.id for match in diagnose(f"{said} and try again.").matches] == [expected]


def test_an_error_whose_type_names_a_call_is_no_call():
    said = "Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9."
    error = json.dumps({"object": "error", "message": said, "type": "invalid_function_call"})
    assert inspect(f"400 {error}").matches[0].rule.id == "invalid-call-id"
    lines = [json.dumps({"role": role, "content": "Hello"}) for role in ("user", "assistant")]
    assert inspect("\n".join([*lines, error])).verdict == "error-reported"


def test_a_result_with_only_a_type_and_a_message_is_not_passed_over_as_an_error():
    lines = [{"role": "user", "content": "Hi"}, {"type": "tool_result", "message": "Refunded"}]
    lines.append({"role": "assistant", "content": "Done"})
    assert inspect("\n".join(map(json.dumps, lines))).verdict == "partly-read"


@pytest.mark.parametrize(
    ("message", "dialect"),
    [
        ("tools.0.custom.input_schema: Field required", "anthropic"),
        ("Missing required parameter: 'tools[0].function'.", "openai-chat"),
        ("Missing required parameter: 'tools[0].name'.", "openai-responses"),
    ],
)
def test_a_tool_in_the_wrong_shape_is_put_down_to_the_api_that_said_so(message, dialect):
    diagnosis = diagnose(message)
    assert (cause(message), diagnosis.dialects) == ("wrong-tool-shape", (DIALECTS[dialect],))


def frame(line, error):
    return f'Traceback (most recent call last):\n  File "a.py", line 3, in run\n    {line}\n{error}'


NOT_JSON = "json.decoder.JSONDecodeError: Extra data: line 1 column 9 (char 8)"
NOT_ITERABLE = "TypeError: 'NoneType' object is not iterable"


@pytest.mark.parametrize(
    ("text", "likeliest"),
    [
        (frame("json.loads(call.function.arguments)", NOT_JSON), "malformed-arguments"),
        (frame("for call in message.tool_calls:", NOT_ITERABLE), "failed-generation"),
        ("AI_NoSuchToolError: Model tried to call unavailable tool 'brew'.", "undeclared-call"),
        ("ValueError: Tool with name python not found", "undeclared-call"),
        (
            frame("run(**args)", "got an unexpected keyword argument"),
            "arguments-break-schema",
        ),
        ("RuntimeError: Maximum iterations reached (15).", "repeated-call"),
        ("Invalid input for tool stir: Type validation failed", "arguments-break-schema"),
        ("Invalid input for tool stir: JSON parsing failed: Text: {", "malformed-arguments"),
    ],
)
def test_a_clients_exception_gives_a_likely_cause_and_what_to_paste(text, likeliest):
    diagnosis = inspect(text)
    assert (diagnosis.matches[0].rule.id, diagnosis.certain) == (likeliest, False)
    assert diagnosis.exception.paste_next.startswith("Paste")


@pytest.mark.parametrize("error", [NOT_JSON, NOT_ITERABLE])
def test_an_exception_from_other_code_is_not_put_down_to_a_call(error):
    with pytest.raises(UnreadableInput, match="no error message that is known"):
        inspect(frame("rows = load(settings)", error))
