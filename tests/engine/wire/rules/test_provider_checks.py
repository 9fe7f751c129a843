"""The faults that only some providers, or only some of their models, mind."""

import pytest

from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire.repair import repair
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import OutputFormat, Reasoning, ToolChoice
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    GEMINI,
    RESPONSES,
    body_of,
    call,
    findings,
    findings_in,
    graded,
    model,
    result,
    schema,
    tool,
    user,
)

TEXT, NULLABLE = {"type": "string"}, {"type": ["string", "null"]}


def errors(found):
    return [finding.message for finding in found if finding.severity == "error"]


def strict_tools(count, size=1, kind=TEXT, required=True):
    properties = {f"p{n}": kind for n in range(size)}
    closed = schema(**properties) | {
        "additionalProperties": False,
        "required": [*properties] if required else [],
    }
    return [tool(f"t{n}", schema=closed, strict=True) for n in range(count)]


def recursive():
    (linked,) = strict_tools(1, kind={"$ref": "#/$defs/Vat"})
    linked.schema = linked.schema | {"$defs": {"Vat": linked.schema}}
    return [linked]


@pytest.mark.parametrize(
    ("tools", "words"),
    [
        ([*strict_tools(20), tool()], None),
        (strict_tools(21), "Too many strict tools (21)"),
        (strict_tools(12, 2, required=False), None),
        (strict_tools(5, 5, required=False), "optional parameters (25)"),
        (strict_tools(16, kind=NULLABLE), None),
        (strict_tools(17, kind=NULLABLE), "(17 parameters with type arrays"),
        (strict_tools(1, 16, kind=NULLABLE), "too complex for compilation"),
        (strict_tools(1, kind=True), "property 'properties' is not supported"),
        (strict_tools(1, kind=TEXT | {"pattern": r"^[(?=]\\b$"}), None),
        (strict_tools(1, kind=TEXT | {"pattern": "^(?!0)"}), "uses `pattern`"),
        (strict_tools(1, kind={"$ref": "#/$defs/Gone"}), "uses `$ref`"),
        (strict_tools(1, kind={"oneOf": [TEXT]}), "uses `oneOf`"),
        (recursive(), "definitions: Vat -> Vat."),
        ([tool(schema=schema(**{"vat[id]": TEXT}))], "Property keys should match"),
        ([tool(schema=schema(vats={"items": [{}]}) | {"$schema": "/draft-07/"})], "draft 2020-12"),
    ],
)
def test_anthropics_limits_on_schemas(tools, words):
    found = errors(findings(ANTHROPIC, user(), tools=tools))
    assert [words in message for message in found] == ([True] if words else [])


@pytest.mark.parametrize(
    ("name", "effort", "refused"),
    [
        ("gpt-5.2", "high", False),
        ("gpt-5.4-mini", None, False),
        ("gpt-5.4", "low", True),
        ("gpt-5.6-sol", None, True),
        ("gpt-5.6", "none", False),
        ("gpt-6-astra", "none", True),
    ],
)
def test_some_models_take_tools_on_chat_only_without_reasoning(name, effort, refused):
    assert bool(errors(findings(CHAT, user(), model=name, reasoning=effort))) == refused
    assert not findings(CHAT, user(), model=name, reasoning=effort, tools=[])


@pytest.mark.parametrize(("dialect", "most"), [(CHAT, 128), (GEMINI, 512)])
def test_there_is_a_limit_to_the_number_of_tools(dialect, most):
    tools = [tool(f"t{n}") for n in range(most + 1)]
    assert graded(findings(dialect, user(), tools=tools)) == {("too-many-tools", "error")}
    assert not findings(dialect, user(), tools=tools[1:])


@pytest.mark.parametrize(("name", "refused"), [("gemini-2.5-pro", True), ("gemini-3-pro", False)])
def test_older_gemini_models_refuse_json_output_beside_functions(name, refused):
    assert (
        bool(errors(findings(GEMINI, user(), model=name, output_format=OutputFormat()))) == refused
    )


def test_gemini_refuses_a_calling_config_without_functions_unless_it_shows_its_own_calls():
    body = body_of(GEMINI, user(), tool_choice=ToolChoice()) | {"tools": [{"urlContext": {}}]}
    assert graded(findings_in(GEMINI, body)) == {("missing-tools", "error")}
    body["toolConfig"]["includeServerSideToolInvocations"] = True
    assert not findings_in(GEMINI, body)


@pytest.mark.parametrize(
    ("name", "refused"), [("us.meta.llama4", True), ("anthropic.claude", False)]
)
def test_some_of_bedrocks_families_are_stricter_about_turns(name, refused):
    turns = model(call("a")), user(result("a"), "And now?")
    assert len(errors(findings(BEDROCK, *turns, model=name))) == (2 if refused else 0)


@pytest.mark.parametrize("dialect", [ANTHROPIC, BEDROCK])
def test_a_blank_block_beside_a_call_is_refused_and_removed(dialect):
    body = body_of(dialect, user(), model("", call("a")), user(result("a")))
    assert graded(findings_in(dialect, body)) == {("empty-text-block", "error")}
    assert repair(body, DIALECTS[dialect]).body == body_of(
        dialect, user(), model(call("a")), user(result("a"))
    )


@pytest.mark.parametrize("dialect", [CHAT, RESPONSES, BEDROCK])
def test_a_made_up_name_is_made_legal_but_never_into_a_real_tools(dialect):
    for name, left in (("stir vat", set()), ("read.gauge", {("invalid-call-name", "error")})):
        body = body_of(dialect, user(), model(call("a", name)), user(result("a")))
        assert graded(findings_in(dialect, body)) == {("invalid-call-name", "error")}
        assert graded(repair(body, DIALECTS[dialect]).left) == left


THOUGHT = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2ln"}
SAID = {"role": "assistant", "content": "Warm."}


@pytest.mark.parametrize(
    ("items", "store", "rule", "mended"),
    [
        ([THOUGHT, SAID | {"id": "msg_1"}], False, None, True),
        ([THOUGHT, SAID], None, "missing-reasoning", False),
        ([THOUGHT | {"status": None}, SAID | {"id": "msg_1"}], None, "unknown-field", True),
        ([THOUGHT | {"encrypted_content": None}, SAID], False, "unstored-item", False),
        ([{"type": "item_reference", "id": "msg_1"}], False, "unstored-item", False),
        ([SAID | {"id": "item_1"}], None, "invalid-item-id", True),
        (
            [{"type": "mcp_approval_request", "id": "mcpr_1", "name": "stir"}],
            None,
            "unanswered-call",
            False,
        ),
    ],
)
def test_responses_checks_each_item(items, store, rule, mended):
    body = body_of(RESPONSES, user(), user(), store=store)
    body["input"][1:1] = items
    assert graded(findings_in(RESPONSES, body)) == ({(rule, "error")} if rule else set())
    assert (repair(body, DIALECTS[RESPONSES]).left == []) == mended


@pytest.mark.parametrize(
    ("fields", "rule", "mended"),
    [
        ({"status": "completed", "output": [{"type": "input_text", "text": "4"}]}, None, True),
        ({"status": "failed"}, "unknown-field", False),
        ({"output": [{"type": "output_text", "text": "4"}]}, "result-wrong-type", True),
        ({"output": [{"type": "text", "text": "4"}]}, "result-wrong-type", True),
    ],
)
def test_responses_takes_no_error_flag_and_only_input_in_a_result(fields, rule, mended):
    body = body_of(RESPONSES, user(), model(call("a")), user(result("a")))
    body["input"][-1] |= fields
    assert graded(findings_in(RESPONSES, body)) == ({(rule, "error")} if rule else set())
    assert (repair(body, DIALECTS[RESPONSES]).left == []) == mended


def test_words_are_written_with_the_id_that_their_reasoning_needs():
    assert not findings(RESPONSES, user(), model(Reasoning(signature="c2ln"), "Warm."), user())


def test_anthropics_failed_status_is_an_error_and_may_not_be_said_twice():
    body = body_of(ANTHROPIC, user(), model(call("a")), user(result("a")))
    block = body["messages"][2]["content"][0]
    block["status"] = "failed"
    assert DIALECTS[ANTHROPIC].decode_request(body).messages[2].results[0].is_error
    block["is_error"] = True
    assert graded(findings_in(ANTHROPIC, body)) == {("result-wrong-type", "error")}


@pytest.mark.parametrize("over", [0, 1])
def test_openai_limits_the_size_of_what_is_replayed(over):
    expected = {("over-size-limit", "error")} if over else set()
    ids = [f"c{n}" for n in range(128 + over)]
    many = model("Reading.", *map(call, ids)), user(*map(result, ids))
    assert graded(findings(CHAT, user(), *many)) == expected
    arguments = '{"vat":1}'.ljust(2**20 + over)
    long_call = model(call("a", arguments=arguments)), user(result("a"))
    assert graded(findings(RESPONSES, user(), *long_call)) == expected
    long_result = model(call("a")), user(result("a", "x" * (10 * 2**20 + over)))
    assert graded(findings(RESPONSES, user(), *long_result)) == expected


@pytest.mark.parametrize(
    ("name", "severity"),
    [("1st_gauge", "error"), ("vat.gauge", "error"), ("g" * 65, "warning"), ("_gauge", None)],
)
def test_kimi_has_its_own_rule_for_names(name, severity):
    kimi = DIALECTS[CHAT].on(SERVERS["kimi"])
    found = check(kimi.decode_request(body_of(CHAT, user(), tools=[tool(name)])), kimi)
    assert graded(found) == ({("invalid-tool-name", severity)} if severity else set())


def responding(**fields):
    body = body_of(GEMINI, user(), model(call("a")), user(result("a")))
    body["contents"][2]["parts"][0]["functionResponse"] |= fields
    return body


def test_a_schema_in_a_gemini_response_is_sent_as_text():
    body = responding(response={"vats": [{"$ref": "#/$defs/Vat"}]})
    assert graded(findings_in(GEMINI, body)) == {("result-wrong-type", "error")}
    done = repair(body, DIALECTS[GEMINI])
    assert done.body == responding(response={"output": '{"vats":[{"$ref":"#/$defs/Vat"}]}'})
    assert not done.left


def test_a_reference_to_a_file_needs_its_part():
    response = {"photo": {"$ref": "vat.png"}}
    photo = {"inlineData": {"displayName": "vat.png", "mimeType": "image/png", "data": "AA=="}}
    assert not findings_in(GEMINI, responding(response=response, parts=[photo]))
    done = repair(responding(response=response), DIALECTS[GEMINI])
    assert (done.changes, graded(done.left)) == ([], {("result-wrong-type", "error")})


@pytest.mark.parametrize(("built_in", "doubted"), [("google_search", 1), ("codeExecution", 0)])
def test_geminis_search_beside_functions_is_a_warning_without_its_flag(built_in, doubted):
    body = body_of(GEMINI, user())
    body["tools"].append({built_in: {}})
    assert [f.severity for f in findings_in(GEMINI, body)] == (["warning"] if doubted else [])
    body["toolConfig"] = {"includeServerSideToolInvocations": True}
    assert not findings_in(GEMINI, body)
