"""The reports that `--json` prints. Programs read them, so a field is only ever added."""

from dataclasses import asdict

from courseapp.engine.inspection.error_messages import Diagnosis, ErrorMatch
from courseapp.engine.inspection.outcomes import Inspection, Judgement
from courseapp.engine.inspection.tool_support import ToolSupport
from courseapp.engine.inspection.waiting import Waiting
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import Repair
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject


def of_outcome(outcome: Judgement | Diagnosis) -> JSONObject:
    return _of_diagnosis(outcome) if isinstance(outcome, Diagnosis) else _of_judgement(outcome)


def _of_judgement(judgement: Judgement) -> JSONObject:
    dialect, reported, waiting = judgement.dialect, judgement.reported, judgement.waiting
    return {
        "dialect": dialect.id,
        "findings": [*(_of_match(reported) if reported else ()), *map(finding, judgement.findings)],
        "verdict": judgement.verdict,
        "server": dialect.server.id if dialect.server else None,
        "understood": {
            "summary": judgement.understood,
            "calls": judgement.calls,
            "results": judgement.results,
            "unread": [format_path(path) for path in judgement.unread],
        },
        "causes": _causes(judgement.diagnosis) if judgement.diagnosis else [],
        "notes": judgement.notes,
        "summary": judgement.summary,
        "format": judgement.source or "a request",
        "not_checked": judgement.not_checked,
        "waiting": waiting and _of_waiting(waiting),
        "exchanges": [*map(asdict, judgement.exchanges)],
        "tools": [*map(_of_support, judgement.support)]
        if isinstance(judgement, Inspection)
        else [],
    }


def _of_waiting(waiting: Waiting) -> JSONObject:
    call_ids = [call.id for call in waiting.calls]
    return {"call_ids": call_ids, "certain": waiting.is_certain, "resume": waiting.resume}


def _of_support(tool: ToolSupport) -> JSONObject:
    refusals = {dialect.id: [*map(finding, found)] for dialect, found in tool.refusals.items()}
    return {"name": tool.name, "refusals": refusals}


def _of_diagnosis(diagnosis: Diagnosis) -> JSONObject:
    matches = diagnosis.matches[:1] if diagnosis.beside_request else diagnosis.matches
    findings = [found for match in matches for found in _of_match(match)]
    if failure := diagnosis.failure:
        findings = [_from_message(failure.id, failure.title, None)]
    notes = diagnosis.notes
    if exception := diagnosis.exception:
        findings = [found | {"severity": "warning"} for found in findings]
        notes = [f"{exception.title}. {exception.advice}", exception.paste_next, *notes]
    whose = diagnosis.dialects
    return {
        "dialect": whose[0].id if len(whose) == 1 else None,
        "findings": findings,
        "verdict": "error-message",
        "causes": _causes(diagnosis),
        "notes": notes,
    }


def of_repair(
    repair: Repair, request: object, diff: list[str], update_state: str | None
) -> JSONObject:
    return {
        "request": request,
        "diff": "\n".join(diff),
        "changes": repair.changes,
        "left": [{**finding(left), "reason": RULES[left.rule].why_left} for left in repair.left],
        "update_state": update_state,
    }


def finding(found: Finding) -> JSONObject:
    return {
        "rule": found.rule,
        "severity": found.severity,
        "call_id": found.call_id,
        "path": format_path(found.path),
        "message": found.message,
    }


def _of_match(match: ErrorMatch) -> list[JSONObject]:
    return [_from_message(match.rule.id, match.rule.title, i) for i in match.call_ids or [None]]


def _from_message(rule: str, title: str, call_id: str | None) -> JSONObject:
    return {"rule": rule, "severity": "error", "call_id": call_id, "path": "", "message": title}


def _causes(diagnosis: Diagnosis) -> list[JSONObject]:
    return [
        {
            "id": cause.id,
            "about_transcript": not diagnosis.failure,
            "certain": diagnosis.certain,
            "cause": cause.cause,
            "fix": cause.fix,
        }
        for cause in diagnosis.causes
    ]
