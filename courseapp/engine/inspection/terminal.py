"""The inspector's reports as plain lines."""

import re
from collections.abc import Iterable
from typing import TextIO

from courseapp.engine.inspection.error_messages import Diagnosis
from courseapp.engine.inspection.outcomes import Inspection, Judgement, ListedExchange
from courseapp.engine.inspection.summary import by_rule, place_of
from courseapp.engine.inspection.symptoms import SYMPTOMS
from courseapp.engine.inspection.tool_support import ToolSupport
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.repair import Repair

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
    lines = [f"{judgement.dialect.label}: {judgement.summary}", *_understood(judgement)]
    if not judgement.errors:
        lines.append(f"Not looked at: {'; '.join(judgement.not_checked)}.")
    for group in by_rule(judgement.findings):
        lines += ["", f"{group.severity} {group.rule.id}: {group.rule.title}"]
        lines += (f"  {place_of(finding)}: {finding.explanation}" for finding in group.shown)
        if group.more:
            lines.append(f"  And {group.more:,} more like these. --json lists them all.")
        if group.findings[0].verbatim:
            lines.append(f"  The provider says: {group.findings[0].message}")
        lines.append(f"  Cause: {group.rule.cause}")
        lines += (f"  Fix: {fix}" for fix in group.fixes)
    if isinstance(judgement, Inspection) and judgement.support:
        lines += _support(judgement.support)
    elif judgement.asks_for_symptom:
        lines += ["", "If it still misbehaves, what do you see? These pages are in the course."]
        lines += (
            f"  {symptom.seen}: /lessons/{symptom.lesson}/#{symptom.passage} and "
            f"/playground/scenarios/{symptom.scenario}/"
            for symptom in SYMPTOMS
        )
    return lines + _further_cause(judgement) + _exchanges(judgement.exchanges)


def _support(tools: list[ToolSupport]) -> list[str]:
    lines = [""]
    for tool in tools:
        takers = [dialect.short_label for dialect, found in tool.refusals.items() if not found]
        lines.append(f"{tool.name}: taken by {', '.join(takers) or 'no provider'}")
        refused = ((dialect, found[0]) for dialect, found in tool.refusals.items() if found)
        lines += (f"  {by.short_label} refuses it: {why.explanation}" for by, why in refused)
    return lines


def _exchanges(exchanges: list[ListedExchange]) -> list[str]:
    if not exchanges:
        return []
    lines = ["", "Every exchange, of which --exchange N shows one:"]
    for listed in exchanges:
        rules = f" ({', '.join(listed.rules)})" if listed.rules else ""
        lines.append(f"{'>' if listed.is_shown else ' '} {listed.number}. {listed.summary}{rules}")
    return lines


def _understood(judgement: Judgement) -> list[str]:
    server = judgement.server_note if isinstance(judgement, Inspection) else ""
    paused = judgement.waiting.advice if judgement.waiting and judgement.waiting.resume else ""
    return list(filter(None, [judgement.understood, server, judgement.not_understood, paused]))


def _further_cause(judgement: Judgement) -> list[str]:
    if not judgement.further_cause:
        return []
    return ["", "The input also holds an error message.", *_causes(judgement.further_cause)]


def _diagnosis(found: Diagnosis) -> list[str]:
    if found.failure:
        return ["This is an error message, and it is not about the transcript.", *_causes(found)]
    if found.exception:
        return ["This is an exception from a client, and not a refusal.", *_causes(found)]
    opening = "This is an error message. Inspect the request itself to see where the fault is."
    return [opening, *_causes(found)]


def _causes(found: Diagnosis) -> list[str]:
    lines = []
    doubt = "" if found.certain else " (a partial match)"
    if exception := found.exception:
        lines, doubt = [f"{exception.title}. {exception.advice}", exception.paste_next], " (likely)"
    for cause in found.causes:
        lines += ["", f"{cause.id}: {cause.title}{doubt}", f"  Cause: {cause.cause}"]
        lines.append(f"  Fix: {cause.fix}")
    return lines


def repair(
    inspection: Inspection, done: Repair, diff: list[str], update_state: str | None
) -> list[str]:
    lines = [*diff]
    for change in done.changes:
        lines.append(f"mended {change.rule}: {change.description}")
        if change.removed and repr(change.removed) not in change.description:
            lines.append(f"  It held: {change.removed}")
    for group in by_rule(done.left):
        head, why = f"left {group.rule.id} ({group.severity})", group.rule.why_left
        lines += (f"{head} at {place_of(f)}: {f.explanation} {why}" for f in group.shown)
        if group.more:
            lines.append(f"{head} in {group.more:,} more places.")
    if update_state:
        lines += ["", "To mend the thread that LangGraph stores:", "", *update_state.split("\n")]
    lines = lines or ["Nothing to repair."]
    return [*_understood(inspection), *lines, *_further_cause(inspection)]


def losses(lost: list[str], target: Dialect) -> list[str]:
    return [f"not carried over to {target.id}: {loss}" for loss in lost]
