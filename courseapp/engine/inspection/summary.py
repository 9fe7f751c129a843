"""Findings gathered for reading: forty unanswered calls have one cause and one fix."""

from collections import Counter
from dataclasses import dataclass

from courseapp.engine.wire.findings import Finding, Severity, format_path
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.rule import Rule

_MAX_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Group:
    rule: Rule
    severity: Severity
    findings: list[Finding]

    @property
    def shown(self) -> list[Finding]:
        return self.findings[:_MAX_SHOWN]

    @property
    def more(self) -> int:
        return len(self.findings) - len(self.shown)

    @property
    def fixes(self) -> list[str]:
        return list(dict.fromkeys(finding.fix for finding in self.findings))


def by_rule(findings: list[Finding]) -> list[Group]:
    groups: dict[tuple[str, Severity], list[Finding]] = {}
    for finding in findings:
        groups.setdefault((finding.rule, finding.severity), []).append(finding)
    return [Group(RULES[rule], severity, found) for (rule, severity), found in groups.items()]


def place_of(finding: Finding) -> str:
    path = format_path(finding.path)
    return f"the reply's {path or 'body'}" if finding.in_reply else path


def tally(findings: list[Finding]) -> str:
    counts = Counter(finding.severity for finding in findings)
    said = (counted(count, severity) for severity, count in counts.items())
    return ", ".join(said)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
