from itertools import permutations

import pytest
from google.genai import types

from courseapp.engine.wire.transcript import Opaque, ToolChoice
from tests.engine.wire.stories import (
    ANTHROPIC,
    BEDROCK,
    CHAT,
    EVERY,
    GEMINI,
    OPENAI,
    RESPONSES,
    body_of,
    call,
    findings,
    findings_in,
    graded,
    model,
    named,
    result,
    schema,
    tool,
    user,
)

every = pytest.mark.parametrize("dialect", EVERY)
TEXT = {"type": "string"}


def declared(dialect, *tools, **fields):
    return findings(dialect, user(), tools=list(tools), **fields)


def refusers(rule, *tools, **fields):
    found = {dialect: declared(dialect, *tools, **fields) for dialect in EVERY}
    assert {f.rule for listed in found.values() for f in listed} <= {rule}
    return {dialect for dialect, listed in found.items() if (rule, "error") in graded(listed)}


def closed(**properties):
    return schema(**properties) | {"required": [*properties], "additionalProperties": False}


def forcing(name):
    return ToolChoice(mode="required", names=[name])


@pytest.mark.parametrize(
    ("name", "refused_by"),
    [
        ("read-gauge_2", set()),
        ("", set(EVERY)),
        ("read gauge", set(EVERY)),
        ("gauge\n", set(EVERY)),
        ("jauge_é", set(EVERY)),
        ("cellar.read:gauge", set(EVERY) - {GEMINI}),
        ("2nd_gauge", {GEMINI}),
        ("g" * 64, set()),
        ("g" * 128, {CHAT, BEDROCK}),
        ("g" * 129, set(EVERY)),
    ],
)
def test_each_provider_has_its_own_limits_on_names(name, refused_by):
    assert refusers("invalid-tool-name", tool(name)) == refused_by


@every
def test_two_tools_may_not_share_a_name(dialect):
    severity = "warning" if dialect in OPENAI else "error"
    assert graded(declared(dialect, tool(), tool())) == {("duplicate-tool-name", severity)}


@pytest.mark.parametrize(("dialect", "other"), [*permutations(EVERY, 2)])
def test_a_tool_in_another_apis_shape_is_only_that(dialect, other):
    body, theirs = body_of(dialect, user()), body_of(other, user())
    body.get("toolConfig", body)["tools"] = theirs.get("toolConfig", theirs)["tools"]
    assert graded(findings_in(dialect, body)) == {("wrong-tool-shape", "error")}


@pytest.mark.parametrize(
    ("declaration", "refused_by"),
    [
        (schema(vat={"type": "int"}), set(EVERY)),
        (schema() | {"required": "vat"}, set(EVERY)),
        ({"type": "array", "items": TEXT}, set(EVERY)),
        ("object", set(EVERY)),
        (schema() | {"anyOf": [{"required": ["vat"]}]}, {CHAT, RESPONSES, ANTHROPIC}),
        (schema(vats=schema(ids={"type": ["array", "null"]})), {CHAT, RESPONSES}),
        (schema(vat={"anyOf": [TEXT, {"type": "null"}]}), set()),
        (schema(oneOf=TEXT, type=TEXT, vat={"default": {"type": "array"}}), set()),
        ({"type": "object"}, set()),
        ({}, {ANTHROPIC, BEDROCK}),
    ],
)
def test_schemas_that_are_refused_without_strict_mode(declaration, refused_by):
    assert refusers("invalid-schema", tool(schema=declaration)) == refused_by


@pytest.mark.parametrize(
    ("parameters", "severity"),
    [
        ({"type": "OBJECT", "properties": {"const": {"type": "STRING", "max_length": "9"}}}, None),
        (schema(vat={"type": "integer", "nullable": True}) | {"propertyOrdering": ["vat"]}, None),
        (schema() | {"$schema": "http://json-schema.org/draft-07/schema#"}, "error"),
        (schema(vat={"any_of": [{"const": 1}]}), "error"),
        (schema(vat={"type": ["string", "null"]}), "error"),
        (schema(vats={"type": "ARRAY"}), "error"),
        (schema() | {"additionalProperties": False}, "warning"),
    ],
)
def test_geminis_parameters_take_a_subset(parameters, severity):
    body = body_of(GEMINI, user())
    body["tools"] = [{"functionDeclarations": [{"name": "read_gauge", "parameters": parameters}]}]
    assert graded(findings_in(GEMINI, body)) == (
        {("invalid-schema", severity)} if severity else set()
    )


@pytest.mark.parametrize(
    ("declaration", "refused_by"),
    [
        (closed(vat={"type": ["string", "null"]}), set()),
        (closed(vat=TEXT) | {"required": []}, {CHAT, RESPONSES}),
        (closed(vats={"type": "array", "items": {"type": "object"}}), {*OPENAI, ANTHROPIC}),
        (closed(vat={"$ref": "#/$defs/V"}) | {"$defs": {"V": schema()}}, {*OPENAI, ANTHROPIC}),
        (closed(vat={"not": TEXT}), {*OPENAI, ANTHROPIC}),
    ],
)
def test_strict_mode_has_terms_at_every_depth(declaration, refused_by):
    assert refusers("strict-schema", tool(schema=declaration, strict=True)) == refused_by
    assert refusers("strict-schema", tool(schema=declaration)) == set()


def test_a_strict_finding_says_where_in_openais_words():
    nested = closed(vat=schema() | {"required": ["vat"]})
    (found,) = declared(CHAT, tool(schema=nested, strict=True))
    assert "In context=('properties', 'vat'), 'additionalProperties'" in found.message
    assert (found.param, found.code) == (
        "tools[0].function.parameters",
        "invalid_function_parameters",
    )


def test_anthropic_cannot_enforce_bounds():
    bounded = closed(vat={"type": "integer", "minimum": 1})
    assert refusers("invalid-schema", tool(schema=bounded, strict=True)) == {ANTHROPIC}


def test_an_invalid_schema_hides_its_strict_faults():
    found = declared(CHAT, tool(schema=schema(vats={"type": "array"}), strict=True))
    assert named(found) == {("invalid-schema", None)}


@every
def test_the_choice_must_name_a_declared_tool(dialect):
    found = declared(dialect, tool(), tool_choice=forcing("stir"))
    assert graded(found) == {
        ("tool-choice-undeclared", "warning" if dialect in (CHAT, BEDROCK) else "error")
    }
    assert not declared(dialect, tool(), tool_choice=forcing("read_gauge"))


def test_a_built_in_tool_may_be_chosen():
    search = Opaque(dialect=ANTHROPIC, value={"type": "web_search_20250305", "name": "web_search"})
    assert not declared(ANTHROPIC, search, tool_choice=forcing("web_search"))


@pytest.mark.parametrize(
    ("fields", "refused_by"),
    [
        ({"model": "us.anthropic.claude-opus-5-5-v1:0"}, {ANTHROPIC, BEDROCK}),
        ({"model": "claude-fable-5-1"}, {ANTHROPIC, BEDROCK}),
        ({"reasoning": "enabled"}, {ANTHROPIC, BEDROCK}),
        ({"model": "claude-haiku-5-5"}, set()),
        ({"model": "claude-sonnet-4-5"}, set()),
    ],
)
def test_some_claude_models_cannot_be_forced(fields, refused_by):
    rule = "forced-choice-unsupported"
    assert refusers(rule, tool(), tool_choice=ToolChoice(mode="required"), **fields) == refused_by
    assert refusers(rule, tool(), tool_choice=ToolChoice(), **fields) == set()


@every
def test_only_bedrock_needs_tools_for_a_history_of_calls(dialect):
    body = body_of(dialect, user(), model(call("a")), user(result("a")), tools=[])
    expected = {("missing-tools", None)} if dialect == BEDROCK else set()
    assert named(findings_in(dialect, body)) == expected
    assert not findings_in(dialect, body, declarations=False)


def test_only_chat_needs_tools_for_a_choice():
    assert refusers("missing-tools", tool_choice=forcing("stir")) == {CHAT}


def test_a_gemini_schema_dumped_with_its_nulls_is_sound():
    schema = types.Schema(type="OBJECT", properties={"vat": types.Schema(type="INTEGER")})
    declared = types.Tool(function_declarations=[{"name": "stir", "parameters": schema}])
    assert not findings_in(GEMINI, body_of(GEMINI, user()) | {"tools": [declared.model_dump()]})


@pytest.mark.parametrize(("fewest", "refusing"), [(1, set()), (2, {ANTHROPIC})])
def test_anthropics_strict_mode_can_ask_for_one_item_but_not_two(fewest, refusing):
    vats = {"type": "array", "items": TEXT, "minItems": fewest}
    assert refusers("invalid-schema", tool(schema=closed(vats=vats), strict=True)) == refusing


def test_a_tool_in_a_namespace_can_be_chosen():
    body = body_of(RESPONSES, user(), tool_choice=forcing("read_gauge"))
    body["tools"] = [{"type": "namespace", "name": "brewery", "tools": body["tools"]}]
    assert not findings_in(RESPONSES, body)
