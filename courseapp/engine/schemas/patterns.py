"""A schema's regular expressions, compiled by `regex` and matched against the clock."""

import re
from functools import lru_cache
from typing import Any

from courseapp.engine.schemas.budget import TooCostlyError, time_left

MAX_LENGTH = 2000
MAX_UNROLLED = 5000
MAX_DEPTH = 30
SECONDS = 0.25

_TOKEN = re.compile(
    r"\\[pPN]\{[\w= -]+\}|\\.|\[(?:\\.|[^\]\\])*\]|\{([0-9]+)(?:,[0-9]*)?\}|.", re.S
)
# Schemas use JavaScript's expressions. These are the tokens that mean something else in Python.
_JAVASCRIPT = {
    r"\d": "[0-9]",
    r"\w": "[A-Za-z0-9_]",
    "$": r"\Z",
    "{": r"\{",
    "[]": r"[^\s\S]",
    "[^]": r"[\s\S]",
}
# Comments, verbose mode and nested sets would hide the pattern's size from `_unrolled_size`.
_UNMEASURABLE = re.compile(r"\(\?(?:#|[a-zA-Z0-9-]*[xV])")


def syntax_fault(pattern: str) -> str | None:
    """Return why the text is no regular expression. One too costly to compile has no fault."""
    try:
        _compile(pattern)
    except ValueError as error:
        return str(error)
    except TooCostlyError:
        pass
    return None


def matches(pattern: str, text: str) -> bool:
    """Return whether the pattern occurs in the text. Raises `TooCostlyError` if it cannot tell."""
    try:
        return _compile(pattern).search(text, timeout=min(time_left(), SECONDS)) is not None
    except (TimeoutError, MemoryError, ValueError):
        raise TooCostlyError from None


def as_python(pattern: str) -> str:
    """Return the pattern in Python's syntax. Raises `TooCostlyError` if it is too big."""
    if len(pattern) > MAX_LENGTH or _UNMEASURABLE.search(pattern):
        raise TooCostlyError
    if _unrolled_size(pattern) > MAX_UNROLLED:
        raise TooCostlyError
    return _TOKEN.sub(_translated, pattern)


@lru_cache(maxsize=256)
def _compile(pattern: str) -> Any:
    # Imported late: it is slow to import, and absent where the helpers run in a browser.
    import regex

    try:
        return regex.compile(as_python(pattern), cache_pattern=False)
    except regex.error as error:
        raise ValueError(str(error)) from None
    except (OverflowError, RecursionError, RuntimeError, KeyError):
        raise TooCostlyError from None


def _translated(token: re.Match[str]) -> str:
    text = token[0]
    if text in _JAVASCRIPT or not text.startswith("[") or len(text) == 1:
        return _JAVASCRIPT.get(text, text)
    # Inside a set, Python gives meanings of its own to a bracket and to some doubled marks.
    return "[" + re.sub(r"(\\.)|[\[&~|]", lambda found: found[1] or f"\\{found[0]}", text[1:])


def _unrolled_size(pattern: str) -> int:
    """Return the pattern's length with its counted repeats written out.

    `regex` can time a match out, but not its compiler, which writes them out.
    """
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[0] == "(":
            groups.append(0)
            last = 0
        elif token[0] == ")" and len(groups) > 1:
            last = max(groups.pop(), 1)
            groups[-1] += last
        elif token[1] or token[0] in "+*?":
            extra = last * (int(token[1][:9]) if token[1] else token[0] == "+")
            groups[-1], last = groups[-1] + extra, last + extra
        else:
            groups[-1], last = groups[-1] + 1, 1
        if len(groups) > MAX_DEPTH or groups[-1] > MAX_UNROLLED:
            return MAX_UNROLLED + 1
    return sum(groups)
