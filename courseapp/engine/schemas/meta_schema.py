"""The official meta-schema, taken apart so that `jsonschema` can judge one keyword at a time.

Applied whole, it follows dynamic references through seven vocabularies at every level, which is
too slow for a check that each request's tools go through.
"""

from functools import cache, lru_cache
from typing import Any

from jsonschema import Draft4Validator, Draft202012Validator, validators
from jsonschema.exceptions import best_match

from courseapp.engine.schemas.json_paths import format_path
from courseapp.engine.schemas.validator import describe, unique_items

_BASE = "https://json-schema.org/draft/2020-12/"
# What drafts 4 to 7, which generators such as zod still declare, may also write their own way.
_CHANGED = ("items", "exclusiveMinimum", "exclusiveMaximum")
# Annotations, and the patterns for identifiers, which no provider is known to enforce.
_SKIPPED = ("default", "$comment", "deprecated", "format", "pattern")
_ANY_SCHEMA = {"type": ["object", "boolean"]}
_Validator = validators.extend(Draft202012Validator, {"uniqueItems": unique_items})  # type: ignore[no-untyped-call]


def keyword_fault(keyword: str, value: object, *, is_old_draft: bool) -> str | None:
    """Return what is wrong with a keyword's value, without looking into schemas inside it."""
    if keyword not in _validators():
        return None
    is_plain = isinstance(value, str) and len(value) < 20
    fault = _remembered_fault(keyword, value) if is_plain else _fault(keyword, value)
    if (
        fault
        and is_old_draft
        and keyword in _CHANGED
        and _old_validators()[keyword].is_valid(value)
    ):
        return None
    return fault


def _fault(keyword: str, value: object) -> str | None:
    if isinstance(value, float) and value - value != 0:
        return "must be a finite number"
    error = next(_validators()[keyword].iter_errors(value), None)
    if error is None:
        return None
    # Of the two forms of `type`, a name or a list of them, the one that was meant says more.
    error = (
        error.context[0] if error.context and not isinstance(value, list) else best_match([error])
    )
    where = format_path(tuple(error.absolute_path))
    return f"`{where}` {describe(error)}" if where else describe(error)


_remembered_fault = lru_cache(maxsize=256)(_fault)


@cache
def _validators() -> dict[str, Any]:
    root = Draft202012Validator.META_SCHEMA
    registry = validators.SPECIFICATIONS  # type: ignore[attr-defined]
    parts = [root, *(registry.contents(_BASE + part["$ref"]) for part in root["allOf"])]
    named = {name: schema for part in parts for name, schema in part.get("$defs", {}).items()}
    keywords = {name: schema for part in parts for name, schema in part["properties"].items()}
    keywords["additionalItems"] = _ANY_SCHEMA
    return {name: _Validator(_shallow(schema, named)) for name, schema in keywords.items()}


@cache
def _old_validators() -> dict[str, Any]:
    root = Draft4Validator.META_SCHEMA
    return {
        key: _Validator(_shallow(root["properties"][key], root["definitions"])) for key in _CHANGED
    }


def _shallow(node: Any, named: dict[str, Any]) -> Any:
    """Return a piece of the meta-schema with its references written out, bar those to itself."""
    if isinstance(node, list):
        return [_shallow(schema, named) for schema in node]
    if not isinstance(node, dict):
        return node
    if "$dynamicRef" in node or node.get("$ref") == "#":
        return _ANY_SCHEMA
    if "$ref" in node:
        return _shallow(named[node["$ref"].rpartition("/")[2]], named)
    return {key: _shallow(value, named) for key, value in node.items() if key not in _SKIPPED}
