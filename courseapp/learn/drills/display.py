"""What the page shows of a drill, before and after it is answered."""

from typing import Any

from courseapp.engine.inspection.diff import unified_diff
from courseapp.engine.wire.findings import Finding, Refusal
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject
from courseapp.learn.drills.generating import ERROR, SILENT_LEVEL, Drill
from courseapp.learn.drills.kinds import KINDS
from courseapp.learn.drills.models import DrillAttempt
from courseapp.web.ui.code import render_code
from courseapp.web.ui.payload import render_payload


def question_context(drill: Drill) -> dict[str, Any]:
    context: dict[str, Any] = {"drill": drill, "needs_place": drill.level is not ERROR}
    if drill.level is ERROR and drill.refusal:
        context["error"] = _envelope(drill, drill.refusal)
    if drill.level is SILENT_LEVEL:
        context["log"] = render_code("\n".join(drill.conversation.log()), title="The tools’ log")
        context["said"] = drill.conversation.next_answer(drill.request)
    return context | {"blocks": drill.places.blocks(_shown(drill))}


def solution_context(drill: Drill, attempt: DrillAttempt) -> dict[str, Any]:
    finding, refusal = drill.finding, drill.refusal
    # Without the two lines that would name files.
    diff = unified_diff(drill.body, drill.sound_body)[2:]
    return {
        "attempt": attempt,
        "named": KINDS.get(attempt.named),
        "misplaced": attempt.place and attempt.place not in drill.faulty_places,
        "explanation": finding.explanation if finding else drill.kind.explanation,
        "rule": finding and RULES[finding.rule],
        "fix": finding and finding.fix,
        "first_fault": next((key for key in drill.places if key in drill.faulty_places), ""),
        "refusal": refusal,
        "diff": diff and render_code("\n".join(diff), "diff", title="The mend"),
    }


def _shown(drill: Drill) -> JSONObject:
    """Return the half of the request that is to be searched: the conversation, or the rest."""
    history, wanted = drill.dialect.history_key, drill.half == "conversation"
    return {key: value for key, value in drill.body.items() if (key == history) == wanted}


def _envelope(drill: Drill, finding: Finding) -> str:
    refusal = Refusal(status=400, message=finding.message, param=finding.param, code=finding.code)
    envelope, _ = drill.dialect.encode_refusal(refusal)
    return render_payload(envelope, title=f"400 · {drill.dialect.label}")
