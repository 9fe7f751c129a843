"""An inspection as the page shows it. A long request is shown in part, around its faults."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.inspection.diff import pretty, unified_diff
from courseapp.engine.inspection.inspection import Inspection
from courseapp.engine.inspection.summary import Group, by_rule, tally
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.convert import Conversion
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.repair import Repair, why_left
from courseapp.engine.wire.transcript import Path
from courseapp.practice.inspector.drawing import Drawing, draw
from courseapp.web.ui.code import listing, render_code
from courseapp.web.ui.payload import render_payload

# In characters of compact JSON. Highlighting makes about ten times as much HTML.
_LONGEST_HIGHLIGHTED = 60_000
_LONGEST_EXCERPT = 6_000
_MOST_EXCERPTS = 12
_MOST_MARKS = 200
_MOST_DIFF_LINES = 600


@dataclass
class Report:
    inspection: Inspection
    target: Dialect | None = None
    convert_repaired: bool = True

    @cached_property
    def groups(self) -> list[Group]:
        return by_rule(self.inspection.findings)

    @property
    def tally(self) -> str:
        return tally(self.inspection.findings)

    @property
    def tone(self) -> str:
        return "bad" if self.inspection.errors else "warn" if self.groups else "good"

    @cached_property
    def drawing(self) -> Drawing:
        return draw(self.inspection.request, self.inspection.dialect, self.inspection.findings)

    @cached_property
    def is_long(self) -> bool:
        return len(jsontext.dump(self.inspection.body)) > _LONGEST_HIGHLIGHTED

    @cached_property
    def listings(self) -> list[SafeString]:
        """The JSON with each finding at its place: all of it, or the pieces that have one."""
        body = self.inspection.body
        marks: dict[Path, str] = {}
        for finding in self.inspection.findings[:_MOST_MARKS]:
            marks[finding.path] = f"{marks.get(finding.path, '')} {finding.explanation}".strip()
        if self.is_long:
            places = dict.fromkeys(self._excerpt_at(path) for path in [*marks][:_MOST_EXCERPTS])
            roots = [place for place in places if place is not None]
        else:
            roots = [(self.inspection.dialect.history_key,) if self.inspection.bare else ()]
        return [
            render_payload(
                _value_at(body, root),
                title=format_path(root) or "Request body",
                marks={p[len(root) :]: note for p, note in marks.items() if p[: len(root)] == root},
            )
            for root in roots
        ]

    @cached_property
    def repair(self) -> Repair:
        return self.inspection.repair()

    @cached_property
    def left(self) -> list[tuple[Group, str]]:
        return [(group, why_left(group.rule.id)) for group in by_rule(self.repair.left)]

    def diff(self) -> SafeString:
        given = self.inspection.as_given
        lines = unified_diff(given(self.inspection.body), given(self.repair.body))
        whole = len(lines) <= _MOST_DIFF_LINES
        title = "What changed" if whole else f"What changed: the first {_MOST_DIFF_LINES} lines"
        return render_code("\n".join(lines[:_MOST_DIFF_LINES]), "diff", title=title)

    def repaired(self) -> SafeString:
        given = self.inspection.as_given
        return self._whole(given(self.repair.body), "Repaired request", given(self.inspection.body))

    @cached_property
    def conversion(self) -> Conversion | None:
        if self.target is None:
            return None
        body = self.repair.body if self.convert_repaired else self.inspection.body
        return self.inspection.convert(body, self.target)

    def converted(self) -> SafeString:
        assert self.conversion is not None
        assert self.target is not None
        return self._whole(self.conversion.body, self.target.label)

    def _whole(self, value: Any, title: str, previous: Any = None) -> SafeString:
        if not self.is_long:
            return render_payload(value, title=title, previous=previous, fold=False)
        return listing(format_html('<pre class="code" tabindex="0">{}</pre>', pretty(value)), title)

    def _excerpt_at(self, path: Path) -> Path | None:
        """The widest value around a fault that is short enough to show: usually its message."""
        for end in range(min(2, len(path)), len(path) + 1):
            if len(jsontext.dump(_value_at(self.inspection.body, path[:end]))) <= _LONGEST_EXCERPT:
                return path[:end]
        return None


def _value_at(value: Any, path: Path) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            # Gemini takes a lone object for a list of one, so a path may have a step too many.
            continue
    return value
