"""The reports that `--json` prints. Programs read them, so a field is only ever added."""

from courseapp.engine.inspection.error_messages import Diagnosis, ErrorMatch
from courseapp.engine.inspection.outcomes import Judgement
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.repair import Repair, why_left
from courseapp.engine.wire.transcript import JSONObject


def of_outcome(outcome: Judgement | Diagnosis) -> JSONObject:
    return _of_diagnosis(outcome) if isinstance(outcome, Diagnosis) else _of_judgement(outcome)


def _of_judgement(judgement: Judgement) -> JSONObject:
    dialect, reported = judgement.dialect, judgement.reported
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
    }


def _of_diagnosis(diagnosis: Diagnosis) -> JSONObject:
    matches = diagnosis.matches[:1] if diagnosis.beside_request else diagnosis.matches
    findings = [each for match in matches for each in _of_match(match)]
    if failure := diagnosis.failure:
        findings = [_from_message(failure.id, failure.title, None)]
    whose = diagnosis.dialects
    return {
        "dialect": whose[0].id if len(whose) == 1 else None,
        "findings": findings,
        "verdict": "error-message",
        "causes": _causes(diagnosis),
        "notes": diagnosis.notes,
    }


def of_repair(repair: Repair, request: object, diff: list[str]) -> JSONObject:
    return {
        "request": request,
        "diff": "\n".join(diff),
        "changes": repair.changes,
        "left": [{**finding(each), "reason": why_left(each.rule)} for each in repair.left],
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
    failure = diagnosis.failure
    return [
        {
            "id": cause.id,
            "about_transcript": not failure,
            "certain": diagnosis.certain,
            "cause": cause.cause,
            "fix": cause.fix,
        }
        for cause in ([failure] if failure else [match.rule for match in diagnosis.matches])
    ]
