"""A schema's regular expressions: read, matched against the clock, and turned into examples.

A pattern is parsed here and written out again before `regex` sees it. That package can time a
match out, but it unrolls counted repeats while compiling, so their size must be known first.
"""

import re
import string
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from courseapp.engine.schemas.budget import TooCostlyError, time_left

LONGEST = 2000
MOST_UNROLLED = 5000
DEEPEST = 30
SECONDS = 0.25

_TOKEN = re.compile(
    r"""(?P<open>\((?:\?(?:[:=!]|<[=!]|P?<\w+>))?)
    | (?P<repeat>(?:[*+?]|\{(?P<least>[0-9]+)(?:,[0-9]*)?\})\??)
    | (?P<set>\[(?:\\.|[^\]\\])*\])
    | (?P<escape>\\(?:[pP]\{[\w=]+\}|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.))
    | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_FLAGS = re.compile(r"\(\?[ims]+\)")
_ASCII = {r"\d": "[0-9]", r"\w": "[A-Za-z0-9_]"}
_ALPHABET = string.ascii_lowercase + string.ascii_uppercase + "1234567890" + "-_. @/:+#"
_ZERO_WIDTH = ("^", r"\Z", r"\A", r"\z", r"\b", r"\B")


@dataclass(slots=True)
class _Piece:
    # A single character's pattern, or the bracket that opens a group.
    source: str
    branches: list[list["_Piece"]] | None = None
    repeat: str = ""
    least: int = 1


def syntax_fault(pattern: str) -> str | None:
    try:
        _parse(pattern)
    except ValueError as error:
        return str(error)
    except TooCostlyError:
        pass
    return None


def matches(pattern: str, text: str) -> bool:
    try:
        return _compile(pattern).search(text, timeout=min(time_left(), SECONDS)) is not None
    except (TimeoutError, MemoryError):
        raise TooCostlyError from None


def example(pattern: str, stretch: int = 0, variant: int = 0) -> str:
    """Text that probably matches. `stretch` lengthens the first repeat that has no limit."""
    _compile(pattern)
    spare = [stretch]

    def spell(piece: _Piece) -> str:
        times = piece.least
        if spare[0] and (limit := _most(piece)) > times:
            extra = min(spare[0], limit - times)
            times, spare[0] = times + extra, spare[0] - extra
        if piece.branches is None:
            return _character(piece.source, variant) * times
        if piece.source[-1] in "=!":
            return ""
        text = "".join(map(spell, piece.branches[variant % len(piece.branches)]))
        return (text * min(times, MOST_UNROLLED))[:MOST_UNROLLED]

    return spell(_parse(pattern))


def _most(piece: _Piece) -> int:
    if piece.repeat.startswith(("*", "+")) or ",}" in piece.repeat:
        return MOST_UNROLLED
    limit = re.search(r",([0-9]{1,9})\}", piece.repeat)
    return int(limit[1]) if limit else piece.least


def _character(source: str, variant: int) -> str:
    if source in _ZERO_WIDTH:
        return ""
    options = _options(source)
    return options[variant % len(options)]


@lru_cache(maxsize=512)
def _options(source: str) -> str:
    import regex

    try:
        return "".join(regex.findall(source, _ALPHABET)) or source.removesuffix("]")[-1:] or "]"
    except regex.error:
        # A back-reference means nothing away from its group.
        return "a"


@lru_cache(maxsize=64)
def _compile(pattern: str) -> Any:
    import regex

    try:
        tree = _parse(pattern)
        if _unrolled(tree) > MOST_UNROLLED:
            raise TooCostlyError
        flags = _FLAGS.match(pattern)
        return regex.compile((flags[0] if flags else "") + _write(tree), cache_pattern=False)
    except (regex.error, ValueError, OverflowError):
        raise TooCostlyError from None


def _parse(pattern: str) -> _Piece:
    if len(pattern) > LONGEST:
        raise TooCostlyError
    groups: list[list[list[_Piece]]] = [[[]]]
    flags = _FLAGS.match(pattern)
    for token in _TOKEN.finditer(pattern, flags.end() if flags else 0):
        text, pieces = token[0], groups[-1][-1]
        if token["open"]:
            if len(groups) > DEEPEST or pattern.startswith("(?", token.end() - 1):
                raise TooCostlyError
            groups.append([[]])
            pieces.append(_Piece(text, groups[-1]))
        elif token["repeat"]:
            _repeat(pieces, token)
        elif text == "|":
            groups[-1].append([])
        elif text == ")" and len(groups) > 1:
            groups.pop()
        else:
            pieces.append(_Piece(_atom(token)))
    if len(groups) > 1:
        raise ValueError("a ( is never closed")
    return _Piece("(?:", groups[0])


def _repeat(pieces: list[_Piece], token: re.Match[str]) -> None:
    if not pieces:
        raise ValueError(f"{token[0]} has nothing to repeat")
    if pieces[-1].repeat:
        raise TooCostlyError
    pieces[-1].repeat = token[0]
    pieces[-1].least = int(token["least"] or token[0].startswith("+"))


def _atom(token: re.Match[str]) -> str:
    text = token[0]
    if token["set"]:
        empty = {"[]": r"[^\s\S]", "[^]": r"[\s\S]"}
        return empty.get(text) or "[" + re.sub(r"(\\.)|\[", lambda m: m[1] or r"\[", text[1:])
    if token["escape"]:
        return _ASCII.get(text, text)
    if text in ")[\\":
        raise ValueError(f"a {text} has no partner")
    return {"$": r"\Z", "^": "^", ".": "."}.get(text) or re.escape(text)


def _write(piece: _Piece) -> str:
    if piece.branches is None:
        return piece.source + piece.repeat
    inside = "|".join("".join(map(_write, branch)) for branch in piece.branches)
    return f"{piece.source}{inside}){piece.repeat}"


def _unrolled(piece: _Piece) -> int:
    inside = sum(_unrolled(child) for branch in piece.branches or [] for child in branch)
    return max(inside, 1) * (piece.least + 1 if piece.repeat else 1)
