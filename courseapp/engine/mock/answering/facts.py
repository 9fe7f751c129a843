"""What the tools' results say, and which field of a typed answer each fact belongs in."""

import re
from dataclasses import dataclass
from itertools import islice
from typing import Any

from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.conversation import MAX_FACTS, leaves
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.wire.transcript import JSONObject

# Words that add nothing to a key: `stock_level` is `stock`, and `temp_c` is `temp`.
_PADDING = words.LABELS | words.vocabulary("amount count current is level of quantity qty total")
_SCALES = {"c": "c", "celsius": "c", "f": "f", "fahrenheit": "f"}
_SCALES |= {each: each for each in words.split("cm eur gbp kg km lb mm mph kph usd")}
_ANY_VALUE = words.vocabulary("amount answer count number quantity qty response result total value")
_NUMBER = re.compile(
    r"(?<![\w.-])-?\d{1,15}(?:,\d{3})*(?:\.\d{1,15})?(?![\d-])(?: ?°? ?([^\W\d]+))?"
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
        for keys, value in islice(leaves(record.data, ()), MAX_FACTS):
            facts.append(Fact(keys, value, record.tool))
            if isinstance(value, str) and not keys:
                facts += _numbers_in(value[:2000], record.tool, [each for _, each in given])
        facts += [Fact(keys, value, record.tool, is_argument=True) for keys, value in given]
    return facts


def closeness(field: Field, fact: Fact) -> float:
    """Returns how surely the fact is the field's value: 0 for not at all."""
    if converted(field, fact.value) is None:
        return 0
    name = words.split(field.path[-1][:100]) if field.path else []
    key = words.split(fact.keys[-1]) if fact.keys else []
    scales = [{_SCALES[word] for word in each if word in _SCALES} for each in (name, key)]
    if all(scales) and scales[0] != scales[1]:
        return 0
    tool = words.stems(words.split(fact.tool[:100]))
    outer = words.stems(word for each in fact.keys[:-1] for word in words.split(each))
    mine, its = _gist(name), _gist(key)
    penalty = fact.is_argument / 2
    if name == key or (mine and mine == its and _labels_agree(name, key)):
        return 5 + (name == key) + bool(outer & words.stems(field.name)) / 4 - penalty
    if (its and mine - tool - outer == its) or (
        mine and its - tool == mine and _labels_agree(name, key)
    ):
        return 4 - penalty
    if (
        mine
        and its
        and (mine <= thesaurus.suggesting(its) | its or its <= thesaurus.suggesting(mine))
    ):
        return 2.5 - penalty
    if not its and key and mine and mine <= tool | outer and name[-1] == key[-1]:
        return 3 - penalty
    if fact.is_argument:
        is_code = field.kind == "id" and key[-1:] in (["id"], ["sku"]) and not mine
        return 1 * bool(
            is_code or (its and its <= field.units and field.kind in ("name", "id", "place"))
        )
    return _by_topic(field, fact, name, key)


def _by_topic(field: Field, fact: Fact, name: list[str], key: list[str]) -> float:
    """Weighs a fact whose key is not the field's name, by what its tool is about."""
    mine, its, tool = _gist(name), _gist(key), words.stems(words.split(fact.tool[:100]))
    is_number = field.schema["type"] in ("integer", "number")
    # Every word must suit the tool: `unit_price` is not what `get_stock` returns.
    topic = tool | thesaurus.suggesting(tool)
    is_its_topic = bool(mine & topic) and not (mine - topic) & thesaurus.STEMS
    if not key:
        is_short = not isinstance(fact.value, str) or len(fact.value.split()) <= 3
        is_other_topic = mine & thesaurus.STEMS and tool & thesaurus.STEMS
        is_open = not is_other_topic and (
            field.schema["type"] != "string" or set(name) <= _ANY_VALUE
        )
        return 3 * is_its_topic if is_its_topic or not is_short else 1 * is_open
    if is_number and field.is_money == words.MONEY.isdisjoint(key):
        # A count is no price, and a price is no count.
        return 0
    if is_number and (set(name) <= _ANY_VALUE or is_its_topic):
        return 1.5
    return 1 * bool(its and its <= field.units)


def converted(field: Field, value: Any) -> Any:
    """Returns the value in the field's type, or None if it cannot be had without changing it."""
    forms = [value]
    if isinstance(value, str):
        forms += [
            o
            for o in field.schema.get("enum", ())[:500]
            if str(o).lower() == value.lower().replace(" ", "_")
        ]
        if re.fullmatch(r"[£$€]?-?\d{1,15}(\.\d{1,15})?", value):
            forms.append(float(value.lstrip("£$€")))
    if isinstance(forms[-1], float) and forms[-1].is_integer():
        forms.insert(len(forms) - 1, int(forms[-1]))
    if type(value) in (int, float):
        forms.append(str(value))
    return next((each for each in forms if fits(field.schema, each)), None)


def _gist(name: list[str]) -> frozenset[str]:
    return words.stems(word for word in name if word not in _PADDING and word not in _SCALES)


def _labels_agree(name: list[str], key: list[str]) -> bool:
    """Whether neither is a name where the other is an identifier."""
    return {name[-1], key[-1]} not in ({"id", "name"}, {"code", "name"})


def _numbers_in(text: str, tool: str, arguments: list[Any]) -> list[Fact]:
    """Returns a sentence's numbers, under the word beside each, and bare if there is only one."""
    found = []
    for match in islice(_NUMBER.finditer(text), 20):
        digits = re.match(r"[-\d,.]*\d", match[0])[0].replace(",", "")  # type: ignore[index]
        if digits in map(str, arguments):
            continue
        before = [
            w
            for w in words.split(text[max(match.start() - 30, 0) : match.start()])
            if w not in words.EMPTY
        ]
        number = float(digits) if "." in digits else int(digits)
        is_money = text[max(match.start() - 1, 0)] in "£$€"
        unit = "temperature_" + (match[1] or "") if "°" in match[0] else match[1]
        found.append(
            (number, ["price"] if is_money else [each for each in (unit, *before[-1:]) if each])
        )
    facts = [Fact((key,), number, tool) for number, keys in found for key in keys]
    return facts + [Fact((), number, tool) for number, _ in found if len(found) == 1]
