import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from courseapp.engine.schemas import argument_problems, patterns, schema_problems
from courseapp.engine.schemas.pattern_examples import example

ORDER = {
    "type": "object",
    "properties": {
        "id": {"$ref": "#/$defs/Id"},
        "amount": {"type": "number", "minimum": 1, "multipleOf": 0.01},
        "speed": {"enum": ["slow", "fast"]},
    },
    "required": ["id"],
    "additionalProperties": False,
    "$defs": {"Id": {"type": "string", "pattern": r"^\d{4}$"}},
}
BACKTRACKS = "^(a|aa)+$"
NEARLY = "a" * 200 + "!"


def said(problems):
    return [str(problem) for problem in problems]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({"id": "1042", "amount": 19.99}, []),
        ({}, ["id: is required"]),
        ({"id": 1042}, ["id: must be of type string, not 1042"]),
        ({"id": "1042\n"}, ['id: must match ^\\d{4}$, not "1042\\n"']),
        ({"id": "1042", "amount": 0}, ["amount: must be at least 1, not 0"]),
        ({"id": "1042", "amount": 10**400}, []),
        ({"id": "1042", "speed": "x"}, ['speed: must be one of ["slow", "fast"], not "x"']),
        ({"id": "1042", "rush": True}, ["rush: is not allowed"]),
    ],
)
def test_a_problem_names_the_field_and_what_it_should_be(args, expected):
    assert said(argument_problems(ORDER, args)) == expected


@pytest.mark.parametrize(
    ("schema", "path"),
    [
        ([], ()),
        ({"properties": {"a": {"type": "str"}}}, ("properties", "a", "type")),
        ({"properties": {"a": {"required": True}}}, ("properties", "a", "required")),
        ({"anyOf": [{"pattern": "(a"}]}, ("anyOf", 0, "pattern")),
        ({"items": {"$ref": "#/$defs/Missing"}}, ("items", "$ref")),
        ({"items": [{}]}, ("items",)),
        ({"minimum": float("nan")}, ("minimum",)),
    ],
)
def test_a_mistake_in_a_schema_is_placed(schema, path):
    assert [problem.path for problem in schema_problems(schema)] == [path]
    assert "the schema is invalid" in str(argument_problems(schema, {})[0])


def test_a_property_may_be_named_like_a_keyword():
    assert schema_problems({"properties": {"type": {}, "$ref": {}, "required": {}}}) == []


def test_a_declared_older_draft_keeps_its_meaning():
    schema = {
        "$schema": "http://json-schema.org/draft-04/schema#",
        "items": [{"minimum": 0, "exclusiveMinimum": True}],
        "additionalItems": False,
    }
    assert [bool(argument_problems(schema, v)) for v in ([1], [0], [1, 1])] == [False, True, True]


KEYWORDS = st.sampled_from(
    sorted(
        {*Draft202012Validator.VALIDATORS, "then", "minContains", "title"} - {"$ref", "$dynamicRef"}
    )
)
VALUES = st.recursive(
    st.sampled_from([None, True, False, -1, 0, 2, 2.0, 0.5, "a", "string", "integer", "object"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYWORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=300)
@given(st.dictionaries(KEYWORDS, VALUES, max_size=2), VALUES)
def test_it_agrees_with_the_meta_schema_and_the_plain_validator(schema, value):
    is_valid = Draft202012Validator(Draft202012Validator.META_SCHEMA).is_valid(schema)
    assert (schema_problems(schema) == []) == is_valid
    if is_valid and "unevaluated" not in str(schema):
        passes = Draft202012Validator(schema).is_valid(value)
        assert (argument_problems(schema, value) == []) == passes


def test_a_remote_reference_is_refused_and_never_fetched():
    fetched = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            fetched.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{host.server_port}/schema"
        assert "never fetched" in str(schema_problems({"$ref": url})[0])
        assert argument_problems({"$ref": "#/default", "default": {"$ref": url}}, 1)
        assert argument_problems({"$id": url, "$schema": url, "$dynamicRef": url}, 1) == []
        host.shutdown()
    assert fetched == []


def doubling(levels):
    defs = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2} for n in range(levels)}
    return {"$ref": "#/$defs/d0", "$defs": {**defs, f"d{levels}": {}}}


DRAFT_7 = "http://json-schema.org/draft-07/schema#"


@pytest.mark.parametrize(
    ("schema", "args"),
    [
        ({"pattern": BACKTRACKS}, NEARLY),
        ({"patternProperties": {BACKTRACKS: {}}, "additionalProperties": False}, {NEARLY: 1}),
        ({"items": {"$schema": DRAFT_7, "pattern": BACKTRACKS}}, [NEARLY]),
        ({"pattern": "((a{1000}){1000}){1000}"}, "a"),
        ({"pattern": "(" * 25 + "a" + ")+" * 25}, "a"),
        ({"pattern": "(?x)(a{1000}) {1000}"}, "a"),
        ({"$ref": "#"}, 1),
        (doubling(60), 1),
        ({"anyOf": [False] * 50_000}, ["x" * 100_000]),
    ],
)
def test_a_schema_that_would_run_away_is_stopped_and_the_arguments_do_not_pass(schema, args):
    assert schema_problems(schema) == []
    assert len(argument_problems(schema, args)) == 1


def test_long_lists_are_checked_and_reported_briefly():
    items = [{"n": n} for n in range(5000)]
    assert argument_problems({"uniqueItems": True}, items) == []
    assert len(argument_problems({"items": {"type": "string"}}, items)) == 20


@pytest.mark.parametrize(
    "pattern",
    [r"^[A-Z]{2}-\d+$", r"^(GB|IE)\d{2}$", r"^\p{Lu}\w*$", r"^[^@]+@[a-z]+\.com$", r"a{,2}[[\]]"],
)
def test_an_example_matches_its_pattern(pattern):
    assert patterns.matches(pattern, example(pattern, stretch=3))


@pytest.mark.parametrize(
    ("pattern", "fits", "does_not"),
    [
        ("^(?i:gb)[0-9]$", "Gb1", "ie1"),
        (r"^(?<area>\d{2})-\p{L}+$", "12-é", "١٢-a"),
        ("^(?=.*[0-9])[a-z0-9&&]{3}$", "a&1", "abc"),
        ("^a[^]b$", "a\nb", "ab"),
    ],
)
def test_a_pattern_means_what_it_does_in_javascript(pattern, fits, does_not):
    passes = [not argument_problems({"pattern": pattern}, text) for text in (fits, does_not)]
    assert passes == [True, False]


def test_draft_7_dependencies_are_enforced():
    needs = {"card": ["expiry"], "gift": {"required": ["note"]}}
    schema = {"$schema": DRAFT_7, "dependencies": needs}
    sent = ({"card": 1}, {"card": 1, "expiry": 2}, {"gift": 1}, {"gift": 1, "note": 2})
    assert [bool(argument_problems(schema, args)) for args in sent] == [True, False, True, False]


def test_importing_the_package_imports_neither_slow_library():
    script = (
        "import sys, courseapp.engine.schemas; "
        "assert not {'jsonschema', 'regex'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_schema_edited_in_place_is_checked_afresh():
    schema = {"type": "string"}
    assert schema_problems(schema) == []
    schema["type"] = "text"
    assert len(schema_problems(schema)) == 1
