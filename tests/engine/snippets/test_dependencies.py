import pytest

from courseapp.engine.snippets.dependencies import snippets_to_run
from courseapp.engine.snippets.imports import unavailable


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["x = 1", "y = 2", "print(x)"], [0, 2]),
        (["import json", "def f(): return json.dumps(1)", "f()"], [0, 1, 2]),
        (["x = 1", "x = 2", "print(x)"], [1, 2]),
        (["x = 1", "x = x + 1", "x += 1", "print(x)"], [0, 1, 2, 3]),
        (["xs = []", "xs.append(1)", "print(xs)", "print(xs)"], [0, 1, 3]),
        (["d = {}", "d['a'] = 1", "print(d)"], [0, 1, 2]),
        (["import json", "import json\njson.dumps(1)"], [1]),
        (["call = 1", "for call in []: print(call)"], [1]),
        (["m = 1", "print([m for m in []])\ndef f(m): return m"], [1]),
        (["m = 1", "[m for m in []]\nprint(m)"], [0, 1]),
        (["g = 1", "def f(): return g()\ndef g(): pass"], [1]),
        (["n = 0", "def f():\n    global n\n    n += 1"], [0, 1]),
        (["class A: pass", "def d(c): return c", "@d\nclass B(A): pass"], [0, 1, 2]),
        (["x = (", "print(x)"], [0, 1]),
        (["x = (", "print(1)"], [1]),
        (["x = 1", "print(x"], [1]),
    ],
)
def test_a_snippet_runs_after_only_those_that_it_builds_on(sources, expected):
    assert snippets_to_run(sources) == expected


@pytest.mark.parametrize(
    ("source", "module"),
    [
        ("import json, asyncio\nfrom http.client import HTTPException", None),
        ("from pydantic import BaseModel\nfrom courseapp import tool_calling", None),
        ("def f():\n    from langgraph.graph import START", "langgraph"),
        ("from courseapp.testing import mock_llm", "courseapp.testing"),
        ("from http import server", "http.server"),
        ("import pydantic_ai", "pydantic_ai"),
    ],
)
def test_an_import_that_the_browser_lacks_is_named(source, module):
    assert unavailable(source) == module
