"""A declared tool as the mock sees it: the words that describe it and the fields to fill."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.schema_folding import fold
from courseapp.engine.schemas import schema_problems, subschemas
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import JSONObject, Tool

MOST_FIELDS = 60
DEEPEST_FIELD = 4
# In a field's path, each item of an array.
EACH = "[]"

# What a string holds, by its format or else by the words of its name.
_FORMATS = {"date-time": "datetime", "uri": "url", "uuid": "id"}
_FORMATS |= {name: name for name in ("date", "time", "email", "url")}
_KINDS = {
    word: kind
    for kind, names in {
        "email": "email emails cc bcc",
        "url": "url uri link website",
        "datetime": "datetime timestamp when",
        "date": "date day birthday deadline due checkin checkout",
        "time": "time",
        "sum": "expression expr formula equation",
        "path": "path file filename filepath directory folder repo repository",
        "id": "id ids identifier sku skus number no ref reference isbn phone postcode zip tracking",
        "query": "query q question search keywords keyword topic term terms prompt sql",
        "title": "title subject summary task",
        "text": "text message body content note notes comment description reason",
    }.items()
    for word in names.split()
}
_EXAMPLE = re.compile(r"(?:e\.g\.,?|such as|for example,?|like|example:) ['\"`]?([\w#-]+)", re.I)
# Keywords whose effect the mock cannot foresee, so that it has to try values against them.
_TRICKY = frozenset(
    {"allOf", "contains", "dependentRequired", "dependentSchemas", "if", "maxProperties", "not"}
    | {"oneOf", "patternProperties", "propertyNames", "uniqueItems", "unevaluatedProperties"}
)
_READING = words.FETCHING | words.vocabulary("details history info numbers policy search status")


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    path: tuple[str, ...]
    schema: JSONObject
    kind: str
    required: bool
    # The words of its name; the stems of those that say what it is about; its description's.
    name: tuple[str, ...]
    about: frozenset[str]
    described: frozenset[str]
    # A value that the schema gives as an illustration.
    example: str | None


@dataclass(frozen=True, slots=True, eq=False)
class ToolSketch:
    name: str
    schema: Any
    fields: tuple[Field, ...]
    # Its verb, if using it changes something.
    action: str | None
    named: frozenset[str]
    described: frozenset[str]
    # Every stem that, in a prompt, refers to the tool and so is not a value for it.
    known: frozenset[str]
    tricky: bool
    # Its arguments are just its fields, side by side, and each required one is marked so.
    flat: bool


def sketch_of(tool: Tool, dialect: Dialect) -> ToolSketch:
    time_left()
    return _sketch(tool.name, (tool.description or "")[:2000], dialect.json_schema(tool))


def kind_of(name: list[str], schema: JSONObject) -> str:
    if schema.get("enum") or "const" in schema:
        return "enum"
    if schema["type"] != "string":
        is_id = schema["type"] == "integer" and bool(name) and name[-1] == "id"
        return "id" if is_id else str(schema["type"])
    if kind := _FORMATS.get(schema.get("format", "")):
        return kind
    if kind := next((_KINDS[word] for word in reversed(name) if word in _KINDS), None):
        return "name" if name[-1] in ("zone", "name") and kind != "path" else kind
    description = schema.get("description", "")[:300].lower()
    for hint, kind in (
        ("yyyy-mm-dd", "date"),
        ("email address", "email"),
        ("iso 8601", "datetime"),
    ):
        if hint in description:
            return kind
    return "name"


@Remembered
def _sketch(name: str, description: str, schema: Any) -> ToolSketch:
    if schema_problems(schema):
        schema = {"type": "object"}
    fields = tuple(islice(_fields(schema, schema, (), required=True), MOST_FIELDS))
    name_words = words.split(name[:200])
    named = words.stems(name_words)
    described = words.stems(words.split(_EXAMPLE.sub("", description)))
    about = frozenset().union(*(field.about for field in fields))
    field_words = [word for field in fields for word in field.name]
    tricky = any(_is_tricky(node) for _, node in subschemas(schema))
    return ToolSketch(
        name=name,
        schema=schema,
        fields=fields,
        action=_action(name_words),
        named=named,
        described=described | about,
        known=named | about | words.kin(name_words + field_words) | words.stems(field_words),
        tricky=tricky,
        flat=not tricky and _is_flat(schema, fields),
    )


def _is_tricky(node: JSONObject) -> bool:
    combined = ("anyOf" in node or "$ref" in node) and ("type" in node or "properties" in node)
    return combined or bool(_TRICKY & node.keys())


def _is_flat(schema: Any, fields: tuple[Field, ...]) -> bool:
    root = fold(schema, schema)
    required = {field.path[0] for field in fields if field.required}
    is_plain = all(len(field.path) == 1 and field.kind != "datetime" for field in fields)
    return is_plain and required == set(root.get("required", ())) and "minProperties" not in root


def _action(name: list[str]) -> str | None:
    if _READING.intersection(name) or name == ["add"]:
        return None
    # The verb comes first, or last as in `issues.create`, where the first word is only a noun.
    verbs = [word for word in name if word in words.DESTRUCTIVE]
    verbs += [word for word in name[1:] if word in ("add", "create", "send", "set", "write")]
    verbs += [word for word in name[:1] if word in words.CREATIVE]
    return verbs[0] if verbs else None


def _fields(schema: Any, root: Any, path: tuple[str, ...], *, required: bool) -> Iterator[Field]:
    if schema is False or len(path) > DEEPEST_FIELD:
        return
    node = fold(schema, root)
    # Strict mode spells "optional" as "required, but may be null".
    required = required and not node.get("nullable")
    if node["type"] == "object" and "enum" not in node and "const" not in node:
        needed = node.get("required", ())
        for key, child in islice(node.get("properties", {}).items(), MOST_FIELDS):
            yield from _fields(child, root, (*path, key), required=required and key in needed)
    elif node["type"] == "array" and path:
        if "prefixItems" not in node and isinstance(items := node.get("items", {}), dict):
            yield from _fields(items, root, (*path, EACH), required=required)
    elif path:
        yield _field(node, path, required)


def _field(node: JSONObject, path: tuple[str, ...], required: bool) -> Field:
    keys = [key[:100] for key in path if key != EACH] or [""]
    name = words.split(keys[-1])
    about = [word for word in name if word not in words.LABELS]
    description = node.get("description", "")[:500]
    return Field(
        path=path,
        schema=node,
        kind=kind_of(name, node),
        required=required,
        name=(*words.split(" ".join(keys[:-1])), *name),
        about=words.stems(about or words.split(" ".join(keys[:-1]))),
        described=words.stems(words.split(_EXAMPLE.sub("", description))),
        example=example_in(node),
    )


def example_in(node: JSONObject) -> str | None:
    for example in node.get("examples", ())[:1]:
        if isinstance(example, str):
            return example[:200]
    match = _EXAMPLE.search(node.get("description", "")[:500])
    return match[1] if match else None
