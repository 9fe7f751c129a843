import re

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
