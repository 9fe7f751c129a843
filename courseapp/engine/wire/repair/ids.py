"""Mends to call ids, always made to a call and its results together."""

from collections import Counter
from collections.abc import Iterator

from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.pairing import Pair
from courseapp.engine.wire.transcript import Call, Node


def set_id(pair: Pair, call_id: str) -> None:
    pair.call.id = call_id
    for answer in pair.answers:
        answer.result.call_id = call_id


def supply_ids(draft: Draft) -> Iterator[Change]:
    """Only where one call could be meant: among several, position is a guess."""
    if not draft.faulty(Node, "missing-call-id"):
        return
    pairs = draft.pairing.pairs
    unmatched = [pair for pair in pairs if not _matched_by_id(pair)]
    rivals = Counter(pair.turn for pair in unmatched)
    answered = {pair.turn for pair in unmatched if pair.answers}
    for number, pair in enumerate(unmatched):
        call, result = pair.call, pair.result
        if (call.id and not result) or (rivals[pair.turn] > 1 and pair.turn in answered):
            continue
        call_id = call.id or (result and result.call_id) or draft.new_id(f"{number} {call.name}")
        set_id(pair, call_id)
        both = " and its result" if result else ""
        yield Change(
            "missing-call-id", None, f"Gave the call to {call.name}{both} the id {call_id}."
        )


def respell_ids(draft: Draft) -> Iterator[Change]:
    invalid = [call.id for call in draft.faulty(Call, "invalid-call-id").values() if call.id]
    # An id with another fault keeps its spelling, so that the fault can be found in the source.
    unsettled = {fault.call_id for fault in draft.faults if fault.rule != "invalid-call-id"}
    legal = {old: draft.new_id(old) for old in dict.fromkeys(invalid) if old not in unsettled}
    for pair in draft.pairing.pairs if legal else ():
        if pair.call.id in legal:
            set_id(pair, legal[pair.call.id])
    for old, new in legal.items():
        yield Change("invalid-call-id", old, f"Changed the id {old} to {new} wherever it occurs.")


def _matched_by_id(pair: Pair) -> bool:
    return bool(pair.call.id and pair.result and pair.result.call_id)
