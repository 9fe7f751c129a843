import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from courseapp.engine.mock.model import respond
from courseapp.engine.mock.serving.behaviours import MODELS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.transcript import Tool, ToolChoice
from tests.engine.mock.test_prompts import CASES
from tests.engine.mock.toolbox import CHAT, SHOP, ask, obj, result, user

FORCED = ToolChoice(mode="required")
KEYS = st.sampled_from(["id", "city", "date", "email", "amount", "text", "to", "items", "x", "é"])
PATTERNS = [r"^[A-Z]{3}-\d{4}$", r"^\d+$", r"^(red|blue)$", r"^[a-z]+(-[a-z]+)*$", r"^\+\d{7,15}$"]
FORMATS = ["date", "date-time", "email", "ipv4", "ipv6", "time", "uri", "uuid"]
SPANS = st.tuples(st.integers(-50, 50), st.integers(6, 30))
LEAVES = st.one_of(
    st.sampled_from(["string", "integer", "number", "boolean", "null", ["string", "null"]]).map(
        lambda kind: {"type": kind}
    ),
    st.sampled_from(PATTERNS).map(lambda pattern: {"type": "string", "pattern": pattern}),
    st.sampled_from(FORMATS).map(lambda name: {"type": "string", "format": name}),
    st.sampled_from([["a", "b"], [1, 2], [None, "A7"], [True], [[1], {"a": 1}]]).map(
        lambda options: {"enum": options}
    ),
    st.sampled_from(
        [
            {"const": 7},
            {"$ref": "#/$defs/Tree"},
            {"type": "string", "default": None},
            {"type": "string", "pattern": "^[a-f]+$", "minLength": 12},
            {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            {"type": "integer", "exclusiveMaximum": -3},
            {"type": "integer", "not": {"const": 1}},
            {"allOf": [{"type": "integer", "minimum": 3}, {"minimum": 8}]},
            {"oneOf": [obj(a={"type": "string"}), obj(b={"type": "integer"})]},
            {"type": "array", "items": {"type": "string"}, "minItems": 3, "uniqueItems": True},
            {"type": "array", "prefixItems": [{"type": "integer"}, {"const": "z"}], "items": False},
            {"type": "object", "additionalProperties": {"type": "integer"}, "minProperties": 2},
        ]
    ),
    SPANS.map(lambda s: {"type": "integer", "minimum": s[0], "maximum": sum(s), "multipleOf": 5}),
    SPANS.map(lambda s: {"type": "number", "exclusiveMinimum": s[0], "maximum": sum(s)}),
    SPANS.map(lambda s: {"type": "string", "minLength": abs(s[0]), "maxLength": abs(s[0]) + s[1]}),
)


def objects(inner):
    return st.tuples(st.dictionaries(KEYS, inner, max_size=4), st.integers(0, 4)).map(
        lambda drawn: {
            "type": "object",
            "properties": drawn[0],
            "required": list(drawn[0])[: drawn[1]],
            "additionalProperties": False,
        }
    )


def arrays(inner):
    return st.tuples(inner, st.integers(0, 2)).map(
        lambda drawn: {"type": "array", "items": drawn[0], "minItems": drawn[1], "maxItems": 2}
    )


def unions(inner):
    return st.lists(inner, min_size=1, max_size=2).map(lambda options: {"anyOf": options})


TREE = obj(value={"type": "integer"}, children={"type": "array", "items": {"$ref": "#/$defs/Tree"}})
SCHEMAS = objects(
    st.recursive(LEAVES, lambda inner: objects(inner) | arrays(inner) | unions(inner), max_leaves=4)
).map(lambda schema: {**schema, "$defs": {"Tree": TREE}})
PROMPTS = st.sampled_from([case[1] for case in CASES])
NOISE = st.lists(PROMPTS | st.text(max_size=12), max_size=3).map(" ".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | NOISE,
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            KEYS | st.sampled_from(["", "status", "error", "name", "s"]), inner, max_size=3
        )
    ),
    max_leaves=6,
)


def forced_calls(schema, prompt="Go"):
    tools = [Tool(name="do_it", schema=schema)]
    return respond(ask(prompt, tools, tool_choice=FORCED), CHAT).message.calls


@settings(max_examples=300)
@given(SCHEMAS, PROMPTS)
def test_generated_arguments_satisfy_their_schema(schema, prompt):
    validator = Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER)
    calls = forced_calls(schema, prompt)
    assert calls
    for call in calls:
        validator.validate(call.args)


@settings(max_examples=150)
@given(
    NOISE, JSON, st.sampled_from(list(MODELS)), st.sampled_from(list(DIALECTS.values())), st.data()
)
def test_any_prompt_and_result_get_the_same_reply_twice(prompt, value, model, dialect, data):
    request = ask(prompt, data.draw(st.sampled_from([case[0] for case in CASES])), model=model)
    for _ in range(3):
        reply = respond(request, dialect)
        assert reply == respond(request, dialect)
        json.dumps(dialect.encode_reply(reply, request), allow_nan=False)
        answers = [result(call, value) for call in reply.message.calls]
        request.messages += [reply.message, *(answers or [user(prompt)])]


def widening(levels):
    defs = {
        f"d{n}": obj(**{f"p{i}": {"$ref": f"#/$defs/d{n + 1}"} for i in range(20)})
        for n in range(levels)
    }
    return {**obj(a={"$ref": "#/$defs/d0"}), "$defs": {**defs, f"d{levels}": obj()}}


@pytest.mark.parametrize(
    "schema",
    [
        obj(a={"$ref": "#"}),
        obj(a={"$ref": "#/properties/a"}),
        obj(a={"allOf": [{"$ref": "#/properties/a"}] * 50}),
        {**obj(a={"$ref": "#/default"}), "default": {"type": 7, "properties": 1, "anyOf": 3}},
        widening(30),
        obj(a={"type": "array", "minItems": 10**12, "items": {"minLength": 10**12}}),
        obj(a={"type": "array", "minItems": 10**6, "uniqueItems": True, "items": {"const": 1}}),
        obj(a={"type": "object", "minProperties": 10**12}),
        obj(a={"type": "string", "pattern": "^(a|aa)+b$", "minLength": 90, "default": "a" * 90}),
        obj(a={"type": "string", "pattern": "((a{999}){999}){999}"}),
        obj(a={"type": "string", "pattern": "((a*)*)*b", "minLength": 10**9}),
        obj(a={"type": "number", "minimum": 10**400, "multipleOf": 0.3}),
        obj(a={"type": "integer", "minimum": 1e308, "maximum": -1e308, "multipleOf": 1e-308}),
        obj(a={"enum": []}, b=False, c=True),
        obj(**{f"p{n}": {"type": "string"} for n in range(20_000)}),
        {"type": "nonsense"},
        None,
    ],
    ids=lambda schema: str(schema)[33:90],
)
def test_a_hostile_schema_still_gets_a_call_of_modest_size(schema):
    (call,) = forced_calls(schema)
    assert call.args is not None
    assert len(call.arguments) < 300_000


@pytest.mark.parametrize("unit", ["A7, ", "1+", "(", "a", "'a ", "9", "1-", "stock and ", " "])
def test_a_huge_prompt_gets_a_modest_reply(unit):
    reply = respond(ask(unit * 100_000 + " in stock?", SHOP), CHAT)
    assert 0 < reply.usage.output_tokens < 1000


def test_an_old_drafts_exclusive_bound_is_respected():
    bounded = {"type": "integer", "minimum": 5, "exclusiveMinimum": True}
    schema = {"$schema": "http://json-schema.org/draft-04/schema#", **obj(a=bounded)}
    assert forced_calls(schema)[0].args == {"a": 6}
