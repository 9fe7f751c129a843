"""The LangGraph call that makes a repair in a stored thread."""

from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.reading.formats import langchain
from courseapp.engine.wire.repair import Repair
from courseapp.engine.wire.repair.slots import NOT_COMPLETED

_PAIRING_RULES = frozenset(
    {"unanswered-call", "orphan-result", "result-not-adjacent", "duplicate-result"}
)
# It edits the stored messages and not copies from the paste, which may be partial and lossy.
_PROGRAM = """\
from langchain_core.messages import RemoveMessage, ToolMessage
from langgraph.graph.message import REMOVE_ALL_MESSAGES

stored = graph.get_state(config).values["messages"]
results = {{m.tool_call_id: m for m in stored if m.type == "tool"}}
for call_id, text, status in [
{added}]:
    results.setdefault(call_id, ToolMessage(text, tool_call_id=call_id, status=status))
# Put each result straight after its call, and leave out any that has no call.
mended = [RemoveMessage(id=REMOVE_ALL_MESSAGES)]
for message in (m for m in stored if m.type != "tool"):
    calls = message.tool_calls + message.invalid_tool_calls if message.type == "ai" else []
    mended += [message, *(results[c["id"]] for c in calls if c["id"] in results)]
graph.update_state(config, {{"messages": mended}})"""


def update_state_call(inspection: Inspection, done: Repair) -> str | None:
    """Return the program, if the history is LangChain's and its pairs could all be mended."""
    if inspection.source != langchain.NAME or inspection.waiting:
        return None
    ids = [paired.call.id for paired in inspection.examined.pairing.pairs]
    rules = {finding.rule for finding in inspection.findings}
    if len(set(ids)) < len(ids) or not rules.isdisjoint(("missing-call-id", "duplicate-call-id")):
        return None
    if _PAIRING_RULES.isdisjoint(rules) or any(f.rule in _PAIRING_RULES for f in done.left):
        return None
    unanswered = {f.call_id for f in inspection.findings if f.rule == "unanswered-call"}
    rows = (
        (result.call_id, result.text, "error" if NOT_COMPLETED in result.text else "success")
        for message in inspection.dialect.decode_request(done.body).messages
        for result in message.results
        if result.call_id in unanswered
    )
    return _PROGRAM.format(added="".join(f"    {row!r},\n" for row in rows))
