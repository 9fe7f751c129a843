"""`jsonschema`, with a time limit and with each keyword that could escape one replaced."""

import json
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from courseapp.engine.schemas import patterns
from courseapp.engine.schemas.budget import TooCostlyError, cpu_limit, time_left
from courseapp.engine.schemas.json_paths import JSONObject
from courseapp.engine.schemas.structure import MAX_PROBLEMS, Problem, brief, map_children, resolve

CPU_SECONDS = 0.25
Errors = Iterator[ValidationError]
Keyword = Callable[[Any, Any, Any, JSONObject], Errors]

_IN_PLACE = frozenset({"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas"})
# `$schema` would switch to an unguarded validator, and the rest bring in URL resolution.
_DROPPED = ("$schema", "$id", "$dynamicRef", "$defs", "definitions", "unevaluatedItems")
_WORDING = {
    "type": "must be of type {}",
    "enum": "must be one of {}",
    "const": "must be {}",
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be above {}",
    "exclusiveMaximum": "must be below {}",
    "multipleOf": "must be a multiple of {}",
    "pattern": "must match {}",
    "minLength": "must have a length of at least {}",
    "maxLength": "must have a length of at most {}",
    "minItems": "must have a length of at least {}",
    "maxItems": "must have a length of at most {}",
    "anyOf": "must fit one of the allowed forms",
    "oneOf": "must fit exactly one of the allowed forms",
}


@dataclass(slots=True)
class _Run:
    root: object
    targets: dict[str, JSONObject] = field(default_factory=dict)


_run: ContextVar[_Run] = ContextVar("run")


def validate(schema: object, args: object) -> list[Problem]:
    token = _run.set(_Run(schema))
    try:
        with cpu_limit(CPU_SECONDS):
            errors = _Guarded(_tame(schema)).iter_errors(args)
            return [_problem(error) for error in islice(errors, MAX_PROBLEMS)]
    except TooCostlyError:
        return [Problem((), "the schema is too costly to apply to these arguments")]
    finally:
        _run.reset(token)


def _problem(error: ValidationError) -> Problem:
    return Problem(tuple(error.absolute_path), describe(error), str(error.validator))


def describe(error: ValidationError) -> str:
    """Return what the value should have been, in a few words."""
    keyword = str(error.validator)
    message = error.message if len(error.message) < 200 else f"…{error.message[-200:]}"
    if wording := _WORDING.get(keyword):
        wanted = error.validator_value
        shown = brief(wanted, 200) if "{}" in wording else ""
        if keyword in ("type", "pattern"):
            shown = " or ".join(wanted) if isinstance(wanted, list) else str(wanted)[:200]
        message = f"{wording.format(shown)}, not {brief(error.instance)}"
    return message


def _tame(schema: Any) -> JSONObject:
    """Return the schema in draft 2020-12, without what `_Guarded` cannot keep within its limit."""
    time_left()
    if isinstance(schema, bool):
        return {} if schema else {"never": True}
    node = {key: value for key, value in schema.items() if key not in _DROPPED}
    if isinstance(node.get("items"), list):
        node["prefixItems"], node["items"] = node["items"], node.get("additionalItems", True)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(node.get(flag), bool) and node.pop(flag) and bound in node:
            node[flag] = node.pop(bound)
    # Draft 7 has one keyword for what later drafts split in two.
    for name, needs in node.pop("dependencies", {}).items():
        keyword = "dependentRequired" if isinstance(needs, list) else "dependentSchemas"
        node[keyword] = node.get(keyword, {}) | {name: needs}
    unevaluated = node.pop("unevaluatedProperties", None)
    if unevaluated is not None and not _IN_PLACE & node.keys():
        node.setdefault("additionalProperties", unevaluated)
    return map_children(node, _tame)


def _never(validator: Any, _: Any, instance: Any, schema: JSONObject) -> Errors:
    yield ValidationError("is not allowed")


def _ref(validator: Any, ref: str, instance: Any, schema: JSONObject) -> Errors:
    run = _run.get()
    if ref not in run.targets:
        run.targets[ref] = _tame(resolve(run.root, ref))
    yield from validator.descend(instance, run.targets[ref])


def _pattern(validator: Any, pattern: str, instance: Any, schema: JSONObject) -> Errors:
    if isinstance(instance, str) and not patterns.matches(pattern, instance):
        yield ValidationError("")


def _pattern_properties(validator: Any, named: Any, instance: Any, schema: JSONObject) -> Errors:
    for key in instance if isinstance(instance, dict) else ():
        for pattern, child in named.items():
            if patterns.matches(pattern, key):
                yield from validator.descend(instance[key], child, path=key)


def _additional_properties(validator: Any, child: Any, instance: Any, schema: JSONObject) -> Errors:
    for key in instance if isinstance(instance, dict) else ():
        if key not in schema.get("properties", ()) and not any(
            patterns.matches(pattern, key) for pattern in schema.get("patternProperties", ())
        ):
            yield from validator.descend(instance[key], child, path=key)


def _required(validator: Any, names: list[str], instance: Any, schema: JSONObject) -> Errors:
    if isinstance(instance, dict):
        missing = (name for name in names if name not in instance)
        for name in islice(missing, MAX_PROBLEMS):
            yield ValidationError("is required", path=[name])


def unique_items(validator: Any, unique: bool, instance: Any, schema: JSONObject) -> Errors:
    # The library compares every pair of objects.
    if unique and isinstance(instance, list):
        plain = (int(x) if isinstance(x, float) and x.is_integer() else x for x in instance)
        if len({json.dumps(item, sort_keys=True) for item in plain}) < len(instance):
            yield ValidationError("must not repeat an item")


def _multiple_of(validator: Any, step: float, instance: Any, schema: JSONObject) -> Errors:
    # In decimal, as it was written: 19.99 is a multiple of 0.01.
    if validator.is_type(instance, "number"):
        try:
            fits = Fraction(str(instance)) % Fraction(str(step)) == 0
        except ValueError:
            fits = False
        if not fits:
            yield ValidationError("")


def _timed(keyword: Keyword) -> Keyword:
    def check(validator: Any, value: Any, instance: Any, schema: JSONObject) -> Errors:
        time_left()
        for error in keyword(validator, value, instance, schema) or ():
            time_left()
            yield error

    return check


_KEYWORDS: dict[str, Any] = {
    **Draft202012Validator.VALIDATORS,
    "$ref": _ref,
    "additionalProperties": _additional_properties,
    "multipleOf": _multiple_of,
    "never": _never,
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "required": _required,
    "uniqueItems": unique_items,
}
_Guarded = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator, {name: _timed(keyword) for name, keyword in _KEYWORDS.items()}
)
