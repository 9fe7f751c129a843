"""Values for required settings that nobody would expect to be asked about."""

from datetime import date, datetime, timedelta
from typing import Any

from courseapp.engine.mock.arguments.filling import Value, Values
from courseapp.engine.mock.arguments.values import fits, plain_value
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field

_SIZES = words.vocabulary("count days k limit max n num offset page qty quantity results top")
_NEUTRAL = ("normal", "medium", "default", "standard", "general", "other", "none", "auto")
_UNITS = words.vocabulary("format unit units")


def default_for(field: Field, tool: ToolSketch, given: Values, today: date) -> list[Value]:
    if fits(field.schema, declared := field.schema.get("default", field.schema.get("const"))):
        return [Value(declared, "You did not say, so it is the schema's default.")]
    is_subject = field is tool.fields[0] and not any(given.values())
    value: Any = None
    if field.kind == "enum":
        options = field.schema.get("enum") or [field.schema["const"]]
        is_free = not (tool.action or is_subject) or len(options) == 1
        value = next(
            (each for each in options if each in _NEUTRAL), options[0] if is_free else None
        )
    elif field.kind == "boolean" and field.name[-1:] not in (("on",), ("enabled",)):
        value = False
    elif field.kind == "integer" and not _SIZES.isdisjoint(field.name) and not is_subject:
        value = plain_value(field.schema, "_".join(field.name), 0)
    elif field.kind == "name" and not _UNITS.isdisjoint(field.name) and not is_subject:
        value = field.example
    elif (
        field.kind == "date" and not tool.action and sum(f.kind == "place" for f in tool.fields) < 2
    ):
        value = str(today)
    elif field.kind == "datetime" and "end" in field.name:
        starts = [
            each[0].value for other, each in given.items() if each and other.kind == "datetime"
        ]
        for start in (each for each in starts[:1] if each < "9999"):
            value = f"{datetime.fromisoformat(start) + timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
    if value is None or not fits(field.schema, value):
        return []
    return [Value(value, "You did not say, and the schema requires it, so it is a usual choice.")]
