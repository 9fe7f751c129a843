"""Which part of the results a part of a typed answer may draw on.

A value in the wrong place is worse than a blank: a ticket's reporter is not its assignee.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from courseapp.engine.mock.answering.facts import Fact, Record, closeness
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.conversation import MAX_FACTS
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.schemas.budget import time_left

MAX_ITEMS = 50
# The closeness of a fact that has a field's own name, of one that nearly has, and of a guess.
SAME, NEAR, GUESS = 5, 3.5, 2

_COUNTING = words.vocabulary("count n num number of total")
_ANY_ITEMS = words.stems(["entries", "found", "items", "matches", "results", "rows"])
_WORKED_OUT = words.vocabulary("""
    average avg best biggest cheapest coldest earliest highest hottest largest last latest least
    longest lowest max maximum mean min minimum most newest oldest shortest smallest sum total
    warmest worst
""")
_NAMING = ("name", "title", "text", "label", "login")
_NO_QUANTITY = words.vocabulary("code date id month port status timestamp version year zip")


def under(records: list[Record], key: str) -> list[Record]:
    """Returns what each result holds under this very name, at any depth outside a list."""
    name, found = _words(key), []
    for record in records:
        values = [value for other, value in _members(record.data) if _words(other) == name]
        found += [replace(record, data=value) for value in values[:1]]
    return found


def parts_for(records: list[Record], key: str) -> list[Record]:
    """Returns the results' objects or lists for a key, as `billing` is for `billing_address`."""
    name, found = _stems(key), []
    for record in records:
        members = list(_members(record.data))
        values = [each.data for each in under([record], key) if not _is_plain(each.data)]
        values += [v for k, v in members if v and not _is_plain(v) and _is_akin(name, _stems(k))]
        size = len(_words(key))
        # `billing_city` and `billing_zip` are an object, flattened.
        flat = {
            "_".join(rest): value
            for other, value in members
            if _words(other)[:size] == _words(key) and (rest := _words(other)[size:])
        }
        values += [flat] * (len(flat) > 0 and len(flat) < len(members) and not key.endswith("s"))
        for value in values[:1]:
            # A call's arguments describe its whole result, and each row of a list in it.
            is_described = isinstance(value, list) or name <= _stems(record.tool)
            is_whole = isinstance(record.data, dict) and len(record.data) == 1
            found.append(
                Record(record.tool, record.args if is_described or is_whole else {}, value)
            )
    return found


def without(records: list[Record], taken: list[Record]) -> list[Record]:
    """Returns the results less the objects and lists that other fields have taken."""
    gone = {id(each.data) for each in taken if each.data}

    def pruned(data: Any) -> Any:
        time_left()
        if not isinstance(data, dict):
            return data
        return {key: pruned(value) for key, value in data.items() if id(value) not in gone}

    return [replace(each, data=pruned(each.data)) for each in records] if gone else records


def top_level(records: list[Record]) -> list[Record]:
    """Returns the results less the objects inside them, each of which is some other thing."""
    inner = [replace(r, data=v) for r in records for _, v in _members(r.data) if type(v) is dict]
    return without(records, inner)


def label_of(records: list[Record]) -> Fact | None:
    """Returns the name of an object that is wanted as one plain value."""
    for record in records[:1]:
        for key in _NAMING if isinstance(record.data, dict) else ():
            if isinstance(record.data.get(key), str):
                return Fact((key,), record.data[key], record.tool)
    return None


def rows(records: list[Record], keys: Collection[str]) -> list[Record]:
    """Returns the items of the results' list that best suits these keys, or else the results."""
    wanted = {stem for key in keys for stem in _stems(key)}
    lists: dict[str, list[Record]] = {}
    for record in records:
        for name, items in _lists(record):
            is_of_names = not name and all(isinstance(item, str) for item in items[:MAX_ITEMS])
            objects = [{"name": item} if is_of_names else item for item in items[:MAX_ITEMS]]
            found = [replace(record, data=item) for item in objects if isinstance(item, dict)]
            lists.setdefault(name, []).extend(found)
    whole = [each for each in records if not isinstance(each.data, list)]

    def suitability(candidates: list[Record]) -> tuple[int, int]:
        objects = [each.data for each in candidates[:5] if isinstance(each.data, dict)]
        names = {key for each in objects for key in islice(each, MAX_FACTS)}
        stems = {stem for key in names for stem in _stems(key)}
        return len(wanted & stems), len(names.intersection(keys))

    return max([*filter(None, lists.values()), whole], key=suitability)


def length_for(field: Field, records: list[Record]) -> Fact | None:
    """Returns the length of the one list that a field such as `item_count` is about."""
    name = _words(field.path[-1])
    if field.kind not in ("integer", "number") or _COUNTING.isdisjoint(name) or name == ["total"]:
        return None
    topic = words.stems(word for word in name if word not in _COUNTING)
    lengths = [
        Fact((), len(items), record.tool)
        for record in records
        for key, items in _lists(record)
        if topic <= _ANY_ITEMS | _stems(key or record.tool)
    ]
    return lengths[0] if len(lengths) == 1 else None


def fitness(field: Field, fact: Fact, *, has_rivals: bool) -> float:
    """Returns a fact's closeness, or 0 if its place in the result speaks against it.

    It has rivals if other items of a list, or other calls, give other values under its keys.
    """
    if not (score := closeness(field, fact)):
        return 0
    name, key = _words(field.path[-1]), _words(fact.keys[-1]) if fact.keys else []
    if has_rivals and (set(field.name) & _WORKED_OUT - set(key) or (key and score < SAME)):
        return 0
    if name == key and len(fact.keys) == 1:
        # The result's own `name` comes before that of anything inside it.
        return score + (not fact.is_argument) / 2
    is_no_quantity = key and key[-1] in _NO_QUANTITY - set(name) and not fact.is_argument
    # `billing.city` is not `shipping_city`.
    outer = {word for each in fact.keys[:-1] for word in _words(each)}
    is_anothers = outer and set(key) < set(name) and outer.isdisjoint(name)
    return 0 if (is_no_quantity and score < GUESS) or (is_anothers and score < NEAR) else score


def _words(key: str) -> list[str]:
    return words.split(key[:100]) or [key]


def _stems(key: str) -> frozenset[str]:
    return frozenset(map(words.stem, _words(key)))


def _is_akin(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _is_plain(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _members(data: Any) -> Iterator[tuple[str, Any]]:
    """Yields the keys and values of an object and of those inside it, the shallowest first."""
    time_left()
    members = list(islice(data.items(), MAX_FACTS)) if isinstance(data, dict) else []
    for key, value in members:
        if isinstance(value, dict):
            members += islice(value.items(), MAX_FACTS - len(members))
        yield key, value


def _lists(record: Record) -> list[tuple[str, list[Any]]]:
    members = [("", record.data), *_members(record.data)]
    return [(key, value) for key, value in members if isinstance(value, list)]
