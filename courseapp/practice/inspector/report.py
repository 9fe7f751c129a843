"""An inspection as the page shows it. However long the request, the page stays small."""

from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Any

from django.utils.functional import cached_property
from django.utils.safestring import SafeString
from django.utils.text import Truncator

from courseapp.engine.inspection.diff import unified_diff
from courseapp.engine.inspection.outcomes import Inspection, Judgement, ListedExchange
from courseapp.engine.inspection.summary import Group, by_rule, tally
from courseapp.engine.inspection.thread_repair import update_state_call
from courseapp.engine.inspection.tool_support import ToolSupport
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.convert import Conversion, Loss
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import Change, Repair
from courseapp.engine.wire.transcript import Path
from courseapp.practice.inspector.drawing import draw
from courseapp.web.ui.code import render_code
from courseapp.web.ui.payload import render_payload

# In characters of compact JSON. Highlighting makes about ten times as much HTML.
_MAX_SHOWN_LENGTH = 30_000
_MAX_EXCERPT_LENGTH = 3_000
_MAX_EXCERPTS = 8
_MAX_MARKS = 200
_MAX_CHANGES = 5
_MAX_ROWS = 200
_MAX_DIFF_LINES = 300
_MAX_DIFF_LINE_LENGTH = 300
_TONES = {"errors": "bad", "sound": "good", "no-tool-use": "info"}


@dataclass
class Report:
    judgement: Judgement

    def __post_init__(self) -> None:
        # The repair edits the decoded request, so this cannot wait for the template.
        judged = self.judgement
        self.understood = judged.understood
        self.drawing = draw(
            judged.request, judged.dialect, self.findings_here, joined=self.is_request
        )
        if self.reply:
            self.drawing.rows += self.reply.drawing.rows

    @property
    def is_request(self) -> bool:
        return isinstance(self.judgement, Inspection)

    @cached_property
    def groups(self) -> list[Group]:
        return by_rule(self.judgement.findings)

    @property
    def tally(self) -> str:
        return tally(self.judgement.findings)

    @property
    def tone(self) -> str:
        if self.judgement.verdict == "sound" and not self.judgement.asks_for_symptom:
            return "info"
        return _TONES.get(self.judgement.verdict, "warn")

    @cached_property
    def findings_here(self) -> list[Finding]:
        """Return the findings whose paths lead into this judgement's own body."""
        return [f for f in self.judgement.findings if f.in_reply != self.is_request]

    @cached_property
    def reply(self) -> "Report | None":
        reply = self.judgement.reply if isinstance(self.judgement, Inspection) else None
        return Report(reply) if reply else None

    @cached_property
    def exchanges(self) -> list[ListedExchange]:
        """Return the exchanges to list. Of very many, those with something wrong come first."""
        every = self.judgement.exchanges
        telling = sorted(every, key=lambda listed: (not listed.is_shown, not listed.rules))
        return sorted(telling[:_MAX_ROWS], key=lambda listed: listed.number)

    @cached_property
    def tools(self) -> list[ToolSupport]:
        """Return the tools to list, with those that a provider refuses first."""
        every = self.judgement.support if isinstance(self.judgement, Inspection) else []
        return sorted(every, key=lambda tool: not any(tool.refusals.values()))[:_MAX_ROWS]

    @cached_property
    def is_long(self) -> bool:
        return _is_long(self.judgement.body)

    @cached_property
    def listings(self) -> list[SafeString]:
        """Return the JSON with each finding at its place: all of it, or the faulty pieces."""
        judged = self.judgement
        # One of each kind comes before a second of any.
        in_turn = chain.from_iterable(
            zip_longest(*(group.findings for group in by_rule(self.findings_here)))
        )
        marks = {path: "This was not understood." for path in judged.unread[:_MAX_MARKS] if path}
        for finding in islice(filter(None, in_turn), _MAX_MARKS):
            marks[finding.path] = f"{marks.get(finding.path, '')} {finding.explanation}".strip()
        if self.is_long:
            places = dict.fromkeys(self._excerpt_at(path) for path in [*marks][:_MAX_EXCERPTS])
            roots = [place for place in places if place is not None]
        else:
            is_bare = isinstance(judged, Inspection) and judged.bare
            roots = [(judged.dialect.history_key,) if is_bare else ()]
        return [
            render_payload(
                _value_at(judged.body, root),
                title=format_path(root) or ("Request body" if self.is_request else "Reply"),
                marks={p[len(root) :]: note for p, note in marks.items() if p[: len(root)] == root},
            )
            for root in roots
        ]

    def _excerpt_at(self, path: Path) -> Path | None:
        """Return the widest place around a fault that is short enough: usually its message."""
        for end in range(min(2, len(path)), len(path) + 1):
            if (
                len(jsontext.dump(_value_at(self.judgement.body, path[:end])))
                <= _MAX_EXCERPT_LENGTH
            ):
                return path[:end]
        return None


@dataclass
class Rewrite:
    """The repair of a request, and its conversion if a target was chosen."""

    inspection: Inspection
    target: Dialect | None
    from_repaired: bool

    @cached_property
    def repair(self) -> Repair:
        return self.inspection.repair(spend_request=True)

    @property
    def repaired_value(self) -> Any:
        return self.inspection.as_given(self.repair.body)

    @cached_property
    def changes(self) -> list[tuple[list[Change], int]]:
        """Return, for each rule, its first few changes and the number of the rest."""
        groups: dict[str, list[Change]] = {}
        for change in self.repair.changes:
            groups.setdefault(change.rule, []).append(change)
        return [(made[:_MAX_CHANGES], len(made[_MAX_CHANGES:])) for made in groups.values()]

    @cached_property
    def left(self) -> list[tuple[Group, str]]:
        return [(group, group.rule.why_left) for group in by_rule(self.repair.left)]

    def update_state(self) -> SafeString | None:
        program = update_state_call(self.inspection, self.repair)
        if program is None or len(program) > _MAX_SHOWN_LENGTH:
            return None
        return render_code(program, "python", title="Mend the stored thread")

    def diff(self) -> SafeString:
        original = self.inspection.as_given(self.inspection.body)
        lines = unified_diff(original, self.repaired_value, _MAX_DIFF_LINES)
        shown = (Truncator(line).chars(_MAX_DIFF_LINE_LENGTH) for line in lines)
        return render_code("\n".join(shown), "diff", title="What changed")

    def repaired(self) -> SafeString | None:
        original = self.inspection.as_given(self.inspection.body)
        return _unless_long(self.repaired_value, "Repaired request", original)

    @cached_property
    def conversion(self) -> Conversion | None:
        if self.target is None:
            return None
        body = self.repair.body if self.from_repaired else self.inspection.body
        return self.inspection.convert(body, self.target)

    @cached_property
    def refusals(self) -> list[Group]:
        return by_rule(self.conversion.refusals) if self.conversion else []

    @cached_property
    def losses(self) -> list[Loss]:
        """Return what did not carry over, apart from the refusals."""
        every = self.conversion.losses if self.conversion else []
        return [loss for loss in every if " will refuse this. " not in loss.message]

    def converted(self) -> SafeString | None:
        assert self.conversion is not None
        assert self.target is not None
        return _unless_long(self.conversion.body, self.target.label)


def _is_long(value: Any) -> bool:
    return len(jsontext.dump(value)) > _MAX_SHOWN_LENGTH


def _unless_long(value: Any, title: str, previous: Any = None) -> SafeString | None:
    if _is_long(value):
        return None
    return render_payload(value, title=title, previous=previous, fold=False)


def _value_at(value: Any, path: Path) -> Any:
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            # Gemini takes a lone object for a list of one, so a path may have a step too many.
            continue
    return value
