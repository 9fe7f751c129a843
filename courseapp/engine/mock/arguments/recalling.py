"""Values that a request leaves out: among results and earlier calls, or else the usual one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import islice
from typing import Any

from courseapp.engine.mock.arguments.evidence import Value
from courseapp.engine.mock.arguments.filling import Values
from courseapp.engine.mock.arguments.values import fits, plain_value
from courseapp.engine.mock.reading import Field, Step, Token, Toolset, ToolSketch, words
from courseapp.engine.mock.reading.conversation import MAX_FACTS, leaves
from courseapp.engine.mock.reading.fields import NUMERIC
from courseapp.engine.schemas.budget import time_left

_COORDINATES = {"latitude": "lat", "longitude": "lon", "lng": "lon"}
_ORDINALS = {"first": 0, "1st": 0, "former": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2}
_ORDINALS |= {"earlier": 0, "last": -1, "later": -1, "latter": -1}


@dataclass(frozen=True, slots=True)
class Reference:
    """How a request says which thing it means: "it", "both", "the first", "my dentist visit"."""

    pointers: dict[str, Token]
    descriptions: list[Token]
    aliases: dict[str, Any]

    @classmethod
    def read(cls, tokens: list[Token], left: list[Token], toolset: Toolset) -> "Reference":
        pointers = {token.word: token for token in tokens if _points(token)}
        pronouns = pointers.keys() - {"one", "other", *_ORDINALS}
        if any(not pointers[word].after.is_content for word in pronouns):
            left = []
        described = [
            t for t in tokens if t in left or (t.before.word, t.after.word) == ("the", "one")
        ]
        descriptions = [
            t for t in described if t.is_content and not t.unit and t.kind != "fraction"
        ]
        return cls(pointers, [t for t in descriptions if t.word not in pointers], toolset.aliases)

    @property
    def is_new(self) -> bool:
        """Tell whether it is about something that has not come up: "my other order"."""
        other = self.pointers.get("other") or self.pointers.get("another")
        return other is not None and other.before.word != "the"

    @property
    def picks_among_many(self) -> bool:
        return bool(
            self.descriptions or self.pointers.keys() & {"all", "both", "other", *_ORDINALS}
        )

    def pick(self, values: list[Value], latest: Sequence[Value] = ()) -> list[Value]:
        """Return those that fit every description. Each then accounts for those words."""
        is_dated = any(re.search(r"\d[:-]\d\d", value.description) for value in values)
        tests = [t for t in self.descriptions if is_dated or t.kind not in ("date", "time")]
        fitting = {v.value: v for v in values if all(self._describes(t, v) for t in tests)}
        for value in latest if "other" in self.pointers else ():
            fitting.pop(value.value, None)
        meant = list(fitting.values())
        for word in sorted(self.pointers.keys() & _ORDINALS)[:1]:
            meant = meant[_ORDINALS[word] :][:1]
        said = (*tests, *self.pointers.values())
        lead = f"“{said[0].text}” points back. " if said else ""
        spent = (*said, *(token for value in values for token in value.tokens + value.helpers))
        return [
            replace(value, source=lead + value.source, tokens=value.tokens or said, helpers=spent)
            for value in meant
        ]

    def _describes(self, token: Token, value: Value) -> bool:
        text = re.escape(str(self.aliases.get(token.word.removesuffix("s"), token.value)))
        is_quoted = re.search(rf"(?i)(?:\b|(?<=\dT)){text}(?:\b|(?=T\d))", value.description)
        return bool(is_quoted) or token.stem in words.stems(words.split(value.description))


def _points(token: Token) -> bool:
    if token.word in _ORDINALS:
        return token.before.word in ("", "my", "that", "the")
    if token.before.word == "one":
        return False
    if token.word == "there":
        return words.AUXILIARIES.isdisjoint((token.before.word, token.after.word))
    return token.kind == "word" and token.word in words.SINGULAR | words.PLURAL | {
        "another",
        "other",
    }


def from_results(field: Field, steps: Sequence[Step]) -> list[Value]:
    """Return every value that these results offer for the field, under the keys that suit best."""
    found: dict[int, list[Value]] = {}
    for step in (step for step in steps if not step.error):
        time_left()
        for keys, fact, record in islice(_in_records(step.value, (), step.value), MAX_FACTS):
            closeness = _closeness(field, keys, step.call.name)
            if not keys and isinstance(fact, str):
                closeness, fact = 1, _in_prose(field, fact[:2000])
            if closeness and fits(field.schema, value := _converted(field, fact)):
                source = f"{step.call.name[:100]} returned it" + "".join(
                    f", as “{k}”" for k in keys[-1:]
                )
                value = Value(value, f"{source}.", description=_described(record, step))
                found.setdefault(closeness, []).append(value)
    return found[max(found)] if found else []


def from_arguments(field: Field, steps: Sequence[Step], toolset: Toolset) -> list[Value]:
    """Return what earlier calls passed for the same thing, whatever they called it."""
    alike = {
        (tool.name, other.path[0])
        for tool in toolset.tools
        for other in tool.fields
        if other.path == field.path
        or (other.kind == field.kind == "place" and "from" not in other.cues | field.cues)
        if other.name != ("id",) or field in tool.fields
    }
    source = "The earlier call to {} used it."
    return [
        Value(value, source.format(step.call.name[:100]), description=_described(step.value, step))
        for step in steps
        for key, value in step.args.items()
        if (step.call.name, key) in alike and fits(field.schema, value)
    ]


def default_for(field: Field, tool: ToolSketch, given: Values, today: date) -> list[Value]:
    """Return a value for a required setting that nobody would expect to be asked about."""
    if fits(field.schema, declared := field.schema.get("default", field.schema.get("const"))):
        return [Value(declared, "You did not say, so it is the schema's default.")]
    if field.kind in ("date", "time"):
        value = _usual_moment(field, tool, given, today)
    else:
        value = _usual_setting(field, tool) if given or field is not tool.fields[0] else None
    is_usable = isinstance(value, timedelta) or fits(field.schema, value)
    return [Value(value, "You did not say, so it is a usual choice.")] if is_usable else []


def _usual_setting(field: Field, tool: ToolSketch) -> Any:
    if options := field.schema.get("enum"):
        first = None if tool.action and options[1:] else options[0]
        return next((option for option in options if str(option) in words.NEUTRAL), first)
    if field.kind == "integer" and not words.SIZES.isdisjoint(field.name):
        return plain_value(field.schema, "_".join(field.name), 0)
    if not {"format", "unit", "units"}.isdisjoint(field.name):
        return field.example
    return None if field.is_switch else False


def _usual_moment(field: Field, tool: ToolSketch, given: Values, today: date) -> Any:
    said = {other.kind: found[0].value for other, found in given.items()}
    if "end" in field.name and field.kind in said:
        return (
            timedelta(hours=1) if field.kind == "time" else said["date"] if field.is_half else None
        )
    if field.kind == "time":
        bound = "23:59" if "end" in field.name else "00:00"
        return None if tool.action and field.required else bound if field.is_half else None
    is_journey = sum(other.kind == "place" for other in tool.fields) > 1
    is_today = field.is_half and "time" in said if tool.action else not is_journey
    return str(today) if is_today else None


def _in_records(
    value: Any, keys: tuple[str, ...], record: Any
) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    """Yield each plain value with its keys and the list item, or else the result, that holds it."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _in_records(child, (*keys, key[:100]), record)
    elif isinstance(value, list):
        for item in value:
            yield from _in_records(item, keys, item)
    elif value is not None:
        yield keys, value, record


def _described(record: Any, step: Step) -> str:
    facts = [str(fact)[:200] for _, fact in islice(leaves(record, ()), MAX_FACTS)]
    # The day that was asked for holds for every row, where a search's words may not.
    days = re.findall(r"\d{4}-\d\d-\d\d", step.call.arguments[:2000])
    return " ".join(facts + ([] if re.search(r"\d-\d\d-\d", " ".join(facts)) else days))


def _closeness(field: Field, keys: tuple[str, ...], source: str) -> int:
    if not keys:
        # A bare number is "the result" of the step before.
        return int(field.kind in NUMERIC)
    key = words.split(keys[-1])
    about = words.stems(word for word in key if word not in words.LABELS)
    if [_COORDINATES.get(w, w) for w in key] == [_COORDINATES.get(w, w) for w in field.name]:
        # A bare `id` is only this tool's if nothing better is on offer.
        return 1 if key == ["id"] else 4
    if about and about == field.about:
        return 3
    if not about and field.kind == "id" and key[-1:] != ["name"]:
        # `{"orders": [{"id": 7}]}`, or the `id` that `find_order` returns.
        owner = words.stems(words.split(" ".join([*keys[-2:-1], source])))
        return 2 if field.about & (owner | words.synonyms(owner)) else 0
    if field.kind == "email" and "email" in key:
        return 2
    return int(field.is_money and not words.MONEY.isdisjoint(key))


def _in_prose(field: Field, text: str) -> str | None:
    """Return a code that follows the field's name: "The tracking number is TRK-7"."""
    name = "[ _]".join(map(re.escape, field.name[:5]))
    match = re.search(rf"(?i)\b{name}\b(?: is)?[\s:='\"#]{{1,4}}([\w-]*\d[\w-]*)", text)
    return match[1] if match and name else None


def _converted(field: Field, value: Any) -> Any:
    if field.schema["type"] == "string":
        return str(value) if type(value) is int and field.kind == "id" else value
    is_digits = isinstance(value, str) and re.fullmatch(r"[0-9]{1,15}", value)
    return int(value) if is_digits else value
