"""The places that a fault reaches, beyond the one that a rule blames or that the break changed."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

from courseapp.engine.wire.rules import Examination
from courseapp.engine.wire.rules.pairing import Turn
from courseapp.engine.wire.transcript import Call, Node, Result, Tool, ToolChoice

# Takes a node at fault, and gives the others that are as much a part of that fault.
Reach = Callable[[Node, Examination], Iterable[Node]]


def nowhere(node: Node, examined: Examination) -> Iterable[Node]:
    return ()


def same_id(node: Node, examined: Examination) -> Iterable[Node]:
    call_id = _call_id(node)
    return (part for part in examined.request.parts() if call_id and _call_id(part) == call_id)


def same_turn(node: Node, examined: Examination) -> Iterable[Node]:
    return examined.pairing.turns[_turn_index(node, examined)].parts


def same_output(node: Node, examined: Examination) -> Iterable[Node]:
    """Return the results of the last calls, which all hold the one output."""
    pairs = examined.pairing.pairs
    return (pair.result for pair in pairs if pair.turn == pairs[-1].turn and pair.result)


def nearest_tool(node: Node, examined: Examination) -> Iterable[Node]:
    tools = examined.request.functions
    if isinstance(node, ToolChoice):
        names = get_close_matches(node.names[0], [tool.name for tool in tools], n=1)
    else:
        names = [node.name] if isinstance(node, Tool) else []
    return (tool for tool in tools if tool.name in names)


def result_slot(node: Node, examined: Examination) -> Iterable[Node]:
    """Return what stands where a call's result should: the turn that lacks it, or the next."""
    later: list[Turn] = examined.pairing.turns[_turn_index(node, examined) + 1 :]
    if examined.dialect.profile.slot != "next":
        later = [turn for turn in later if not turn.answers]
    return later[0].parts if later and isinstance(node, Call) else ()


def _turn_index(node: Node, examined: Examination) -> int:
    turns = enumerate(examined.pairing.turns)
    return next(index for index, turn in turns if any(part is node for part in turn.parts))


def _call_id(node: Node) -> str | None:
    if isinstance(node, Call):
        return node.id
    return node.call_id if isinstance(node, Result) else None
