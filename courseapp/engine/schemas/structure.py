"""Finding the way around a schema, whether or not it is a valid one."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from courseapp.engine.schemas.json_paths import JSONObject, Path, format_path

# Keywords that hold one schema, a list of them, and a map of them.
HOLDS_ONE = frozenset(
    {"additionalItems", "additionalProperties", "contains", "else", "if", "items", "not"}
    | {"propertyNames", "then", "unevaluatedItems", "unevaluatedProperties"}
)
HOLDS_LIST = frozenset({"allOf", "anyOf", "oneOf", "prefixItems"})
HOLDS_MAP = frozenset(
    {"$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties"}
)
MAX_PROBLEMS = 20


@dataclass(frozen=True, slots=True)
class Problem:
    # Within the schema or the arguments, whichever was checked.
    path: Path
    message: str
    keyword: str | None = None
    # A reference or a pattern that cannot be followed here, though another validator might.
    is_doubtful: bool = False

    def __str__(self) -> str:
        return f"{format_path(self.path)}: {self.message}" if self.path else self.message


def subschemas(schema: object) -> Iterator[tuple[Path, JSONObject]]:
    """Yield the schema and every one inside it, in document order, without following `$ref`."""
    stack: list[tuple[Path, object]] = [((), schema)]
    while stack:
        path, node = stack.pop()
        if not isinstance(node, dict):
            continue
        yield path, node
        for key, value in reversed(node.items()):
            if key in HOLDS_MAP and isinstance(value, dict):
                stack += [((*path, key, name), value[name]) for name in reversed(value)]
            elif (key in HOLDS_LIST or key == "items") and isinstance(value, list):
                stack += [((*path, key, i), value[i]) for i in reversed(range(len(value)))]
            elif key in HOLDS_ONE:
                stack.append(((*path, key), value))


def map_children(schema: JSONObject, change: Callable[[Any], Any]) -> JSONObject:
    """Return a copy with `change` applied to each schema directly inside this one."""
    copy = dict(schema)
    for key, value in schema.items():
        if key in HOLDS_MAP and isinstance(value, dict):
            copy[key] = {name: change(child) for name, child in value.items()}
        elif (key in HOLDS_LIST or key == "items") and isinstance(value, list):
            copy[key] = [change(child) for child in value]
        elif key in HOLDS_ONE:
            copy[key] = change(value)
    return copy


def resolve(root: object, ref: object) -> JSONObject | bool | None:
    """Return what a JSON pointer such as `#/$defs/Item` names; None for any other reference."""
    if not isinstance(ref, str) or not (ref == "#" or ref.startswith("#/")):
        return None
    node = root
    for step in unquote(ref).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(node, dict) and key in node:
            node = node[key]
        elif isinstance(node, list) and _is_count(key) and int(key) < len(node):
            node = node[int(key)]
        else:
            return None
    return node if isinstance(node, dict | bool) else None


def brief(value: object, most: int = 60) -> str:
    """Return a value as JSON, short enough to quote in a message."""
    text = json.dumps(value, ensure_ascii=False, default=repr)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def _is_count(text: object) -> bool:
    return isinstance(text, str) and text.isascii() and text.isdigit() and len(text) < 19
