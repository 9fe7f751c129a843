"""A unified diff of two JSON values."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice, takewhile
from operator import eq
from typing import Any

from pydantic_core import to_json

MAX_DIFF_LINES = 10_000
_CONTEXT = 3
# difflib is quadratic in the number of changes, so it is given this many lines at a time.
_WINDOW = 1_000


def pretty(value: Any) -> str:
    """Return the value as indented JSON. `json.dumps` takes ten times as long to indent."""
    return to_json(value, indent=2).decode()


def unified_diff(before: Any, after: Any, max_lines: int = MAX_DIFF_LINES) -> list[str]:
    """Return the diff's lines, and say in a last one if it goes on past `max_lines`."""
    hunks = _hunks(pretty(before).split("\n"), pretty(after).split("\n"))
    lines = list(islice(hunks, max_lines))
    if next(hunks, None):
        lines.append(f"The diff goes on. These are its first {max_lines:,} lines.")
    return ["--- original", "+++ repaired", *lines] if lines else []


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    i = j = 0
    while i < len(old) or j < len(new):
        a, b = old[i : i + _WINDOW], new[j : j + _WINDOW]
        shared = sum(takewhile(bool, map(eq, a, b)))
        if shared == len(a) == len(b) < _WINDOW:
            return
        if shared > _CONTEXT:
            i, j = i + shared - _CONTEXT, j + shared - _CONTEXT
            continue
        groups = list(SequenceMatcher(None, a, b).get_grouped_opcodes(_CONTEXT))
        if _WINDOW in (len(a), len(b)):
            # The window's edge cuts the last change short, so the next window takes it.
            groups = groups[:-1] or [groups[0][: len(groups[0]) // 2 + 1]]
        for group in groups:
            (_, a_start, _, b_start, _), (_, _, a_end, _, b_end) = group[0], group[-1]
            yield f"@@ -{i + a_start + 1},{a_end - a_start} +{j + b_start + 1},{b_end - b_start} @@"
            for tag, a1, a2, b1, b2 in group:
                yield from ((" " if tag == "equal" else "-") + line for line in a[a1:a2])
                if tag != "equal":
                    yield from (f"+{line}" for line in b[b1:b2])
        i, j = i + a_end, j + b_end
