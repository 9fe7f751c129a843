"""Each rule with the error messages that it explains."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import get_args

from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from courseapp.engine.providers.servers import endpoints
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.profile import Evidence, Verdict
from courseapp.engine.wire.rules.rule import Rule, Template
from courseapp.learn.course.lessons import Lesson, find_lesson
from courseapp.learn.course.passages import Passage, find_passage


@dataclass(frozen=True)
class Wording:
    template: Template
    dialects: list[Dialect]

    @property
    def givers(self) -> str:
        labels = (each.server.label if each.server else each.label for each in self.dialects)
        return ", ".join(dict.fromkeys(labels))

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
    def passage(self) -> Passage | None:
        return find_passage(f"{self.rule.lesson}#{self.rule.passage}")

    @property
    def verdicts(self) -> list[tuple[Verdict, list[str]]]:
        """Each verdict with those who give it, errors and the best evidence first."""
        given: dict[str, set[Verdict]] = {}
        for dialect in endpoints():
            name = dialect.server.label if dialect.server else dialect.short_label
            forms = (self.rule.verdict(dialect, variant) for variant in self.rule.variants)
            given.setdefault(name, set()).update(filter(None, forms))
        givers: dict[Verdict, list[str]] = {}
        for name, verdicts in given.items():
            for verdict in verdicts:
                givers.setdefault(verdict, []).append(name + "*" * (len(verdicts) > 1))
        return sorted(givers.items(), key=lambda entry: _strength(entry[0]))

    @property
    def wordings(self) -> list[Wording]:
        """Each message once, with the dialects that give it; providers' own words first."""
        givers: dict[Template, list[Dialect]] = {}
        for dialect in endpoints():
            for template in self.rule.templates(dialect):
                if template.verbatim or dialect.server is None:
                    givers.setdefault(template, []).append(dialect)
        wordings = (Wording(template, dialects) for template, dialects in givers.items())
        return sorted(wordings, key=lambda wording: not wording.template.verbatim)

    @property
    def verbatim(self) -> list[Wording]:
        return [wording for wording in self.wordings if wording.template.verbatim]


def _strength(verdict: Verdict) -> tuple[bool, int]:
    return verdict.severity != "error", get_args(Evidence).index(verdict.evidence)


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
