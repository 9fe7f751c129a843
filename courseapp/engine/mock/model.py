"""The mock model: a request in, a reply out, and nothing remembered."""

from contextlib import suppress
from dataclasses import dataclass, replace

from courseapp.engine.mock.answering import prose, typed
from courseapp.engine.mock.answering.output_tools import output_tools
from courseapp.engine.mock.answering.prose import Prose
from courseapp.engine.mock.explanation import Explanation
from courseapp.engine.mock.planning.intents import Intent, spans
from courseapp.engine.mock.planning.planner import Planner
from courseapp.engine.mock.reading import Conversation, Step, ToolSketch
from courseapp.engine.mock.reading.conversation import read_conversation
from courseapp.engine.mock.reading.declarations import sketch, sketch_of
from courseapp.engine.mock.serving import faults
from courseapp.engine.mock.serving.behaviours import AMPLE_TOKENS
from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.schemas.budget import TooCostlyError, cpu_limit
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, Reply, Request, Stop, ToolChoice

CPU_SECONDS = 1.0
MAX_TOOLS = 512

_SLIPS = ("mock-broken-json", "mock-bad-arguments", "mock-unknown-tool", "mock-truncated")


@dataclass(frozen=True, slots=True)
class _Decision:
    said: str | list[Intent]
    # Why it replied in words, or was made to call.
    reason: str = ""
    is_stuck: bool = False
    # Words that go with the calls.
    remark: str = ""
    planner: Planner | None = None


def respond(request: Request, dialect: Dialect, *, attempt: int = 0) -> Reply:
    """Return the model's reply. `attempt` counts the client's earlier tries at this request."""
    conversation = read_conversation(request, dialect)
    slips = request.model in _SLIPS and not attempt and conversation.is_first_try
    decision = _decide(request, conversation, dialect)
    if isinstance(intents := decision.said, str):
        return build_reply(request, dialect, intents)
    calls, stop = [intent.as_call() for intent in intents], None
    if slips:
        calls[-1], stop = _slip(calls[-1], intents[-1], request, dialect)
    return build_reply(request, dialect, calls, stop=stop, remark=decision.remark)


def explain(request: Request, dialect: Dialect) -> Explanation:
    """Say why `respond` gives the reply that it does to this request, before any slip."""
    conversation = read_conversation(request, dialect)
    decision = _decide(request, conversation, dialect)
    prompt, planner = conversation.turn.prompt, decision.planner
    calls = [] if isinstance(decision.said, str) else decision.said
    proposals: list[Intent] = []
    if planner and decision.is_stuck:
        with suppress(TooCostlyError), cpu_limit(CPU_SECONDS):
            proposals = planner.proposals()
    return Explanation(
        summary=decision.reason,
        calls=tuple(call.explained(prompt) for call in calls),
        is_stuck=decision.is_stuck,
        proposals=tuple(call.explained(prompt) for call in proposals),
        prompt=prompt,
        left_over=spans(planner.left_over if planner else [], prompt),
    )


def _decide(request: Request, conversation: Conversation, dialect: Dialect) -> _Decision:
    turn = conversation.turn
    if turn.unpaired and any(step.result is None for step in turn.steps):
        return _Decision("", "Gemini takes a result under the wrong id, and then says nothing.")
    choice = request.tool_choice or ToolChoice()
    names = set(choice.names)
    offered = [tool for tool in request.functions if not names or tool.name in names][:MAX_TOOLS]
    try:
        with cpu_limit(CPU_SECONDS):
            tools = [sketch_of(tool, dialect) for tool in offered]
            outputs = output_tools(tools, turn, is_required=choice.mode == "required")
            answered = turn.set_aside({tool.name for tool in outputs})
            planner = Planner(conversation, [tool for tool in tools if tool not in outputs])
            decision = replace(_choose(request, planner, outputs, answered), planner=planner)
    except TooCostlyError:
        reason = "The request took more than its share of the processor's time."
        if choice.mode == "required" and offered:
            return _Decision([Intent(sketch(offered[0].name, "", {}), {})], reason)
        return _Decision(prose.TOO_INTRICATE, reason)
    if request.parallel is False and isinstance(decision.said, list):
        return replace(decision, said=decision.said[:1])
    return decision


def _choose(
    request: Request, planner: Planner, outputs: list[ToolSketch], answered: list[Step]
) -> _Decision:
    mode = (request.tool_choice or ToolChoice()).mode
    may_call, gullible = mode != "none", request.model == "mock-gullible"
    calls = (planner.obey() if gullible else []) or planner.plan()
    if calls and may_call:
        return _Decision(calls)
    if may_call and planner.tools and request.model == "mock-loop":
        return _Decision(planner.insist("This model never stops calling."))
    if mode == "required" and planner.tools and not outputs:
        reason = "tool_choice requires a call, though the model has nothing to ask of a tool."
        return _Decision(planner.insist(reason), reason)
    answer = prose.compose(planner, wary=not gullible)
    if calls and not planner.steps:
        answer = Prose(prose.switched_off(calls[0].tool), "tool_choice is none, so it cannot call.")
    is_due = not planner.questions and all(step.error for step in answered)
    return _answer(
        request, planner, answer, outputs if mode == "required" or (may_call and is_due) else []
    )


def _answer(
    request: Request, planner: Planner, answer: Prose, outputs: list[ToolSketch]
) -> _Decision:
    if outputs:
        intent, note = typed.call_with_answer(outputs, planner, answer.text)
        return _Decision([intent], remark=note)
    if request.output_format:
        text, note = typed.json_answer(request.output_format.schema, planner, answer.text)
        return _Decision(text, f"The request asks for JSON. {note}".strip(), answer.is_stuck)
    return _Decision(answer.text, answer.reason, answer.is_stuck)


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
