"""The inspector's reports as plain lines."""

import re
from collections.abc import Iterable
from typing import TextIO

from courseapp.engine.inspection.error_messages import Diagnosis
from courseapp.engine.inspection.outcomes import Inspection, Judgement
from courseapp.engine.inspection.summary import by_rule, tally
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.repair import Repair, why_left

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def write(lines: Iterable[str], stream: TextIO) -> None:
    """Print the lines with control characters escaped, so the input cannot drive the terminal."""
    safe = (line if line.isprintable() else _CONTROL.sub(_escaped, line) for line in lines)
    stream.write("\n".join([*safe, ""]))


def _escaped(character: re.Match[str]) -> str:
    return repr(character[0])[1:-1]


def report(outcome: Judgement | Diagnosis) -> list[str]:
    return _diagnosis(outcome) if isinstance(outcome, Diagnosis) else _findings(outcome)


def _findings(judgement: Judgement) -> list[str]:
    said = tally(judgement.findings)
    if judgement.reported:
        said = "refused, for a fault that the input does not show"
    lines = [f"{judgement.dialect.label}: {said}", *_understood(judgement)]
    for group in by_rule(judgement.findings):
        lines += ["", f"{group.severity} {group.rule.id}: {group.rule.title}"]
        lines += (f"  {format_path(f.path)}: {f.explanation}" for f in group.shown)
        if group.more:
            lines.append(f"  And {group.more:,} more like these. --json lists them all.")
        if group.findings[0].verbatim:
            lines.append(f"  The provider says: {group.findings[0].message}")
        lines.append(f"  Cause: {group.rule.cause}")
        lines += (f"  Fix: {fix}" for fix in group.fixes)
    return lines + _further_cause(judgement)


def _understood(judgement: Judgement) -> list[str]:
    server = judgement.server_note if isinstance(judgement, Inspection) else ""
    return list(filter(None, [judgement.understood, server, judgement.not_understood]))


def _further_cause(judgement: Judgement) -> list[str]:
    if not judgement.further_cause:
        return []
    return ["", "The input also holds an error message.", *_causes(judgement.further_cause)]


def _diagnosis(found: Diagnosis) -> list[str]:
    if found.failure:
        return ["This is an error message, and it is not about the transcript.", *_causes(found)]
    opening = "This is an error message. Inspect the request itself to see where the fault is."
    return [opening, *_causes(found)]


def _causes(found: Diagnosis) -> list[str]:
    lines = []
    doubt = "" if found.certain else " (a partial match)"
    for cause in [found.failure] if found.failure else [match.rule for match in found.matches]:
        lines += ["", f"{cause.id}: {cause.title}{doubt}", f"  Cause: {cause.cause}"]
        lines.append(f"  Fix: {cause.fix}")
    return lines


def repair(inspection: Inspection, done: Repair, diff: list[str]) -> list[str]:
    lines = [*diff]
    for change in done.changes:
        lines.append(f"mended {change.rule}: {change.description}")
        if change.removed and repr(change.removed) not in change.description:
            lines.append(f"  It held: {change.removed}")
    for group in by_rule(done.left):
        head, why = f"left {group.rule.id} ({group.severity})", why_left(group.rule.id)
        lines += (f"{head} at {format_path(f.path)}: {f.explanation} {why}" for f in group.shown)
        lines += [f"{head} in {group.more:,} more places."] * bool(group.more)
    lines = lines or ["Nothing to repair."]
    return [*_understood(inspection), *lines, *_further_cause(inspection)]


def losses(lost: list[str], target: Dialect) -> list[str]:
    return [f"not carried over to {target.id}: {loss}" for loss in lost]
