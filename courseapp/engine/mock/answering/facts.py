"""What the tools' results say, and which field of a typed answer each fact belongs in.

A value in the wrong place is worse than a blank: a ticket's reporter is not its assignee.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import Field, words
from courseapp.engine.mock.reading.conversation import MAX_FACTS, leaves
from courseapp.engine.mock.reading.fields import NUMERIC
from courseapp.engine.mock.reading.quantities import read_number, tidy
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire.transcript import JSONObject

MAX_ITEMS = 50
# The closeness of a fact that has a field's own name, of one that nearly has, and of a guess.
SAME, NEAR, GUESS = 5, 3, 1

_SCALES = {"celsius": "c", "fahrenheit": "f"} | {unit: unit for unit in words.listed("scales")}
_PADDING = words.listed("labels", "padding") | _SCALES.keys()
_GENERIC, _WORKED_OUT = words.stems(words.listed("generic")), words.listed("worked_out")
_NUMBER = re.compile(
    r"(?:([^\W\d]+)\W{1,3})?(?<![\w.-])(-?\d{1,15}(?:,\d{3}){0,4}(?:\.\d{1,15})?)(?![\d-])"
    r"(?= ?(°? ?[^\W\d]+)?)"
)


@dataclass(frozen=True, slots=True)
class Record:
    """A result, or one item of a list in a result, with the call that it answers."""

    tool: str
    args: JSONObject
    data: Any


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    keys: tuple[str, ...]
    value: Any
    tool: str
    is_argument: bool = False

    @property
    def source(self) -> str:
        key = f", as “{self.keys[-1]}”" if self.keys else ""
        return f"{self.tool[:100]} {'was called with' if self.is_argument else 'returned'} it{key}."


def facts_in(records: list[Record]) -> list[Fact]:
    facts = []
    for record in records:
        given = list(islice(leaves(record.args, ()), MAX_FACTS))
        facts += [Fact(*leaf, record.tool) for leaf in islice(leaves(record.data, ()), MAX_FACTS)]
        if isinstance(record.data, str):
            facts += _numbers_in(record.data[:2000], record.tool, [str(arg) for _, arg in given])
        facts += [Fact(*leaf, record.tool, is_argument=True) for leaf in given]
    return facts


def under(records: list[Record], key: str) -> list[Record]:
    """Return what each result holds under this very name, at any depth outside a list."""
    found = []
    for record in records:
        values = [value for other, value in _members(record.data) if _words(other) == _words(key)]
        found += [replace(record, data=value) for value in values[:1]]
    return found


def rows(records: list[Record], key: str, fields: Collection[str]) -> list[Record]:
    """Return the items of the list with this name, or of one that has these fields, or all."""
    lists: dict[str, list[Record]] = {}
    for record in records:
        for name, items in _lists(record):
            objects = [
                {"name": item} if isinstance(item, str) else item for item in items[:MAX_ITEMS]
            ]
            lists.setdefault(name, []).extend(replace(record, data=item) for item in objects)
    whole = [record for record in records if not isinstance(record.data, list)]

    def suitability(found: list[Record]) -> int:
        keys = (name for row in found[:5] if isinstance(row.data, dict) for name in row.data)
        return len(_stems(" ".join(fields)) & _stems(" ".join(islice(keys, MAX_FACTS))))

    named = [found for name, found in lists.items() if name and _stems(name) == _stems(key)]
    return named[0] if named else max([*filter(None, lists.values()), whole], key=suitability)


def closeness(field: Field, fact: Fact) -> float:
    """Return how surely the fact is the field's value: 0 for not at all."""
    name, key = _words(field.path[-1]), _words(fact.keys[-1]) if fact.keys else []
    if converted(field, fact.value) is None or _differ_in_sort(name, key):
        return 0
    # Each whole path says what it is about, so `to.city` is `to_city` and not `billing.city`.
    topic = _GENERIC | _stems(fact.tool)
    mine, its = (_gist(_words(" ".join(path))) - topic for path in (field.path, fact.keys))
    if mine - its and its - mine and (field.path[1:] or fact.keys[1:]):
        return 0
    bonus = (mine == its) / 2 - fact.is_argument / 4
    if name == key or (_gist(name) and _gist(name) == _gist(key)):
        return SAME + bonus + (name == key)
    if key and mine == its and (mine or name[-1] == key[-1]):
        return NEAR + bonus
    return _by_topic(field, fact, _gist(name), _gist(key))


def match(fields: list[Field], records: list[Record]) -> dict[Field, Fact]:
    """Pair the closest first. A fact fills a second field only if that is plainly its name too."""
    facts, numeric = facts_in(records), [field for field in fields if field.kind in NUMERIC]
    values: dict[tuple[str, tuple[str, ...]], set[Any]] = {}
    for fact in facts:
        values.setdefault((fact.tool, fact.keys), set()).add(fact.value)
    pairs = []
    for field in fields:
        time_left()
        # One row's price is no total, and no cheapest either.
        least = SAME if _WORKED_OUT.isdisjoint(field.name) else SAME * 2
        for fact in facts:
            has_rivals = len(values[fact.tool, fact.keys]) > 1 and not fact.is_argument
            if (score := closeness(field, fact)) >= (least if has_rivals else GUESS / 2):
                pairs.append((score, field, fact))
        pairs += [(NEAR, field, length) for length in _lengths(field, records)]
    # A bare number fills a field of an unrelated name only if there is no other for it.
    pairs = [pair for pair in pairs if pair[0] >= GUESS or not numeric[1:]]
    matched: dict[Field, Fact] = {}
    for score, field, fact in sorted(pairs, key=lambda pair: (-pair[0], len(pair[2].keys))):
        is_spent = any((f.tool, f.value) == (fact.tool, fact.value) for f in matched.values())
        if field not in matched and (score >= NEAR or not is_spent):
            matched[field] = fact
    return matched


def _differ_in_sort(name: list[str], key: list[str]) -> bool:
    """Tell whether they have different units, or one is a name and the other an identifier."""
    mine, its = ({_SCALES[word] for word in said if word in _SCALES} for said in (name, key))
    labels = {*name[-1:], *key[-1:]}
    return bool(mine and its and mine != its) or labels in ({"id", "name"}, {"code", "name"})


def _by_topic(field: Field, fact: Fact, mine: frozenset[str], its: frozenset[str]) -> float:
    """Weigh a fact whose key is not the field's name, by synonyms and by what its tool is about."""
    if mine and its and (mine <= words.synonyms(its) | its or its <= words.synonyms(mine)):
        return GUESS + 1
    if fact.is_argument:
        return GUESS if field.kind in ("id", "name", "place") and its and its <= field.counts else 0
    topic = _stems(fact.tool) | words.synonyms(_stems(fact.tool))
    # Every word must suit the tool: `unit_price` is not what `get_stock` returns.
    if (mine - topic) & words.THESAURUS_STEMS or field.name[-1:] in (("code",), ("id",), ("name",)):
        return 0
    is_suited = bool(mine & topic) or mine <= _GENERIC
    if not fact.keys:
        return GUESS if is_suited else GUESS / 2 if field.kind in NUMERIC else 0
    is_money = not words.MONEY.isdisjoint(_words(fact.keys[-1]))
    is_alike = field.is_money == is_money and (is_money or its <= topic | _GENERIC)
    return GUESS if field.kind in NUMERIC and is_suited and is_alike else 0


def _lengths(field: Field, records: list[Record]) -> list[Fact]:
    """Return the length of the one list that a field such as `item_count` is about."""
    is_count = field.kind in NUMERIC and not {"count", "num", "number"}.isdisjoint(field.name)
    lengths = [
        Fact((), len(items), record.tool)
        for record in (records if is_count else ())
        for key, items in _lists(record)
        if _gist(_words(field.path[-1])) <= _GENERIC | _stems(key or record.tool)
    ]
    return [] if lengths[1:] else lengths


def converted(field: Field, value: Any) -> Any:
    """Return the value in the field's type, or None if it cannot be had without changing it."""
    forms = [tidy(value) if isinstance(value, float) and abs(value) < 1e15 else value, value]
    if isinstance(value, str):
        spelt = value.lower().replace(" ", "_")
        forms += [option for option in field.options.values() if str(option).lower() == spelt]
        if re.fullmatch(r"[£$€]?-?\d{1,15}(\.\d{1,15})?", value):
            forms.append(read_number(value.lstrip("£$€")))
    elif not isinstance(value, bool):
        forms.append(str(value))
    return next((form for form in forms if fits(field.schema, form)), None)


def _numbers_in(text: str, tool: str, arguments: list[str]) -> list[Fact]:
    """Return a sentence's numbers, under the word beside each, and bare if there is only one."""
    found = [m for m in islice(_NUMBER.finditer(text), 20) if m[2] not in arguments]
    facts = [Fact((), read_number(found[0][2]), tool)] if len(found) == 1 else []
    for number in found:
        is_money = re.search("[£$€]", number[0])
        keys = (
            ["price"] if is_money else [(number[3] or "").replace("°", "temperature "), number[1]]
        )
        facts += [Fact((key,), read_number(number[2]), tool) for key in keys if key]
    return facts


def _words(key: str) -> list[str]:
    return words.split(key[:2000]) or [key]


def _stems(key: str) -> frozenset[str]:
    return frozenset(map(words.stem, _words(key)))


def _gist(name: list[str]) -> frozenset[str]:
    return frozenset(words.stem(word) for word in name if word and word not in _PADDING)


def _members(data: Any) -> Iterator[tuple[str, Any]]:
    """Yield the keys and values of an object and of those inside it, the shallowest first."""
    time_left()
    members = list(islice(data.items(), MAX_FACTS)) if isinstance(data, dict) else []
    for key, value in members:
        if isinstance(value, dict):
            members += islice(value.items(), MAX_FACTS - len(members))
        yield key, value


def _lists(record: Record) -> list[tuple[str, list[Any]]]:
    members = [("", record.data), *_members(record.data)]
    return [(key, value) for key, value in members if isinstance(value, list)]
