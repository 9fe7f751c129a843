"""Google's variant of OpenAPI 3.0 schemas: what it lacks, and how it reads as JSON Schema."""

import re
from collections.abc import Iterator
from typing import Any

from courseapp.engine.schemas import subschemas
from courseapp.engine.wire.profile import Flaw
from courseapp.engine.wire.transcript import JSONObject, Path

_ONE_SCHEMA = ("items", "additionalProperties")
_NAMED_SCHEMAS = ("properties", "$defs", "defs")
_COUNTS = re.compile("(min|max)(Items|Length|Properties)")
# Lower case without underscores, because Google's SDK sends both camel and snake case.
_KEYWORDS = frozenset(
    {"anyof", "default", "defs", "description", "enum", "example", "format", "items", "maximum"}
    | {"maxitems", "maxlength", "maxproperties", "minimum", "minitems", "minlength", "nullable"}
    | {"minproperties", "pattern", "properties", "propertyordering", "ref", "required", "title"}
    | {"type"}
)


def subset_flaws(schema: object, root: Path = ()) -> Iterator[Flaw]:
    """Yield each use of JSON Schema that the variant does not have."""
    for below, node in subschemas(schema):
        path = (*root, *below)
        if isinstance(options := node.get("any_of"), list):
            for index, option in enumerate(options):
                yield from subset_flaws(option, (*path, "any_of", index))
        for keyword in (key for key, value in node.items() if value is not None):
            plain = keyword.replace("_", "").lower()
            if plain not in _KEYWORDS:
                variant = "doubtful-keyword" if plain == "additionalproperties" else "keyword"
                yield f"invalid-schema/{variant}", (*path, keyword), {"keyword": keyword}
        yield from _value_flaws(node, path)


def _value_flaws(node: JSONObject, path: Path) -> Iterator[Flaw]:
    kind, choices = node.get("type"), node.get("enum")
    properties, required = node.get("properties") or {}, node.get("required")
    if isinstance(kind, list):
        yield "invalid-schema/type-list", (*path, "type"), {}
    if isinstance(choices, list) and any(type(choice) in (int, float, bool) for choice in choices):
        yield "invalid-schema/enum-values", (*path, "enum"), {}
    if properties and isinstance(kind, str) and kind.lower() != "object":
        yield "invalid-schema/properties-misplaced", (*path, "properties"), {}
    if isinstance(required, list) and isinstance(properties, dict):
        for index, name in enumerate(required):
            if isinstance(name, str) and name not in properties:
                yield "invalid-schema/required-undefined", (*path, "required", index), {"key": name}


def to_json_schema(schema: Any) -> Any:
    """Convert a schema: lower-case types, camelCase keywords, `nullable` as a second type."""
    if not isinstance(schema, dict):
        return schema
    plain = {}
    for spelled, value in schema.items():
        # To protocol buffers null means absent, and Google's older SDKs dump `type` as `type_`.
        if value is not None:
            keyword = re.sub("_([a-z]|$)", lambda letter: letter[1].upper(), spelled)
            plain[keyword] = _keyword_value(keyword, value)
    plain.pop("propertyOrdering", None)
    if plain.pop("nullable", None) is True and isinstance(plain.get("type"), str):
        plain["type"] = [plain["type"], "null"]
    return plain


def _keyword_value(keyword: str, value: Any) -> Any:
    if keyword == "type" and isinstance(value, str):
        return value.lower()
    if keyword in _ONE_SCHEMA:
        return to_json_schema(value)
    if keyword in _NAMED_SCHEMAS and isinstance(value, dict):
        return {name: to_json_schema(schema) for name, schema in value.items()}
    if keyword == "anyOf" and isinstance(value, list):
        return [to_json_schema(schema) for schema in value]
    # Protocol buffers write 64-bit integers as strings.
    if _COUNTS.fullmatch(keyword) and isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value):
        return int(value)
    return value
