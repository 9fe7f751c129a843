"""The inspector's reports as plain lines."""

import re
from collections.abc import Iterable
from typing import TextIO

from courseapp.engine.inspection.inspection import Inspection
from courseapp.engine.inspection.matching import ErrorMatch
from courseapp.engine.inspection.summary import by_rule, tally
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.repair import Repair, why_left

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def write(lines: Iterable[str], stream: TextIO) -> None:
    """Names and ids come from the input, and must not be able to drive the terminal."""
    for line in lines:
        print(_CONTROL.sub(lambda match: repr(match[0])[1:-1], line), file=stream)


def findings(inspection: Inspection) -> list[str]:
    lines = [f"{inspection.dialect.label}: {tally(inspection.findings)}"]
    for group in by_rule(inspection.findings):
        lines += ["", f"{group.severity} {group.rule.id}: {group.rule.title}"]
        lines += (f"  {format_path(f.path)}: {f.explanation}" for f in group.findings)
        if group.findings[0].verbatim:
            lines.append(f"  The provider says: {group.findings[0].message}")
        lines.append(f"  Cause: {group.rule.cause}")
        lines += (f"  Fix: {fix}" for fix in group.fixes)
    return lines


def matches(found: list[ErrorMatch]) -> list[str]:
    lines = ["This is an error message. Inspect the request itself to see where the fault is."]
    for match in found:
        rule, doubt = match.rule, "" if match.certain else " (a partial match)"
        lines += ["", f"{rule.id}: {rule.title}{doubt}", f"  Cause: {rule.cause}"]
        lines.append(f"  Fix: {rule.fix}")
    return lines


def repair(done: Repair, diff: list[str]) -> list[str]:
    lines = [*diff, *(f"mended {change.rule}: {change.description}" for change in done.changes)]
    lines += (
        f"left {f.rule} ({f.severity}) at {format_path(f.path)}: {f.explanation} {why_left(f.rule)}"
        for f in done.left
    )
    return lines or ["Nothing to repair."]


def losses(lost: list[str], target: Dialect) -> list[str]:
    return [f"not carried over to {target.id}: {loss}" for loss in lost]
