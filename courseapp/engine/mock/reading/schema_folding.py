"""A schema read one node at a time, with references and combinations folded away."""

from typing import Any

from courseapp.engine.schemas import resolve
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire.transcript import JSONObject

_COMBINERS = frozenset({"$ref", "allOf", "anyOf", "oneOf"})
_MAX_FOLDS = 50
_IMPLIED_TYPES = {
    "properties": "object",
    "required": "object",
    "items": "array",
    "prefixItems": "array",
    "minimum": "number",
    "maximum": "number",
}
_TIGHTER = {"min": max, "max": min, "exclusiveMin": max, "exclusiveMax": min}


def fold(schema: Any, root: Any, variant: int = 0) -> JSONObject:
    """Return one plain schema with one `type`. `variant` picks among the alternatives.

    The result has `nullable: True` if null would also do.
    """
    node: JSONObject = {}
    pending = [schema]
    for _ in range(_MAX_FOLDS):
        if not pending:
            break
        part = pending.pop()
        if not isinstance(part, dict):
            continue
        if _COMBINERS & part.keys():
            time_left()
            pending += [resolve(root, part.get("$ref")), *part.get("allOf", ())]
            for key in ("anyOf", "oneOf"):
                options = part.get(key, ())
                real = [option for option in options if option not in ({"type": "null"}, False)]
                node["nullable"] = node.get("nullable") or {"type": "null"} in options
                pending += [real[variant % len(real)]] if real else options[:1]
        _merge(node, part)
    _settle_type(node, variant)
    return node


def _merge(node: JSONObject, part: JSONObject) -> None:
    for key, value in part.items():
        if key in _COMBINERS or key == "nullable":
            continue
        if key not in node:
            node[key] = value
        elif key == "properties":
            both = {
                name: {"allOf": [node[key][name], value[name]]} for name in value.keys() & node[key]
            }
            node[key] = {**node[key], **value, **both}
        elif key == "required":
            node[key] = list(dict.fromkeys([*node[key], *value]))
        elif key == "type" and value == "integer":
            node[key] = value
        elif isinstance(value, int | float) and isinstance(node[key], int | float):
            for prefix, tighter in _TIGHTER.items():
                if key.startswith(prefix):
                    node[key] = tighter(node[key], value)


def _settle_type(node: JSONObject, variant: int) -> None:
    kind = node.get("type")
    if isinstance(kind, list):
        real = [name for name in kind if name != "null"] or ["null"]
        node["nullable"] = "null" in kind and None in node.get("enum", [None])
        node["type"] = real[variant % len(real)]
    elif kind is None:
        implied = (name for key, name in _IMPLIED_TYPES.items() if key in node)
        node["type"] = next(implied, "string")
