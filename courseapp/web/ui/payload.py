"""A JSON payload as the course shows it: highlighted, with its news and its faults marked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.engine.wire.transcript import Path
from courseapp.web.ui.chips import printable
from courseapp.web.ui.code import listing
from courseapp.web.ui.json_lines import Line, lines

_DECLARATIONS = (("tools",), ("toolConfig",))
_FOLD_OVER = 32
_NEW_BADGE = SafeString('<span class="badge good" title="Marked lines are new">new</span>')


def render_payload(
    value: Any,
    *,
    title: str = "JSON",
    previous: Any = None,
    marks: Mapping[Path, str] | None = None,
    focus: Iterable[Path] = (),
    fold: bool = True,
) -> SafeString:
    """Render JSON with notes on the faults at `marks`, and highlights at `focus`.

    A note may be empty. `fold` hides long declarations.
    """
    laid_out = lines(value)
    shown = {line.path for line in laid_out}
    changes = () if previous is None else _changes(value, previous, ())
    tones = {_nearest(path, shown): "new" for path in changes}
    badge = _NEW_BADGE if tones else ""
    tones |= {_nearest(path, shown): "focus" for path in focus}
    notes: dict[Path, list[str]] = {}
    for path, note in (marks or {}).items():
        notes.setdefault(_nearest(path, shown), []).extend([note] if note else [])
    tones |= dict.fromkeys(notes, "marked")
    fold = fold and isinstance(value, dict) and len(value) > 2
    html = []
    for section, group in groupby(laid_out, key=lambda line: line.path[:1]):
        rows = [_row(line, tones, notes) for line in group]
        touched = any(path[:1] == section for path in tones)
        longest = _FOLD_OVER if previous is None else 5
        if fold and section in _DECLARATIONS and len(rows) > longest and not touched:
            rows[1:-1] = [_folded(rows[1:-1], unchanged=previous is not None)]
        html += rows
    body = SafeString(f'<div class="code" tabindex="0">{"".join(html)}</div>')
    return listing(body, title, badge)


def _row(line: Line, tones: Mapping[Path, str], notes: Mapping[Path, list[str]]) -> str:
    # A mark on the whole body would paint every line, so the root tones only its own.
    ancestry = [line.path[:end] for end in range(len(line.path), 0, -1)] or [()]
    html: str = line.render(next((tones[path] for path in ancestry if path in tones), ""))
    opens = line.html.endswith(("{", "["))
    for note in () if opens else notes.get(line.path, ()):
        html += format_html('<div class="code-note">{}</div>', printable(note))
    return html


def _folded(rows: list[str], *, unchanged: bool) -> str:
    summary = f"{len(rows)} lines of declarations{', sent again unchanged' if unchanged else ''}"
    return f"<details><summary>{summary}</summary>{''.join(rows)}</details>"


def _nearest(path: Path, shown: set[Path]) -> Path:
    """Find the closest enclosing value that has a line of its own."""
    return next(path[:end] for end in range(len(path), -1, -1) if path[:end] in shown)


def _changes(value: Any, previous: Any, path: Path) -> Iterator[Path]:
    if value == previous:
        return
    if isinstance(value, dict) and isinstance(previous, dict):
        for key, item in value.items():
            if key in previous:
                yield from _changes(item, previous[key], (*path, key))
            else:
                yield (*path, key)
    elif isinstance(value, list) and isinstance(previous, list):
        # By value, not position: trimming a history moves messages without making them new.
        earlier = Counter(map(repr, previous))
        for index, text in enumerate(map(repr, value)):
            earlier[text] -= 1
            if earlier[text] < 0:
                yield (*path, index)
    else:
        yield path
