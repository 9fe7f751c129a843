"""Single values: whether a schema allows one, and a plausible one that it does."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, count, islice
from typing import Any

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.fields import example_in, kind_of
from courseapp.engine.mock.reading.quantities import TODAY
from courseapp.engine.schemas import argument_problems, pattern_examples, patterns
from courseapp.engine.schemas.budget import TooCostlyError
from courseapp.engine.wire.transcript import JSONObject

MAX_CHARACTERS = 100_000

_BY_FORMAT = {
    "duration": "PT1H",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "time": "09:00:00Z",
    "uuid": "3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b",
}
_FORMS = {
    "date": r"\d{4}-\d\d-\d\d",
    "date-time": r"\d{4}-\d\d-\d\dT\d\d:\d\d:[\d.]+(?:Z|[+-]\d\d:\d\d)",
    "duration": r"P\w+",
    "email": r"[^@\s]+@[^@\s]+",
    "hostname": r"[A-Za-z0-9.-]+",
    "ipv4": r"(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}",
    "ipv6": r"[0-9a-f]*:[0-9a-f]*:[0-9a-f:]*",
    "time": r"\d\d:\d\d:[\d.]+(?:Z|[+-]\d\d:\d\d)",
    "uri": r"[a-z]+:\S+",
    "uuid": r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}",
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
# Under an old draft, both spellings of an exclusive bound are understood.
_ANY_DRAFT = "http://json-schema.org/draft-04/schema#"
_LIMITS = frozenset(
    {"exclusiveMaximum", "exclusiveMinimum", "maximum", "minimum", "multipleOf", "not"}
)


def fits(node: JSONObject, value: object) -> bool:
    """Tell whether a folded schema allows this plain value, mostly without a validator."""
    if "const" in node or "enum" in node:
        options = [node["const"]] if "const" in node else node["enum"]
        if not any(value == option and type(value) is type(option) for option in options):
            return False
        if node["type"] == "string" and not isinstance(value, str):
            return True
    if isinstance(value, str):
        return node["type"] == "string" and _string_fits(node, value)
    allowed = {bool: ("boolean",), int: ("integer", "number"), float: ("number",)}
    if node["type"] not in allowed.get(type(value), ()):
        return False
    limits = {key: node[key] for key in _LIMITS & node.keys()}
    if limits.keys() <= {"minimum", "maximum"}:
        return bool(limits.get("minimum", -math.inf) <= value <= limits.get("maximum", math.inf))
    return not argument_problems({"$schema": _ANY_DRAFT, **limits}, value)


def _string_fits(node: JSONObject, text: str) -> bool:
    if not node.get("minLength", 0) <= len(text) <= node.get("maxLength", math.inf):
        return False
    if (form := _FORMS.get(node.get("format", ""))) and not re.fullmatch(form, text[:300]):
        return False
    try:
        return "pattern" not in node or patterns.matches(node["pattern"], text)
    except TooCostlyError:
        return False


def rotated(options: list[Any], variant: int) -> list[Any]:
    return options[variant % len(options) :] + options[: variant % len(options)]


def plain_value(node: JSONObject, name: str, variant: int) -> Any:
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
        made: Iterator[Any] = chain(_strings(node, _varied(text, variant), variant), [text])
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


def _varied(text: str, variant: int) -> str:
    """Return another value of the same form, for lists that must not repeat."""
    if not variant or not text[-1].isdigit():
        return f"{text}{variant + 1}" if variant else text
    return f"{text[:-1]}{int(text[-1]) + variant}"


def _strings(node: JSONObject, text: str, variant: int) -> Iterator[str]:
    least = int(min(node.get("minLength", 0), MAX_CHARACTERS))
    most = int(min(node.get("maxLength", MAX_CHARACTERS), MAX_CHARACTERS))
    yield text.ljust(least, "x")[-most:] if variant and most else text.ljust(least, "x")[:most]
    if pattern := node.get("pattern"):
        for choice in (*range(variant, variant + 4), 26, 52):
            shortest = pattern_examples.example(pattern, 0, choice)
            missing = max(least - len(shortest), 0)
            for stretch in dict.fromkeys((max(missing, 2), missing, 0, missing // 2 + 1, 8)):
                yield pattern_examples.example(pattern, stretch, choice)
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
    candidates = rotated([n * step for n in islice(steps, variant + 3)], variant)
    if low is not None and high is not None:
        candidates.append((low + high) / 2)
    for number in candidates:
        yield int(number) if number.denominator == 1 else float(number)
