"""Text that fits a regular expression, for a mock model that has to invent a value."""

import re
import string
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from courseapp.engine.schemas.budget import TooCostlyError
from courseapp.engine.schemas.patterns import MAX_UNROLLED, as_python

_ALPHABET = string.ascii_lowercase + string.ascii_uppercase + "1234567890" + "-_. @/:+#"
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
# The standard library's parser, which is the only one that gives a tree, lacks these.
_PROPERTY = re.compile(r"\\p\{(\w*)[^}]*\}")
_NAMED_GROUP = re.compile(r"\(\?<(?=\w)")


def example(pattern: str, stretch: int = 0, variant: int = 0) -> str:
    """Return text that probably matches. `stretch` lengthens the first repeats that have room."""
    spare = stretch

    def spell(nodes: Any) -> str:
        return "".join(spell_one(str(kind), value) for kind, value in nodes)

    def spell_one(kind: str, value: Any) -> str:
        nonlocal spare
        if kind.endswith("_REPEAT"):
            least, most, inside = value
            extra = min(spare, most - least, MAX_UNROLLED)
            spare -= extra
            return (spell(inside) * int(least + extra))[:MAX_UNROLLED]
        if kind == "SUBPATTERN":
            return spell(value[-1])
        if kind == "BRANCH":
            return spell(value[1][variant % len(value[1])])
        options = _characters(kind, value)
        return options[variant % len(options)] if options else ""

    return spell(_tree(pattern))


@lru_cache(maxsize=64)
def _tree(pattern: str) -> Any:
    plain = _PROPERTY.sub(lambda found: _stand_in(found[1]), as_python(pattern))
    try:
        return _parser.parse(_NAMED_GROUP.sub("(?P<", plain))
    except (re.error, OverflowError, Warning):
        raise TooCostlyError from None


def _stand_in(unicode_property: str) -> str:
    return "1" if unicode_property.startswith("N") else "A" if unicode_property == "Lu" else "a"


def _characters(kind: str, value: Any) -> str:
    """Return the characters that a node could be; none for an anchor or a look-around."""
    if kind == "LITERAL":
        return chr(value)
    if kind == "NOT_LITERAL":
        return _ALPHABET.replace(chr(value), "")
    if kind != "IN":
        return _ALPHABET if kind == "ANY" else ""
    is_negated = str(value[0][0]) == "NEGATE"
    members = [(str(kind), inner) for kind, inner in value[is_negated:]]
    held = {character for member in members for character in _held(*member)}
    usual = "".join(character for character in _ALPHABET if (character in held) != is_negated)
    return usual or "".join(sorted(held))


def _held(kind: str, value: Any) -> str:
    """Return the usual characters in one member of a set, or else its first."""
    if kind == "CATEGORY":
        name = str(value).rpartition("_")[2]
        escape = _CATEGORIES[name].upper() if "NOT" in str(value) else _CATEGORIES[name]
        return "".join(re.findall(escape, _ALPHABET))
    low, high = value if kind == "RANGE" else (value, value)
    return "".join(char for char in _ALPHABET if low <= ord(char) <= high) or chr(low)
