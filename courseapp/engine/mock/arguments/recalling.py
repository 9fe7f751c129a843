"""Values that the prompt leaves out, found in results and in what was said before."""

import re
from collections.abc import Sequence
from typing import Any

from courseapp.engine.mock.arguments.filling import Value
from courseapp.engine.mock.arguments.references import Candidate
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.schemas.budget import time_left

_COORDINATES = {"latitude": "lat", "longitude": "lon", "lng": "lon"}


def from_results(field: Field, steps: Sequence[Step]) -> list[Candidate]:
    """Returns every value that these results offer for the field, under the keys that suit best."""
    found: dict[int, dict[Any, Candidate]] = {}
    for step in steps:
        time_left()
        for keys, fact in step.facts:
            closeness = _closeness(field, keys, step.call.name)
            if not keys and isinstance(fact, str):
                closeness, fact = 1, _in_prose(field, fact[:2000])
            if closeness and fits(field.schema, value := _converted(field, fact)):
                key = f", as “{keys[-1]}”" if keys else ""
                source = f"{step.call.name[:100]} returned it{key}."
                found.setdefault(closeness, {}).setdefault(value, (Value(value, source), step))
    return list(found[max(found)].values()) if found else []


def from_arguments(field: Field, steps: Sequence[Step], tools: list[ToolSketch]) -> list[Candidate]:
    """Returns what earlier calls passed for the same thing, whatever they called it."""
    alike = {
        (tool.name, other.path[0])
        for tool in tools
        for other in tool.fields
        if other.path == field.path or other.kind == field.kind == "place"
        if other.path == field.path or "origin" not in (*other.name, *field.name)
        if other.about or field in tool.fields or other.name != ("id",)
    }
    return [
        (Value(value, f"The earlier call to {step.call.name[:100]} used it."), step)
        for step in steps
        for key, value in step.args.items()
        if (step.call.name, key) in alike and fits(field.schema, value)
    ]


def _closeness(field: Field, keys: tuple[str, ...], source: str) -> int:
    if not keys:
        # A bare number is "the result" of the step before.
        return int(field.kind in ("integer", "number"))
    key = words.split(keys[-1])
    if [_COORDINATES.get(w, w) for w in key] == [_COORDINATES.get(w, w) for w in field.name]:
        # A bare `id` is only this tool's if nothing better is on offer.
        return 1 if key == ["id"] else 4
    about = words.stems(word for word in key if word not in words.LABELS)
    if about and about == field.about:
        return 3
    if not about and field.kind == "id" and key[-1:] != ["name"]:
        # `{"orders": [{"id": 7}]}`, or the `id` that `find_order` returns.
        owner = words.stems(words.split(keys[-2] if len(keys) > 1 else "") + words.split(source))
        return 2 * bool(field.about & (owner | thesaurus.suggesting(owner)))
    if field.kind == "email" and "email" in key:
        return 2
    return int(field.is_money and not words.MONEY.isdisjoint(key))


def _in_prose(field: Field, text: str) -> str | None:
    """A code that follows the field's name: "The tracking number is TRK-7"."""
    name = "[ _]".join(map(re.escape, field.name[:5]))
    match = re.search(rf"(?i)\b{name}\b(?: is)?[\s:='\"#]{{1,4}}([\w-]*\d[\w-]*)", text)
    return match[1] if match and name else None


def _converted(field: Field, value: Any) -> Any:
    if field.schema["type"] == "string":
        return str(value) if type(value) is int and field.kind == "id" else value
    is_digits = isinstance(value, str) and re.fullmatch(r"[0-9]{1,15}", value)
    return int(value) if is_digits else value
