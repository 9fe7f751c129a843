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
from courseapp.engine.wire.profile import Evidence, ProviderVerdict
from courseapp.engine.wire.rules.rule import Rule, Template
from courseapp.learn.course.lessons import Lesson, find_lesson
from courseapp.learn.course.passages import Passage, find_passage
from courseapp.web.ui.code import with_code


@dataclass(frozen=True)
class Wording:
    template: Template
    dialects: list[Dialect]

    @property
    def givers(self) -> str:
        labels = (
            dialect.server.label if dialect.server else dialect.label for dialect in self.dialects
        )
        return ", ".join(dict.fromkeys(labels))

    @property
    def html(self) -> SafeString:
        return _with_variables(escape(self.template.text))


@dataclass(frozen=True)
class Form:
    """One way of breaking a rule, and what each server does with it."""

    explanation: str
    verdicts: dict[str, ProviderVerdict]

    @property
    def html(self) -> SafeString:
        return _with_variables(with_code(self.explanation))

    @property
    def rows(self) -> list[tuple[ProviderVerdict, list[str]]]:
        """Group the providers by verdict, with errors and the best evidence first."""
        givers: dict[ProviderVerdict, list[str]] = {}
        for name, verdict in self.verdicts.items():
            givers.setdefault(verdict, []).append(name)
        return sorted(givers.items(), key=lambda row: _strength(row[0]))

    def agrees_with(self, other: "Form") -> bool:
        return self.verdicts.items() <= other.verdicts.items()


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
    def forms(self) -> list[Form]:
        """List the commonest form of the fault, then those that some server treats differently."""
        judges: dict[str, Dialect] = {}
        for dialect in endpoints():
            judges.setdefault(
                dialect.server.label if dialect.server else dialect.short_label, dialect
            )
        forms: list[Form] = []
        for name, variant in self.rule.variants.items():
            given = ((who, self.rule.verdict(dialect, name)) for who, dialect in judges.items())
            form = Form(variant.explanation, {who: verdict for who, verdict in given if verdict})
            if form.verdicts and (not forms or variant.special or not form.agrees_with(forms[0])):
                forms.append(form)
        return forms

    @property
    def wordings(self) -> list[Wording]:
        """List each message once with the dialects that give it, verbatim ones first."""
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


def _with_variables(html: str) -> SafeString:
    # `next` says how the index is worked out. To a reader it is just a number.
    return SafeString(re.sub(r"\{(\w+)\}", r"<var>\1</var>", html.replace("{next}", "{n}")))


def _strength(verdict: ProviderVerdict) -> tuple[bool, int]:
    return verdict.severity != "error", get_args(Evidence).index(verdict.evidence)


def render_field_guide(rules: Iterable[Rule], dialect: Dialect) -> SafeString:
    """Render every rule, led by the message that this dialect gives where one is known."""
    entries = []
    quoted: set[Template] = set()
    for rule in rules:
        known = sorted(Entry(rule).verbatim, key=lambda wording: dialect not in wording.dialects)
        # A rarer fault can bring a commoner one's message, which should not head both entries.
        unquoted = [wording for wording in known if wording.template not in quoted]
        entries.append((rule, unquoted or known))
        quoted.update(wording.template for wording in known)
    return SafeString(render_to_string("course/field_guide.html", {"entries": entries}))
