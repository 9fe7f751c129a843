"""Checks on one tool's schema: valid at all, within the provider's limits, fit for strict mode."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from courseapp.engine.schemas import schema_problems, subschemas
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.schemas.structure import MAX_PROBLEMS
from courseapp.engine.wire.codec.openapi import subset_flaws
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, format_path
from courseapp.engine.wire.profile import Flaw
from courseapp.engine.wire.rules.wording import severity_of
from courseapp.engine.wire.transcript import JSONObject, Tool

Limits = Callable[[Any, bool], Iterable[Flaw]]

_UNIONS = ("oneOf", "anyOf", "allOf")
_NOT_STRICT = ("allOf", "not", "if", "then", "else")
_MAX_FLAWS = 200


def schema_faults(tool: Tool, dialect: Dialect) -> list[Fault]:
    """Return a schema's faults. One that is refused outright is not also judged for strict mode."""
    if tool.schema is None:
        return _applicable([("invalid-schema/absent", (), {})], tool, dialect)
    is_openapi = tool.schema_path[-1:] == (dialect.profile.openapi_key,)
    schema, limits = dialect.json_schema(tool), dialect.profile.schema_limits
    refusals, strict_flaws = _flaws(schema, bool(tool.strict), is_openapi, limits)
    if is_openapi:
        refusals = [*islice(subset_flaws(tool.schema), _MAX_FLAWS), *refusals]
    faults = _applicable(refusals, tool, dialect)
    if any(severity_of(fault, dialect) == "error" for fault in faults):
        return faults
    return faults + _applicable(strict_flaws, tool, dialect)


def has_type(node: JSONObject, name: str) -> bool:
    kind = node.get("type")
    kinds = kind if isinstance(kind, list) else [kind]
    return name in kinds or name.upper() in kinds


def _applicable(flaws: list[Flaw], tool: Tool, dialect: Dialect) -> list[Fault]:
    if not flaws:
        return []
    to_schema = tool.schema_path[len(tool.path) :]
    about = {"name": tool.name, "schema": format_path(tool.schema_path)}
    faults = (
        Fault(key, tool, (*to_schema, *path), details={**about, **details})
        for key, path, details in flaws
    )
    return list(islice((fault for fault in faults if severity_of(fault, dialect)), MAX_PROBLEMS))


@Remembered
def _flaws(
    schema: object, strict: bool, is_openapi: bool, limits: Limits | None
) -> tuple[list[Flaw], list[Flaw]]:
    """Return what is wrong with the schema in any mode, and what only strict mode minds."""
    problems = schema_problems(schema)
    if invalid := [p for p in problems if not p.is_doubtful]:
        return [("invalid-schema", p.path, {"problem": p}) for p in invalid], []
    flaws = list(_root_flaws(schema))
    flaws += (("invalid-schema/doubtful", p.path, {"problem": p}) for p in problems)
    for path, node in subschemas(schema):
        if "items" not in node and has_type(node, "array"):
            flaws.append((f"invalid-schema/{'openapi-' if is_openapi else ''}no-items", path, {}))
    flaws += limits(schema, strict) if limits else ()
    return flaws, list(_strict_flaws(schema)) if strict else []


def _root_flaws(schema: object) -> Iterator[Flaw]:
    if schema == {}:
        # Where a schema is optional, an empty one is taken for none.
        yield "invalid-schema/absent", (), {}
    elif not isinstance(schema, dict):
        yield "invalid-schema/root-boolean", (), {}
    elif not has_type(schema, "object"):
        yield f"invalid-schema/{'root' if 'type' in schema else 'root-untyped'}", ("type",), {}
    elif union := next((key for key in _UNIONS if key in schema), None):
        yield "invalid-schema/root-union", (union,), {"keyword": union}


def _strict_flaws(schema: object) -> Iterator[Flaw]:
    for path, node in subschemas(schema):
        context = tuple(map(str, path))
        if "oneOf" in node:
            yield "strict-schema/one-of", (*path, "oneOf"), {"context": context}
        for keyword in _NOT_STRICT:
            if keyword in node:
                yield "strict-schema/keyword", (*path, keyword), {"keyword": keyword}
        if "properties" not in node and not has_type(node, "object"):
            continue
        if node.get("additionalProperties") is not False:
            yield "strict-schema", (*path, "additionalProperties"), {"context": context}
        required = set(node.get("required", ()))
        for key in node.get("properties", ()):
            if key not in required:
                details = {"context": context, "key": key}
                yield "strict-schema/optional", (*path, "properties", key), details
