import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from courseapp.engine.inspection.diff import pretty, unified_diff

_bodies = st.lists(st.dictionaries(st.sampled_from("abc"), st.integers(0, 2)), max_size=12).map(
    lambda messages: {"model": "m", "messages": messages}
)


def patched(lines, diff):
    result, at = [], 0
    for line in diff[2:]:
        if hunk := re.match(r"@@ -(\d+),\d+ \+(\d+)", line):
            result += lines[at : int(hunk[1]) - 1]
            at = int(hunk[1]) - 1
            assert len(result) == int(hunk[2]) - 1
            continue
        if line[0] != "+":
            assert lines[at] == line[1:]
            at += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + lines[at:]


@given(_bodies, _bodies)
def test_applying_the_diff_gives_the_new_value(before, after):
    diff = unified_diff(before, after)
    assert patched(pretty(before).split("\n"), diff) == pretty(after).split("\n")


def test_only_changed_lines_are_marked():
    before = [{"id": number, "text": "same"} for number in range(50)]
    after = [*before[:20], {"id": -1, "text": "same"}, *before[21:]]
    changed = [line for line in unified_diff(before, after)[2:] if line[0] in "+-"]
    assert changed == ['-    "id": 20,', '+    "id": -1,']
    assert unified_diff(before, before) == []


@pytest.mark.parametrize("every", [1, 7, 249, 1200])
def test_a_long_diff_marks_only_what_was_added(every):
    before = [{"id": number, "text": "same"} for number in range(1500)]
    after = []
    for item in before:
        after += [item, {"added": item["id"]}] if item["id"] % every == 0 else [item]
    diff = unified_diff(before, after, max_lines=20_000)
    assert patched(pretty(before).split("\n"), diff) == pretty(after).split("\n")
    assert not [line for line in diff[2:] if line[0] == "-"]


def test_a_diff_that_is_cut_short_says_so():
    diff = unified_diff(list(range(100)), [], max_lines=10)
    assert diff[12:] == ["The diff goes on. These are its first 10 lines."]
