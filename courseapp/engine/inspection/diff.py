"""A unified diff of two JSON values, in time that grows linearly with the number of messages."""

import json
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

_CONTEXT = 3
# difflib is quadratic, so it is given only short stretches that are known to differ.
_LONGEST_STRETCH = 400

Block = tuple[str, ...]
# A line, after "-", "+" or " ".
Marked = tuple[str, str]


def pretty(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False)


def unified_diff(before: Any, after: Any) -> list[str]:
    marked = list(_compare(_blocks(before), _blocks(after)))
    changed = [at for at, (sign, _) in enumerate(marked) if sign != " "]
    hunks: list[list[int]] = []
    for at in changed:
        if not hunks or at - _CONTEXT > hunks[-1][1]:
            hunks.append([max(at - _CONTEXT, 0), 0])
        hunks[-1][1] = at + _CONTEXT + 1
    lines = ["--- original", "+++ repaired"] if hunks else []
    old = new = 1
    seen = 0
    for start, end in hunks:
        old, new = old + start - seen, new + start - seen
        signs = Counter(sign for sign, _ in marked[start:end])
        old_size, new_size = signs[" "] + signs["-"], signs[" "] + signs["+"]
        lines.append(f"@@ -{old},{old_size} +{new},{new_size} @@")
        lines += (sign + line for sign, line in marked[start:end])
        old, new, seen = old + old_size, new + new_size, end
    return lines


def _blocks(value: Any) -> list[Block]:
    """The value's lines, in a block for each message, tool or other field."""
    deeper = " " * (3 if isinstance(value, list) else 5)
    blocks: list[list[str]] = []
    for line in pretty(value).split("\n"):
        if line.startswith((deeper, f"{deeper[1:]}}}")):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return [tuple(block) for block in blocks]


def _compare(old: list[Block], new: list[Block]) -> Iterator[Marked]:
    still_old, still_new = Counter(old), Counter(new)
    removed: list[str] = []
    added: list[str] = []
    i = j = 0
    while i < len(old) or j < len(new):
        a, b = (old[i] if i < len(old) else ()), (new[j] if j < len(new) else ())
        if a == b:
            yield from _compare_lines(removed, added)
            yield from ((" ", line) for line in a)
            removed, added = [], []
            takes_old = takes_new = True
        else:
            # A block that the new side has more of is an insertion; anything else went or moved.
            takes_new = not a or (bool(b) and still_new[b] > still_old[b])
            takes_old = not takes_new
            removed += a * takes_old
            added += b * takes_new
        still_old[a] -= takes_old
        still_new[b] -= takes_new
        i, j = i + takes_old, j + takes_new
    yield from _compare_lines(removed, added)


def _compare_lines(old: list[str], new: list[str]) -> Iterator[Marked]:
    refine = old and new and len(old) + len(new) <= _LONGEST_STRETCH
    common = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks() if refine else []
    i = j = 0
    for old_start, new_start, size in [*common, (len(old), len(new), 0)]:
        yield from (("-", line) for line in old[i:old_start])
        yield from (("+", line) for line in new[j:new_start])
        yield from ((" ", line) for line in old[old_start : old_start + size])
        i, j = old_start + size, new_start + size
