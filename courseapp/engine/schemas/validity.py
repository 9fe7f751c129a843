"""Is this a JSON Schema at all?

Every request's tools come through here, so each keyword is checked by a table in one pass.
That is far quicker than the meta-schema, and the tests hold the two in agreement.
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from courseapp.engine.schemas import patterns
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.schemas.structure import (
    COUNTS,
    HOLDS_LIST,
    HOLDS_MAP,
    HOLDS_ONE,
    MOST_PROBLEMS,
    Problem,
    brief,
    resolve,
    subschemas,
)
from courseapp.engine.wire.transcript import JSONObject, Path

TYPES = ("string", "number", "integer", "boolean", "object", "array", "null")
Shape = tuple[Callable[[Any], bool], str]


def schema_problems(schema: object) -> list[Problem]:
    """Why this is not a usable JSON Schema; empty if it is one. Paths end at the keyword."""
    if not _is_schema(schema):
        return [Problem((), f"a schema must be an object, not {brief(schema)}")]
    return list(_first_problems(schema))


@Remembered
def _first_problems(schema: object) -> tuple[Problem, ...]:
    return tuple(islice(_problems(schema), MOST_PROBLEMS))


def _problems(root: object) -> Iterator[Problem]:
    draft = root.get("$schema") if isinstance(root, dict) else None
    shapes = _OLD_SHAPES if isinstance(draft, str) and "/draft-0" in draft[:60] else _SHAPES
    # A pointer can lead anywhere, such as into a `default`, so each target is checked too.
    targets: list[tuple[Path, object]] = [((), root)]
    seen: set[int] = set()
    for start, target in targets:
        for path, node in subschemas(target) if id(target) not in seen else ():
            if id(node) not in seen:
                seen.add(id(node))
                yield from _keyword_problems(node, (*start, *path), shapes, root)
                if "$ref" in node:
                    targets.append((start or (*path, "$ref"), resolve(root, node["$ref"])))


def _keyword_problems(
    node: JSONObject, path: Path, shapes: dict[str, Shape], root: object
) -> Iterator[Problem]:
    for keyword, value in node.items():
        if (shape := shapes.get(keyword)) is None:
            continue
        if not shape[0](value):
            yield Problem((*path, keyword), f"must be {shape[1]}, not {brief(value)}", keyword)
        elif keyword in _READ_FURTHER and (fault := _fault(node, keyword, root)):
            yield Problem((*path, keyword), fault, keyword, is_doubtful=True)


def _fault(node: JSONObject, keyword: str, root: object) -> str | None:
    value = node[keyword]
    if keyword == "$ref":
        if not value.startswith("#"):
            return f"{brief(value)} is outside this schema, and references are never fetched"
        if resolve(root, value) is None:
            return f"{brief(value)} does not point to a schema; write it as #/$defs/Name"
        return None
    for pattern in [value] if keyword == "pattern" else value:
        if fault := patterns.syntax_fault(pattern):
            return f"{brief(pattern)} is not a regular expression: {fault}"
    return None


def _is_schema(value: object) -> bool:
    return isinstance(value, dict | bool)


def _is_schemas(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_schema, value))


def _is_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _is_names(value: object) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(name, str) for name in value)
        and len(set(value)) == len(value)
    )


def _is_type(value: Any) -> bool:
    return value in TYPES or (_is_names(value) and bool(value) and set(value) <= set(TYPES))


def _map_of(test: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(test, value.values()))


_READ_FURTHER = frozenset({"$ref", "pattern", "patternProperties"})
_EXCLUSIVE = ("exclusiveMinimum", "exclusiveMaximum")
_TEXTS = ("$comment", "$id", "$ref", "$schema", "description", "format", "pattern", "title")
_FLAGS = ("deprecated", "readOnly", "uniqueItems", "writeOnly")
_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(HOLDS_ONE, (_is_schema, "a schema")),
    **dict.fromkeys(HOLDS_LIST, (_is_schemas, "a list of at least one schema")),
    **dict.fromkeys(HOLDS_MAP, (_map_of(_is_schema), "an object whose values are schemas")),
    **dict.fromkeys(
        COUNTS, (lambda n: _is_number(n) and n >= 0 and n == int(n), "a whole number, 0 or more")
    ),
    **dict.fromkeys(("minimum", "maximum", *_EXCLUSIVE), (_is_number, "a number")),
    **dict.fromkeys(_TEXTS, (lambda value: isinstance(value, str), "a string")),
    **dict.fromkeys(_FLAGS, (lambda value: isinstance(value, bool), "true or false")),
    **dict.fromkeys(("enum", "examples"), (lambda value: isinstance(value, list), "a list")),
    "type": (_is_type, f"one of {', '.join(TYPES)} (or a list of them)"),
    "required": (_is_names, "a list of property names without repeats"),
    "dependentRequired": (_map_of(_is_names), "an object whose values are lists of names"),
    "multipleOf": (lambda n: _is_number(n) and n > 0, "a number above 0"),
}
# Drafts 4 to 7, which generators such as zod still declare.
_OLD_SHAPES: dict[str, Shape] = {
    **_SHAPES,
    **dict.fromkeys(_EXCLUSIVE, (lambda n: _is_number(n) or isinstance(n, bool), "a number")),
    "items": (lambda value: _is_schema(value) or _is_schemas(value), "a schema"),
}
