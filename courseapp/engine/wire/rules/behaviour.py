"""Checks on what a model did in an exchange that its provider accepted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, Finding, errors_first
from courseapp.engine.wire.rules import prose
from courseapp.engine.wire.rules.calls import schema_breaks, undeclared_calls
from courseapp.engine.wire.rules.declarations import declared_names, has_unlisted_tools
from courseapp.engine.wire.rules.generation import generation_faults, has_provider_parts
from courseapp.engine.wire.rules.pairing import Pair, Pairing, pair
from courseapp.engine.wire.rules.wording import finding_for
from courseapp.engine.wire.transcript import Reply, Request, Text

MIN_REPEATS = 3


def check_behaviour(
    request: Request | None,
    reply: Reply | None,
    dialect: Dialect,
    *,
    declarations: bool = True,
    ended: bool = True,
) -> list[Finding]:
    """Return what went wrong in a request, its reply or both, apart from what `check` finds.

    Pass `declarations=False` for a bare history, and `ended=False` for a stream that never said
    why it stopped. Errors come first.
    """
    knows_tools = declarations and request is not None
    request = request or Request()
    reader = prose.CallReader(request, knows_tools=knows_tools)
    findings = [finding_for(fault, dialect) for fault in _in_request(request, dialect, reader)]
    if reply:
        faults = _in_reply(request, reply, dialect, reader, ended=ended)
        findings += (replace(finding_for(fault, dialect), in_reply=True) for fault in faults)
    return errors_first(findings)


def _in_request(request: Request, dialect: Dialect, reader: prose.CallReader) -> Iterator[Fault]:
    pairing = pair(request, dialect)
    turns = _by_user_turn(pairing)
    for pairs in turns:
        yield from _repeats(pairs)
    for message in request.messages:
        if message.role == "assistant" and (name := reader.called_in(message.text)):
            key = "failed-generation/beside-calls" if message.calls else "failed-generation/as-text"
            yield Fault(key, message, details={"name": name})
    if request.tools or declared_names(request):
        yield from schema_breaks([pair.call for pair in pairing.pairs], request, dialect)
        yield from undeclared_calls(turns[-1], request, dialect)
    elif reader.knows_tools and not turns[-1] and not has_unlisted_tools(request):
        yield from prose.tool_asked_for(request)


def _in_reply(
    request: Request, reply: Reply, dialect: Dialect, reader: prose.CallReader, *, ended: bool
) -> Iterator[Fault]:
    failures = list(generation_faults(request, reply, dialect, reader, ended=ended))
    yield from failures
    failed = {id(fault.node) for fault in failures}
    calls = [call for call in reply.message.calls if id(call) not in failed]
    if reader.knows_tools and ended:
        yield from schema_breaks(calls, request, dialect)
        yield from undeclared_calls([Pair(call, 0) for call in calls], request, dialect)
        yield from _ignored_choice(request, reply)


def _by_user_turn(pairing: Pairing) -> list[list[Pair]]:
    """Group the calls by the user's message that they follow. The last group is current."""
    groups: list[list[Pair]] = [[]]
    for turn in pairing.turns:
        if turn.role == "user" and not turn.answers:
            groups.append([])
        groups[-1] += turn.pairs
    return groups


def _repeats(pairs: Iterable[Pair]) -> Iterator[Fault]:
    """Yield each call that kept getting one result. A poll whose result then changed is fine."""
    by_tool: dict[str, list[Pair]] = defaultdict(list)
    for use in pairs:
        if use.answers:
            by_tool[use.call.name].append(use)
    for name, uses in by_tool.items():
        by_arguments: dict[str, list[Pair]] = defaultdict(list)
        for use in uses if len(uses) >= MIN_REPEATS else ():
            by_arguments[jsontext.canonical(use.call.arguments)].append(use)
        for same in by_arguments.values():
            last = same[-1]
            if (count := [*map(_payload, same)].count(_payload(last))) >= MIN_REPEATS:
                details = {"name": name, "count": count, "arguments": last.call.arguments[:80]}
                yield Fault("repeated-call", last.call, (), last.call.id or None, details)


def _payload(pair: Pair) -> list[object]:
    result = pair.answers[-1].result
    return [part.text if isinstance(part, Text) else part.value for part in result.content]


def _ignored_choice(request: Request, reply: Reply) -> Iterator[Fault]:
    choice, calls = request.tool_choice, reply.message.calls
    if choice is None:
        return
    wanted = " or ".join(choice.names) or "a tool"
    is_plain_answer = reply.stop == "end" and not (calls or has_provider_parts(reply.message))
    if calls and choice.mode == "none":
        yield Fault("tool-choice-ignored/none", calls[0], details={"name": calls[0].name})
    elif other := next((c for c in calls if choice.names and c.name not in choice.names), None):
        details = {"name": other.name, "wanted": wanted}
        yield Fault("tool-choice-ignored/other", other, details=details)
    elif choice.mode == "required" and request.tools and is_plain_answer:
        yield Fault("tool-choice-ignored", reply.message, details={"wanted": wanted})
