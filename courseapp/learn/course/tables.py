"""The dialects side by side."""

import re
from collections.abc import Iterable

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.facts import Fact
from courseapp.learn.course.markup import render_inline

_PATH_JOINT = re.compile(r"(?<=\w)(?=[./\[])|(?<=[]}])(?=[.:/])")
_NAME_JOINT = re.compile(r"(?<=_)|(?<=[a-z])(?=[A-Z])")
_WIDER_THAN_A_CELL = re.compile(r"\w{21,}")


def render_table(title: str, facts: Iterable[Fact], current: Dialect | None = None) -> SafeString:
    rows = [
        (fact.label, [(DIALECTS[id], _breakable(value)) for id, value in fact.values.items()])
        for fact in facts
    ]
    context = {"title": title, "rows": rows, "dialects": DIALECTS.values(), "current": current}
    return SafeString(render_to_string("course/table.html", context))


def _breakable(value: str) -> SafeString:
    """Let a path wrap between its names, and inside a name only if it cannot fit."""
    html = re.sub(
        r"(?<=<code>)[^<]+", lambda code: _PATH_JOINT.sub("<wbr>", code[0]), render_inline(value)
    )
    return SafeString(_WIDER_THAN_A_CELL.sub(lambda name: _NAME_JOINT.sub("<wbr>", name[0]), html))
