"""Each rule with the error messages that it explains."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Severity
from courseapp.engine.wire.rules.rule import Rule, Template
from courseapp.learn.course.lessons import Lesson, find_lesson


@dataclass(frozen=True)
class Wording:
    template: Template
    dialects: list[Dialect]

    @property
    def html(self) -> SafeString:
        # `next` says how the index is worked out. To a reader it is just a number.
        text = escape(self.template.text.replace("{next}", "{n}"))
        return SafeString(re.sub(r"\{(\w+)\}", r"<var>\1</var>", text))


@dataclass(frozen=True)
class Entry:
    rule: Rule

    @property
    def lesson(self) -> Lesson | None:
        return find_lesson(self.rule.lesson)

    @property
    def severities(self) -> list[tuple[Dialect, Severity | None]]:
        return [(dialect, self.rule.severity(dialect)) for dialect in DIALECTS.values()]

    @property
    def wordings(self) -> list[Wording]:
        """Each message once, with the dialects that give it; providers' own words first."""
        givers: dict[Template, list[Dialect]] = {}
        for dialect in DIALECTS.values():
            for template in self.rule.templates(dialect):
                givers.setdefault(template, []).append(dialect)
        wordings = (Wording(template, dialects) for template, dialects in givers.items())
        return sorted(wordings, key=lambda wording: not wording.template.verbatim)

    @property
    def verbatim(self) -> list[Wording]:
        return [wording for wording in self.wordings if wording.template.verbatim]


def render_field_guide(rules: Iterable[Rule], dialect: Dialect) -> SafeString:
    """Each entry leads with the message that this dialect gives, where one is known."""
    entries = []
    quoted: set[Template] = set()
    for rule in rules:
        known = sorted(Entry(rule).verbatim, key=lambda wording: dialect not in wording.dialects)
        # A rarer fault can bring a commoner one's message, which should not head both entries.
        entries.append((rule, [each for each in known if each.template not in quoted] or known))
        quoted.update(each.template for each in known)
    return SafeString(render_to_string("course/field_guide.html", {"entries": entries}))
