import json

import pytest
from hypothesis import given

from courseapp.engine.wire import jsontext
from tests.engine.wire.generated import values


@given(values)
def test_what_is_written_is_read_back(value):
    assert jsontext.load(jsontext.dump(value)) == jsontext.load(jsontext.dump_bytes(value)) == value


@pytest.mark.parametrize(
    ("text", "problem", "line", "column"),
    [
        ("", "Expecting value", 1, 1),
        ('{"a": 1}\n{"a": 2}', "Extra data", 2, 1),
        ('{"a":\n  "cut', "Unterminated string", 2, 3),
        ('["NaN",\n NaN]', "NaN is not allowed", 2, 2),
        ("[-Infinity]", "-Infinity is not allowed", 1, 2),
        ("[1e999]", "out of range", 1, 2),
        pytest.param(f"[{'9' * 5000}]", "out of range", 1, 2, id="long-integer"),
        ('["\\ud83c\\udf0a", "\\ud83c"]', "surrogate", 1, 18),
        pytest.param('{"\ud800": 1}', "surrogate", 1, 2, id="bare-surrogate"),
        (b'["caf\xe9"]', "UTF-8", 1, 6),
        pytest.param("[" * 65 + "]" * 65, "64 levels", 1, 65, id="deep"),
        pytest.param('{"a":' * 500_000, "64 levels", 1, 321, id="bottomless"),
    ],
)
def test_a_refusal_says_what_and_where(text, problem, line, column):
    with pytest.raises(jsontext.JSONTextError, match=problem) as caught:
        jsontext.load(text)
    assert str(caught.value).endswith(f" at line {line}, column {column}")


@pytest.mark.parametrize(
    ("ending", "problem"),
    [
        ("NaN", "NaN is not allowed in JSON"),
        ("1e999", "Number out of range"),
        pytest.param("9" * 5000, "Number out of range", id="long-integer"),
        ('"\\ud83c"', "Half of a surrogate pair in the string"),
        pytest.param("[" * 64 + "]" * 64, "Nested more than 64 levels deep", id="deep"),
    ],
)
def test_a_huge_text_is_refused_without_a_search_for_the_place(ending, problem):
    with pytest.raises(jsontext.JSONTextError, match=f"^{problem}$"):
        jsontext.load(f"[{'0,' * 60_000}{ending}]")


@pytest.mark.parametrize(
    "text",
    [
        "[" * 64 + "]" * 63 + ",[]]",
        json.dumps(["[" * 100]),
        json.dumps([[]] * 100),
        json.dumps(["🌊", "\\ud800", "\0"]),
    ],
    ids=["64-levels", "brackets-in-a-string", "wide", "escapes"],
)
def test_what_only_looks_excessive_is_read(text):
    assert jsontext.load(text) == json.loads(text)


@pytest.mark.parametrize("text", ["7", '"{}"', "{", "{}{}", '{"a": NaN}', ""])
def test_only_a_whole_object_or_array_is_a_structure(text):
    assert jsontext.structure(text) is None
