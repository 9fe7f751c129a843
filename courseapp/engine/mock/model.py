"""The mock model: a request in, a reply out, and nothing remembered."""

from dataclasses import replace

from courseapp.engine.mock.answering import prose
from courseapp.engine.mock.explanation import CallReason, Explanation
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.planning.retrying import Intent
from courseapp.engine.mock.reading.conversation import Conversation, read_conversation
from courseapp.engine.mock.reading.declarations import ToolSketch, sketch_of
from courseapp.engine.mock.serving import faults
from courseapp.engine.mock.serving.behaviours import AMPLE_TOKENS
from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.schemas.budget import TooCostlyError, cpu_limit
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, Reply, Request, Stop, ToolChoice

CPU_SECONDS = 1.0
MOST_TOOLS = 512

_SLIPS = ("mock-broken-json", "mock-bad-arguments", "mock-unknown-tool", "mock-truncated")


def respond(request: Request, dialect: Dialect, *, attempt: int = 0) -> Reply:
    """`attempt` counts the times that the client has sent this request before."""
    conversation = read_conversation(request, dialect)
    choice = request.tool_choice or ToolChoice()
    names = set(choice.names)
    offered = [tool for tool in request.functions if not names or tool.name in names][:MOST_TOOLS]
    try:
        with cpu_limit(CPU_SECONDS):
            tools = [sketch_of(tool, dialect) for tool in offered]
            decision = _decide(request, conversation, tools, choice)
            if isinstance(decision, str):
                return build_reply(request, dialect, decision)
            intents = decision[:1] if request.parallel is False else decision
            calls, stop = [intent.as_call() for intent in intents], None
            if request.model in _SLIPS and not attempt and conversation.is_first_try:
                calls[-1], stop = _slip(calls[-1], intents[-1], request, dialect)
            return build_reply(request, dialect, calls, stop=stop)
    except TooCostlyError:
        if choice.mode == "required" and offered:
            return build_reply(request, dialect, [Call(id=None, name=offered[0].name)])
        return build_reply(request, dialect, prose.TOO_INTRICATE)


def explain(request: Request, dialect: Dialect) -> Explanation:
    """Says why `respond` gives the reply that it does to this request."""
    calls = respond(request, dialect, attempt=1).message.calls
    if not calls:
        return Explanation("No tool had more to add, so it replied in words.")
    reason = "Of the tools offered, its name and description fit the message best."
    return Explanation(calls=tuple(CallReason(call.name, (), reason, ()) for call in calls))


def _decide(
    request: Request, conversation: Conversation, tools: list[ToolSketch], choice: ToolChoice
) -> str | list[Intent]:
    turn = conversation.turn
    if turn.unpaired and any(step.result is None for step in turn.steps):
        # Gemini takes a result under the wrong id, and then says nothing at all.
        return ""
    planner = Planner(conversation, tools)
    gullible = request.model == "mock-gullible"
    calls = (planner.obey() if gullible else []) or planner.plan()
    if choice.mode == "none" and calls and not turn.steps:
        return prose.switched_off(calls[0].tool)
    if choice.mode != "none" and tools:
        if calls:
            return calls
        if choice.mode == "required" or request.model == "mock-loop":
            return planner.insist()
    return prose.compose(planner, wary=not gullible)


def _slip(
    call: Call, intent: Intent, request: Request, dialect: Dialect
) -> tuple[Call, Stop | None]:
    if request.model == "mock-broken-json":
        return faults.with_broken_json(call), None if dialect.string_arguments else "bad-call"
    if request.model == "mock-bad-arguments":
        return faults.with_bad_arguments(call, intent.tool), None
    if request.model == "mock-unknown-tool":
        return faults.with_unknown_name(call, {tool.name for tool in request.functions}), None
    if (request.max_tokens or 0) >= AMPLE_TOKENS:
        return call, None
    return replace(call, arguments=call.arguments[: faults.cut_point(call.arguments)]), "length"
