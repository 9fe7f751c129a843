"""Arguments that satisfy a schema: the values given, and plausible ones for all the rest."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, islice
from typing import Any

from courseapp.mock import words
from courseapp.mock.fields import EACH, Profile, example_in, kind_of
from courseapp.mock.mentions import TODAY
from courseapp.mock.shapes import fold
from courseapp.wire.schemas import argument_problems, patterns
from courseapp.wire.schemas.budget import TooCostlyError, time_left
from courseapp.wire.transcript import JSONObject

MOST_VALUES = 2000
MOST_CHARACTERS = 100_000
DEEPEST = 24
# Below this depth, recursion is ended wherever the schema allows.
SHALLOW = 5
VARIANTS = 12

_ABSENT: Any = object()
_BY_FORMAT = {
    "duration": "PT1H",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "time": "09:00:00Z",
    "uuid": "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b",
}
_BY_KIND = {
    "date": str(TODAY),
    "datetime": f"{TODAY}T09:00:00Z",
    "email": "sam@example.com",
    "id": "A1",
    "path": "notes.txt",
    "sum": "1 + 1",
    "text": "As the user asked.",
    "time": "09:00",
    "title": "New request",
    "url": "https://example.com/",
}
_BY_WORD: dict[str, Any] = {
    **dict.fromkeys(("city", "location", "origin", "place"), "London"),
    **{"address": "1 High Street", "country": "United Kingdom", "currency": "GBP"},
    **{"destination": "Paris", "language": "English", "name": "Sam Taylor", "timezone": "UTC"},
    **{"age": 30, "amount": 10, "lat": 51.5, "latitude": 51.5, "limit": 10, "year": TODAY.year},
    **dict.fromkeys(("lng", "lon", "longitude"), -0.12),
}
_LIMITS = frozenset(
    {"exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf", "not"}
)


def complete(tool: Profile, given: JSONObject) -> JSONObject:
    """A schema that cannot be satisfied, or not at a sensible size, gets a best effort."""
    first = _Builder(tool.schema).arguments(given)
    if not tool.tricky or not argument_problems(tool.schema, first):
        return first
    for values in (given, {}):
        for variant in range(VARIANTS):
            args = _Builder(tool.schema, variant).arguments(values)
            if not argument_problems(tool.schema, args):
                return args
    return first


def fits(node: JSONObject, value: object) -> bool:
    """Whether a folded schema allows this plain value. The usual cases need no validator."""
    if "const" in node or "enum" in node:
        options = [node["const"]] if "const" in node else node["enum"]
        if not any(value == option and type(value) is type(option) for option in options):
            return False
        if node["type"] == "string" and not isinstance(value, str):
            return True
    if isinstance(value, str):
        if node["type"] != "string":
            return False
        if not node.get("minLength", 0) <= len(value) <= node.get("maxLength", math.inf):
            return False
        with suppress(TooCostlyError):
            return "pattern" not in node or patterns.matches(node["pattern"], value)
        return False
    allowed = {bool: ("boolean",), int: ("integer", "number"), float: ("number",)}
    if node["type"] not in allowed.get(type(value), ()):
        return False
    limits = {key: node[key] for key in _LIMITS & node.keys()}
    if limits.keys() <= {"minimum", "maximum"}:
        return bool(limits.get("minimum", -math.inf) <= value <= limits.get("maximum", math.inf))
    return not argument_problems(limits, value)


@dataclass(slots=True)
class _Builder:
    root: Any
    variant: int = 0
    values_left: int = MOST_VALUES
    characters_left: int = MOST_CHARACTERS

    def arguments(self, given: JSONObject) -> JSONObject:
        value = self.build(self.root, given, "", 0, self.variant)
        return value if isinstance(value, dict) else {}

    def build(self, schema: Any, given: Any, name: str, depth: int, variant: int) -> Any:
        self.values_left -= 1
        if self.values_left < 0 or self.characters_left < 0 or depth > DEEPEST:
            return None
        # Changing the variant with depth finds the way out of a recursive `anyOf`.
        node = fold(schema, self.root, variant + max(depth - SHALLOW, 0))
        if given is _ABSENT and node.get("nullable") and depth:
            return None
        if "const" in node or node.get("enum"):
            options = [node["const"]] if "const" in node else _rotated(node["enum"][:100], variant)
            preferred = [given, node.get("default", _ABSENT) if not variant else _ABSENT, *options]
            return self.spent(next((v for v in preferred if fits(node, v)), options[0]))
        if node["type"] == "object":
            return self.object(node, given if isinstance(given, dict) else {}, depth, variant)
        if node["type"] == "array":
            return self.array(node, given if isinstance(given, list) else [], name, depth, variant)
        if node["type"] == "null":
            return None
        return self.spent(given if fits(node, given) else _plain_value(node, name, variant))

    def spent(self, value: Any) -> Any:
        self.characters_left -= len(str(value))
        return value

    def object(self, node: JSONObject, given: JSONObject, depth: int, variant: int) -> JSONObject:
        declared = {
            key: child for key, child in node.get("properties", {}).items() if child is not False
        }
        wanted = dict.fromkeys(
            [*node.get("required", ()), *(key for key in given if key in declared)]
        )
        for key, companions in node.get("dependentRequired", {}).items():
            wanted |= dict.fromkeys(companions if key in wanted else ())
        spare = (key for key in (*declared, *(f"key{n}" for n in range(50))) if key not in wanted)
        shortfall = min(max(int(node.get("minProperties", 0)) - len(wanted), 0), MOST_VALUES)
        wanted |= dict.fromkeys(list(islice(spare, shortfall)))
        order = [key for key in declared if key in wanted] + [
            k for k in wanted if k not in declared
        ]
        other = node.get("additionalProperties", {})
        time_left()
        return {
            self.spent(key): self.build(
                declared.get(key, other), given.get(key, _ABSENT), key, depth + 1, variant
            )
            for key in order[: max(self.values_left, 0)]
        }

    def array(self, node: JSONObject, given: list[Any], name: str, depth: int, variant: int) -> Any:
        leading, rest = node.get("prefixItems", []), node.get("items", node.get("contains", {}))
        if isinstance(rest, list):
            leading, rest = rest, node.get("additionalItems", {})
        size = max(len(given), len(leading), node.get("minItems", 0), depth < SHALLOW)
        size = min(size, node.get("maxItems", size), len(leading) if rest is False else size)
        items: list[Any] = []
        for index in range(int(min(size, self.values_left))):
            schema = leading[index] if index < len(leading) else rest
            value = given[index] if index < len(given) else _ABSENT
            item = self.build(schema, value, name, depth + 1, variant)
            for retry in range(1, index + 2) if node.get("uniqueItems") else ():
                if item in items:
                    item = self.build(schema, _ABSENT, name, depth + 1, variant + retry)
            items.append(item)
        return items


def nest(values: dict[tuple[str, ...], Any]) -> JSONObject:
    """Values by field path as nested arguments. Under an array, a value is a list of items."""
    args: JSONObject = {}
    for path, value in values.items():
        if EACH not in path:
            _put(args, path, value)
        elif path.count(EACH) == 1 and path[0] != EACH:
            split = path.index(EACH)
            items = _put(args, path[:split], [])
            for index, item in enumerate(value):
                if not path[split + 1 :]:
                    items.append(item)
                    continue
                items.extend({} for _ in range(index + 1 - len(items)))
                _put(items[index], path[split + 1 :], item)
    return args


def _put(target: JSONObject, path: tuple[str, ...], value: Any) -> Any:
    for key in path[:-1]:
        target = target.setdefault(key, {})
    return target.setdefault(path[-1], value)


def _rotated(options: list[Any], variant: int) -> list[Any]:
    return options[variant % len(options) :] + options[: variant % len(options)]


def _plain_value(node: JSONObject, name: str, variant: int) -> Any:
    name_words = words.split(name[:100])
    usual = (
        [] if variant else [node.get("default"), example_in(node), *node.get("examples", ())[:1]]
    )
    if node["type"] == "boolean":
        return next((value for value in usual if isinstance(value, bool)), bool(variant % 2))
    by_word = [_BY_WORD[word] for word in name_words if word in _BY_WORD]
    if node["type"] == "string":
        known = [_BY_FORMAT.get(node.get("format", "")), _BY_KIND.get(kind_of(name_words, node))]
        text = next(v for v in (*known, *by_word, "example") if isinstance(v, str))
        made: Iterator[Any] = _strings(node, f"{text}{variant + 1}" if variant else text, variant)
    else:
        usual += [] if variant else [*by_word, 1]
        made = _numbers(node, variant)
    fallback: Any = "" if node["type"] == "string" else 0
    for value in (*usual, *islice(made, 1)):
        if fits(node, value):
            return value
    with suppress(TooCostlyError, OverflowError):
        return next((value for value in made if fits(node, value)), fallback)
    return fallback


def _strings(node: JSONObject, text: str, variant: int) -> Iterator[str]:
    least = int(min(node.get("minLength", 0), MOST_CHARACTERS))
    most = int(min(node.get("maxLength", MOST_CHARACTERS), MOST_CHARACTERS))
    yield text.ljust(least, "x")[-most:] if variant and most else text.ljust(least, "x")[:most]
    if pattern := node.get("pattern"):
        for choice in (*range(variant, variant + 4), 26, 52):
            shortest = patterns.example(pattern, 0, choice)
            missing = max(least - len(shortest), 0)
            for stretch in dict.fromkeys((max(missing, 2), missing, 0, missing // 2 + 1, 8)):
                yield patterns.example(pattern, stretch, choice)
            yield shortest.ljust(least, "x")
            yield shortest.rjust(least, "x")
        # Look-aheads usually ask for a mixture of kinds of character.
        yield "Aa1!".ljust(max(least, 12), "x")


def _numbers(node: JSONObject, variant: int) -> Iterator[int | float]:
    def bounds(*keys: str) -> list[Fraction]:
        return [Fraction(str(node[key])) for key in keys if type(node.get(key)) in (int, float)]

    yield variant + 1
    low = max(bounds("minimum", "exclusiveMinimum"), default=None)
    high = min(bounds("maximum", "exclusiveMaximum"), default=None)
    step = next(iter(bounds("multipleOf")), Fraction(1))
    step = Fraction(step.numerator) if node["type"] == "integer" else step
    if low is not None:
        steps = count(math.ceil(low / step))
    else:
        steps = count(1) if high is None else count(math.floor(high / step), -1)
    candidates = _rotated([n * step for n in islice(steps, variant + 3)], variant)
    if low is not None and high is not None:
        candidates.append((low + high) / 2)
    for number in candidates:
        yield int(number) if number.denominator == 1 else float(number)
