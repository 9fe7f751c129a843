"""Checks that the model's reasoning state comes back with its calls."""

from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL
from courseapp.engine.wire.rules.history import held_by_server, referenced_items
from courseapp.engine.wire.transcript import Call, Message, Part, Reasoning, Request


def expects_reasoning(request: Request, dialect: Dialect) -> bool:
    """Return whether a reply's calls must carry reasoning state when they are replayed."""
    return dialect.profile.reasons(request)


def reasoning_faults(request: Request, dialect: Dialect) -> Iterator[Fault]:
    if not expects_reasoning(request, dialect):
        return
    # The current turn is all that follows the last user message without a result.
    turn = list(takewhile(lambda m: m.role != "user" or m.results, reversed(request.messages)))
    if len(turn) == len(request.messages) and held_by_server(request):
        return
    turn.reverse()
    if call := _BARE_CALL[dialect.profile.reasoning_on](turn):
        details = {"name": call.name, "item": call.item_id, "reasoning": "rs_…"}
        # The mock's model always reasons, so there the body does prove that something was dropped.
        proven = (
            dialect.profile.reasoning_on == "item-ids" and request.model == MOCK_REASONING_MODEL
        )
        key = "missing-reasoning/proven" if proven else "missing-reasoning"
        yield Fault(key, call, (), call.id or None, details)


def _unsigned_step(turn: list[Message]) -> Call | None:
    """Find a step's first call that lacks the signature that Gemini wants."""
    for _, step in groupby(turn, lambda message: message.role):
        for before, part in pairwise([None, *(part for message in step for part in message.parts)]):
            if isinstance(part, Call):
                if not _signs_next(before):
                    return part
                break
    return None


def _thoughtless_message(turn: list[Message]) -> Call | None:
    """Find a call whose message lacks the reasoning, empty or not, that DeepSeek and Kimi want."""
    for message in turn:
        if (calls := message.calls) and not isinstance(message.parts[0], Reasoning):
            return calls[0]
    return None


def _signs_next(part: Part | None) -> bool:
    """Return whether a part is a signature that belongs to the part after it."""
    if not isinstance(part, Reasoning) or not part.signature:
        return False
    return not any(part.signature in raw.values() for raw in part.native.values())


def _item_without_reasoning(turn: list[Message]) -> Call | None:
    """Find a call that keeps its Responses item id and has no reasoning item before it."""
    for part in (part for message in turn for part in message.parts):
        if isinstance(part, Reasoning) or referenced_items([part], "rs_"):
            return None
        if isinstance(part, Call) and (part.item_id or "").startswith("fc_"):
            return part
    return None


def _thoughtless_opening(turn: list[Message]) -> Call | None:
    """Find a call in a turn whose first reply lacks the thinking that Anthropic wants."""
    first = next((message for message in turn if message.role == "assistant"), None)
    if first and first.calls and not isinstance(first.parts[0], Reasoning):
        return first.calls[0]
    return None


_BARE_CALL = {
    "every-step": _unsigned_step,
    "every-message": _thoughtless_message,
    "item-ids": _item_without_reasoning,
    "first-step": _thoughtless_opening,
}
