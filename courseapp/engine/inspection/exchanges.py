"""Judging one exchange: the request, what the model did in it, and the reply."""

from contextlib import suppress
from dataclasses import replace

from courseapp.engine.inspection.error_messages.exceptions import findings_in_results
from courseapp.engine.inspection.outcomes import Inspection, ReplyInspection
from courseapp.engine.inspection.reading import Evidence, UnreadableInput
from courseapp.engine.inspection.reading.formats import declarations, openai_agents
from courseapp.engine.inspection.reading.formats.history import Pause
from courseapp.engine.inspection.replies import judge_reply
from courseapp.engine.inspection.requests import Destination, judge_request
from courseapp.engine.inspection.tool_support import tool_support
from courseapp.engine.inspection.waiting import find_waiting
from courseapp.engine.wire.findings import errors_first
from courseapp.engine.wire.rules import check_behaviour
from courseapp.engine.wire.transcript import Request

_NO_RESULT_RULES = ("unanswered-call", "result-count-mismatch")


def judge_exchange(
    evidence: Evidence, destination: Destination, *, is_paused: bool, may_wait: bool
) -> Inspection | ReplyInspection:
    """Return the judgement of whatever part of the exchange is there. Raises `UnreadableInput`."""
    if evidence.problem:
        raise evidence.problem
    loose_tools = declarations.tools_in(evidence.tools)
    if not evidence.request:
        request = Request(tools=[*loose_tools])
        return judge_reply(evidence.replies, request, knows_tools=bool(loose_tools))
    inspection = judge_request(evidence.request, destination)
    inspection.source = inspection.source or evidence.recording
    inspection.unread += [()] * evidence.strays
    inspection.notes += evidence.notes
    if inspection.history and inspection.request.tools and not inspection.request.messages:
        _add_support(inspection, is_addressed=bool(destination.dialect))
    if may_wait and (pause := _pause(inspection)):
        inspection.waiting = find_waiting(inspection.examined.pairing, pause, is_marked=is_paused)
    if waiting := inspection.waiting:
        inspection.findings = [
            finding
            for finding in inspection.findings
            if finding.rule not in _NO_RESULT_RULES or not waiting.holds(finding.path)
        ]
    request = inspection.request
    if inspection.bare:
        request = replace(request, tools=[*loose_tools])
    inspection.knows_tools = not inspection.bare or bool(loose_tools)
    _add_behaviour(inspection, request, evidence)
    return inspection


def _pause(inspection: Inspection) -> Pause | None:
    """Return how this history waits at a call, if it is of a kind that does."""
    if inspection.history or not inspection.bare:
        return inspection.history.pause if inspection.history else None
    if all(message.role == "assistant" for message in inspection.request.messages):
        # It is the model's turn, printed by itself.
        return Pause()
    # Over Responses, the Agents SDK's `to_input_list()` is just that API's items, as they came.
    items = inspection.body[inspection.dialect.history_key]
    is_as_replied = isinstance(items[-1], dict) and items[-1].keys() >= {"id", "status", "call_id"}
    return openai_agents.PAUSE if is_as_replied else None


def _add_support(inspection: Inspection, *, is_addressed: bool) -> None:
    inspection.support = tool_support(inspection.request, inspection.dialect)
    if is_addressed or not (inspection.history and inspection.history.is_lenient):
        return
    # These tools may be for any provider, so what any of them would refuse is worth a warning.
    inspection.server_note = ""
    refusals = (f for tool in inspection.support for found in tool.refusals.values() for f in found)
    distinct = {(finding.rule, finding.path): finding for finding in refusals}
    inspection.findings = [replace(finding, severity="warning") for finding in distinct.values()]


def _add_behaviour(inspection: Inspection, request: Request, evidence: Evidence) -> None:
    dialect, knows_tools = inspection.dialect, inspection.knows_tools
    if evidence.replies:
        # The request stands by itself, even if a log has mangled its reply.
        with suppress(UnreadableInput):
            inspection.reply = judge_reply(
                evidence.replies, request, dialect, knows_tools=knows_tools
            )
    if reply := inspection.reply:
        found = reply.findings
        inspection.diagnosis = inspection.diagnosis or reply.diagnosis
        inspection.notes += reply.notes
        if evidence.recording and inspection.errors and not reply.diagnosis:
            inspection.notes.append("The recording shows that this server accepted the request.")
            inspection.findings = [replace(f, severity="warning") for f in inspection.findings]
    else:
        found = check_behaviour(request, None, dialect, declarations=knows_tools)
    if not knows_tools:
        found = [*found, *findings_in_results(inspection.examined.pairing, dialect)]
    # A name that no tool can have has a finding of its own.
    illegal = {f.call_id for f in inspection.findings if f.rule == "invalid-call-name"}
    found = [f for f in found if f.rule != "undeclared-call" or f.call_id not in illegal]
    inspection.behaviour = found
    inspection.findings = errors_first(inspection.findings + found)
