"""The dialects side by side."""

import re
from collections.abc import Iterable

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.course.facts import Fact
from courseapp.course.markup import render_inline
from courseapp.wire.dialects import DIALECTS
from courseapp.wire.dialects.base import Dialect

_JOINT = re.compile(r"(?<=\w)(?=[./\[])|(?<=[]}])(?=[.:/])|(?<=\w_)|(?<=[a-z]{4})(?=[A-Z])")


def render_table(title: str, facts: Iterable[Fact], current: Dialect | None = None) -> SafeString:
    rows = [
        (fact.label, [(DIALECTS[id], _breakable(value)) for id, value in fact.values.items()])
        for fact in facts
    ]
    context = {"title": title, "rows": rows, "dialects": DIALECTS.values(), "current": current}
    return SafeString(render_to_string("course/table.html", context))


def _breakable(value: str) -> SafeString:
    """Lets a long path wrap at its joints."""
    html = render_inline(value)
    return SafeString(re.sub(r"(?<=<code>)[^<]+", lambda code: _JOINT.sub("<wbr>", code[0]), html))
