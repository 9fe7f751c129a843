"""Checks on one tool's schema: valid at all, within the provider's subset, fit for strict mode."""

from collections.abc import Iterator, Mapping
from itertools import islice

from courseapp.engine.schemas import schema_problems, subschemas
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.schemas.structure import MOST_PROBLEMS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.rules.faults import Fault
from courseapp.engine.wire.transcript import JSONObject, Path, Tool

# The key of the fault, its place in the schema, and what its templates need.
Flaw = tuple[str, Path, Mapping[str, object]]

# Lower case without underscores, because Google's SDK sends both camel and snake case.
_OPENAPI_KEYWORDS = frozenset(
    {"anyof", "default", "defs", "description", "enum", "example", "format", "items", "maximum"}
    | {"maxitems", "maxlength", "maxproperties", "minimum", "minitems", "minlength", "nullable"}
    | {"minproperties", "pattern", "properties", "propertyordering", "ref", "required", "title"}
    | {"type"}
)
_UNIONS = ("oneOf", "anyOf", "allOf")
_NOT_STRICT = ("allOf", "not", "if", "then", "else")
_BOUNDS = ("maximum", "minimum", "multipleOf", "maxItems")


def schema_faults(tool: Tool, dialect: Dialect) -> list[Fault]:
    """A schema that is refused outright is not also judged for strict mode."""
    refused = _applicable(_refusals(tool, dialect), tool, dialect)
    if refused or not tool.strict:
        return refused
    return _applicable(_strict_flaws(tool), tool, dialect)


def has_type(node: JSONObject, name: str) -> bool:
    kind = node.get("type")
    kinds = kind if isinstance(kind, list) else [kind]
    return name in kinds or name.upper() in kinds


def _applicable(flaws: Iterator[Flaw], tool: Tool, dialect: Dialect) -> list[Fault]:
    to_schema = tool.schema_path[len(tool.path) :]
    faults = (
        Fault(
            key,
            tool,
            (*to_schema, *path),
            details={"name": tool.name, "schema": format_path(tool.schema_path), **details},
        )
        for key, path, details in flaws
    )
    return list(islice((fault for fault in faults if fault.severity(dialect)), MOST_PROBLEMS))


def _refusals(tool: Tool, dialect: Dialect) -> Iterator[Flaw]:
    if tool.schema is None:
        yield "invalid-schema/absent", (), {}
        return
    is_openapi = tool.schema_path[-1:] == (dialect.profile.openapi_key,)
    if is_openapi:
        yield from _openapi_flaws(tool.schema)
    schema, strict = dialect.json_schema(tool), bool(tool.strict)
    if not _is_flawless(schema, strict):
        yield from _json_schema_flaws(schema, strict, is_openapi)


@Remembered
def _is_flawless(schema: object, strict: bool) -> bool:
    return not any(_json_schema_flaws(schema, strict, is_openapi=False))


def _json_schema_flaws(schema: object, strict: bool, is_openapi: bool) -> Iterator[Flaw]:
    if problems := schema_problems(schema):
        yield from (("invalid-schema", p.path, {"problem": p}) for p in problems)
        return
    yield from _root_flaws(schema)
    for path, node in subschemas(schema):
        if "items" not in node and has_type(node, "array"):
            yield f"invalid-schema/{'openapi-' if is_openapi else ''}no-items", path, {}
        if strict and (bounds := _bounds(node)):
            details = {"keyword": ", ".join(bounds), "type": node.get("type")}
            yield "invalid-schema/strict-bounds", (*path, bounds[0]), details


def _bounds(node: JSONObject) -> list[str]:
    """The limits that Anthropic's strict mode cannot enforce. It does take "at least one item"."""
    return [key for key in _BOUNDS if key in node] + ["minItems"] * (node.get("minItems", 0) > 1)


def _root_flaws(schema: object) -> Iterator[Flaw]:
    if schema == {}:
        # Where a schema is optional, an empty one is taken for none.
        yield "invalid-schema/absent", (), {}
    elif not isinstance(schema, dict) or not has_type(schema, "object"):
        yield "invalid-schema/root", ("type",), {}
    elif union := next((key for key in _UNIONS if key in schema), None):
        yield "invalid-schema/root-union", (union,), {"keyword": union}


def _openapi_flaws(schema: object, root: Path = ()) -> Iterator[Flaw]:
    for below, node in subschemas(schema):
        path = (*root, *below)
        if isinstance(options := node.get("any_of"), list):
            for index, option in enumerate(options):
                yield from _openapi_flaws(option, (*path, "any_of", index))
        for keyword in (key for key, value in node.items() if value is not None):
            plain = keyword.replace("_", "").lower()
            if plain not in _OPENAPI_KEYWORDS:
                variant = "doubtful-keyword" if plain == "additionalproperties" else "keyword"
                yield f"invalid-schema/{variant}", (*path, keyword), {"keyword": keyword}
        if isinstance(node.get("type"), list):
            yield "invalid-schema/type-list", (*path, "type"), {}


def _strict_flaws(tool: Tool) -> Iterator[Flaw]:
    for path, node in subschemas(tool.schema):
        for keyword in _NOT_STRICT:
            if keyword in node:
                yield "strict-schema/keyword", (*path, keyword), {"keyword": keyword}
        if "properties" not in node and not has_type(node, "object"):
            continue
        context = tuple(map(str, path))
        if node.get("additionalProperties") is not False:
            yield "strict-schema", (*path, "additionalProperties"), {"context": context}
        required = set(node.get("required", ()))
        for key in node.get("properties", ()):
            if key not in required:
                details = {"context": context, "key": key}
                yield "strict-schema/optional", (*path, "properties", key), details
