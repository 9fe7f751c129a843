"""One parameter, with the evidence that its declaration gives of what belongs in it."""

import re
from dataclasses import dataclass
from typing import Any

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.quantities import UNITS
from courseapp.engine.wire.transcript import JSONObject

MAX_OPTIONS = 500
# In a field's path, each item of an array.
EACH = "[]"
NUMERIC = ("integer", "number")
PROSE = ("text", "title", "query")

_FORMATS = {"date-time": "datetime", "uri": "url", "uuid": "id"}
_FORMATS |= {name: name for name in ("date", "time", "email", "url")}
_KINDS = words.by_word("kinds")
_DATETIME = re.compile(r"(?i)dd[t ]hh|\dT\d|date ?(?:and |/|-)?time")
_DESCRIBED_KINDS = {"yyyy-mm-dd": "date", "hh:mm": "time", "email": "email", "iso": "datetime"}
_DESCRIBED_KINDS |= {"currency": "currency", "city": "place", "path": "path"}
_EXAMPLE = re.compile(r"(?:e\.g\.,?|such as|for example,?|like|example:) ['\"`]?([\w#-]+)", re.I)
# A code and its meaning: "LHR (Heathrow)", "P1 = urgent".
_GLOSS = re.compile(r"\b([A-Z][A-Z\d_-]+) ?(?:\(([^()]{2,40})\)|= ?([^\W\d][\w ]{1,30}))")


@dataclass(frozen=True, slots=True, eq=False)
class Field:
    path: tuple[str, ...]
    schema: JSONObject
    kind: str
    required: bool
    # The words of its name, and the stems of those that say what it is about.
    name: tuple[str, ...]
    about: frozenset[str]
    # What a number for it may count: its name, its description's words, and their synonyms.
    counts: frozenset[str]
    # What a number for it measures (`time`, `money` or nothing), and the size of its unit.
    unit: str
    unit_size: float
    currency: str | None
    # The words that mark the value after them as this field's, as "from" does for `origin`.
    cues: frozenset[str]
    # A value that the schema gives as an illustration.
    example: str | None
    # The values that the declaration names, by the words that a user would say for each.
    options: dict[tuple[str, ...], Any]
    # It is the date or the time of a date-time, whose other half has the same path.
    is_half: bool = False

    @property
    def is_money(self) -> bool:
        return self.unit == "money"

    @property
    def is_switch(self) -> bool:
        return not {"enabled", "on", "power", "state"}.isdisjoint(self.name)

    @property
    def is_person(self) -> bool:
        return "with" in self.cues or "assignee" in self.name

    @property
    def is_sparse(self) -> bool:
        """Tell whether the declaration says nothing of a value's form."""
        return not self.example and "pattern" not in self.schema


def read_field(node: JSONObject, path: tuple[str, ...], *, required: bool) -> Field:
    keys = [key[:100] for key in path if key != EACH] or [""]
    name, outer = words.split(keys[-1]), words.split(" ".join(keys[:-1]))
    about = words.stems([word for word in name if word not in words.LABELS] or outer)
    description = node.get("description", "")[:500]
    described = words.split(without_examples(description))
    kind = kind_of(name, node)
    currency = next(filter(None, map(words.currency, name + described)), None)
    unit, unit_size = _unit(name, described, currency) if kind in NUMERIC else ("", 1)
    cues = [
        cue
        for cue, names in words.ENGLISH["cues"].items()
        if set(names.split()) & {*name, "".join(name)}
    ]
    return Field(
        path=path,
        schema=node,
        kind=kind,
        required=required,
        name=(*outer, *name),
        about=about,
        counts=about | words.synonyms(about) | words.stems(described),
        unit=unit,
        unit_size=unit_size,
        currency=currency,
        cues=frozenset(cues),
        example=example_in(node),
        options=_options(node, description),
    )


def kind_of(name: list[str], schema: JSONObject) -> str:
    if schema.get("enum") or "const" in schema:
        return "enum"
    if schema["type"] != "string":
        is_id = schema["type"] == "integer" and name[-1:] in (["id"], ["number"]) and name[1:]
        return "id" if is_id or (name == ["id"]) else str(schema["type"])
    return _FORMATS.get(schema.get("format", "")) or _kind_of_string(name, schema)


def _kind_of_string(name: list[str], schema: JSONObject) -> str:
    description = schema.get("description", "")[:300].lower()
    kind = next((_KINDS[word] for word in reversed(name) if word in _KINDS), None)
    if kind in (None, "date", "time") and _DATETIME.search(description):
        return "datetime"
    if kind:
        return "name" if name[-1] in ("zone", "name") and kind not in ("path", "place") else kind
    for hint, kind in _DESCRIBED_KINDS.items():
        if re.search(rf"\b{hint}(?:s|\b)", description):
            return kind
    return "id" if re.search(r"\d|\\d", example_in(schema) or schema.get("pattern", "")) else "name"


def example_in(node: JSONObject) -> str | None:
    for example in node.get("examples", ())[:1]:
        if isinstance(example, str | int):
            return str(example)[:200]
    description = node.get("description", "")[:500]
    match = _EXAMPLE.search(description) or _GLOSS.search(description)
    return match[1] if match else None


def without_examples(description: str) -> str:
    return _GLOSS.sub("", _EXAMPLE.sub("", description))


def _unit(name: list[str], described: list[str], currency: str | None) -> tuple[str, float]:
    # Only a plural is a unit: the "min" of `min_price` is none.
    for word in name + described:
        if (word.endswith("s") or word == "pence") and word.removesuffix("s") in UNITS:
            return UNITS[word.removesuffix("s")]
    if "duration" in name:
        return UNITS["minute"]
    return "money" if currency or not words.MONEY.isdisjoint(name) else "", 1


def _options(node: JSONObject, description: str) -> dict[tuple[str, ...], Any]:
    listed = [value for value in node.get("enum", ())[:MAX_OPTIONS] if isinstance(value, str | int)]
    options = {tuple(re.findall(r"[^\W_]+", str(value).lower()[:100])): value for value in listed}
    for code, bracketed, equated in _GLOSS.findall(description):
        options[tuple(words.split(bracketed or equated))] = code
    return {said: value for said, value in options.items() if said}
