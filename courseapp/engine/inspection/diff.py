"""A unified diff of two JSON values, in time that grows linearly with the number of messages."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby, takewhile
from operator import eq, itemgetter
from typing import Any

from pydantic_core import to_json

_CONTEXT = 3
# difflib is quadratic, so it is given only short stretches that are known to differ.
_MAX_STRETCH_LENGTH = 400
# Where a message, a tool or another field begins, in a bare list and in a body.
_BLOCK_IN_LIST = re.compile(r"\n(?! {3}| {2}\})")
_BLOCK_IN_BODY = re.compile(r"\n(?! {5}| {4}\})")

# "-", "+" or " ", and the text of the lines that it marks.
Marked = tuple[str, str]


def pretty(value: Any) -> str:
    """Return the value as indented JSON. `json.dumps` takes ten times as long to indent."""
    return to_json(value, indent=2).decode()


def unified_diff(before: Any, after: Any) -> list[str]:
    runs = [
        (sign, "\n".join(map(itemgetter(1), group)))
        for sign, group in groupby(_compare(_blocks(before), _blocks(after)), itemgetter(0))
    ]
    diff: list[str] = []
    # The open hunk, and the line on each side at which it starts.
    hunk: list[str] = []
    old = new = 1
    for at, (sign, text) in enumerate(runs):
        lines = text.split("\n")
        is_first, is_last = at == 0, at == len(runs) - 1
        if sign != " " or (len(lines) <= 2 * _CONTEXT and not (is_first or is_last)):
            hunk += (sign + line for line in lines)
            continue
        after_change = [] if is_first else lines[:_CONTEXT]
        before_change = [] if is_last else lines[-_CONTEXT:]
        old_size, new_size = _write(diff, hunk + [f" {line}" for line in after_change], old, new)
        skipped = len(lines) - len(after_change) - len(before_change)
        old, new = old + old_size + skipped, new + new_size + skipped
        hunk = [f" {line}" for line in before_change]
    _write(diff, hunk, old, new)
    return ["--- original", "+++ repaired", *diff] if diff else []


def _write(diff: list[str], hunk: list[str], old: int, new: int) -> tuple[int, int]:
    """Append a hunk under its heading, and return its size on each side."""
    signs = Counter(map(itemgetter(0), hunk))
    old_size, new_size = signs[" "] + signs["-"], signs[" "] + signs["+"]
    if hunk:
        diff += [f"@@ -{old},{old_size} +{new},{new_size} @@", *hunk]
    return old_size, new_size


def _blocks(value: Any) -> list[str]:
    return (_BLOCK_IN_LIST if isinstance(value, list) else _BLOCK_IN_BODY).split(pretty(value))


def _compare(old: list[str], new: list[str]) -> Iterator[Marked]:
    still_old, still_new = Counter(old), Counter(new)
    removed: list[str] = []
    added: list[str] = []
    i = j = 0
    while i < len(old) or j < len(new):
        a, b = (old[i] if i < len(old) else ""), (new[j] if j < len(new) else "")
        # A block that the new side has more of is an insertion; anything else went or moved.
        inserted = a != b and (not a or (bool(b) and still_new[b] > still_old[b]))
        if a == b:
            if removed or added:
                yield from _compare_lines(removed, added)
                removed, added = [], []
            yield " ", a
        elif inserted:
            added += b.split("\n")
        else:
            removed += a.split("\n")
        if not inserted:
            still_old[a] -= 1
            i += 1
        if inserted or a == b:
            still_new[b] -= 1
            j += 1
    yield from _compare_lines(removed, added)


def _compare_lines(old: list[str], new: list[str]) -> Iterator[Marked]:
    i = j = 0
    for old_start, new_start, size in _common_runs(old, new):
        same = old[old_start : old_start + size]
        runs = ("-", old[i:old_start]), ("+", new[j:new_start]), (" ", same)
        yield from ((sign, "\n".join(lines)) for sign, lines in runs if lines)
        i, j = old_start + size, new_start + size


def _common_runs(old: list[str], new: list[str]) -> list[tuple[int, int, int]]:
    """Return where each run of shared lines starts on each side, and its length."""
    # A mend is usually in one place, so difflib sees only what lies between the shared ends.
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    before, after = old[head : len(old) - tail], new[head : len(new) - tail]
    runs = [(0, 0, head)]
    if len(before) + len(after) <= _MAX_STRETCH_LENGTH and not set(before).isdisjoint(after):
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        runs += ((head + i, head + j, size) for i, j, size in blocks)
    return [*runs, (len(old) - tail, len(new) - tail, tail)]


def _shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(eq, old, new)))
