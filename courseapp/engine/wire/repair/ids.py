"""Mends to call ids, always made to a call and its results together."""

from collections import Counter
from collections.abc import Iterator

from courseapp.engine.wire.codec.foreign import ID_KEYS
from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.pairing import Pair
from courseapp.engine.wire.transcript import Call, Node


def set_id(pair: Pair, call_id: str) -> None:
    pair.call.id = call_id
    for answer in pair.answers:
        answer.result.call_id = call_id


def move_ids(draft: Draft) -> Iterator[Change]:
    """Move an id from another API's key to this one's, where it is the id of a call."""
    known = {pair.call.id for pair in draft.pairing.pairs}
    fields = draft.dialect.profile.fields
    for part in draft.faulty(Node, "missing-call-id").values():
        *inside, own_key = (fields.call_id if isinstance(part, Call) else fields.result_id) or [""]
        holder = part.native.get(draft.dialect.id, {})
        for step in inside:
            holder = holder.get(str(step), {})
        for key in ID_KEYS:
            if (
                isinstance(value := holder.get(key), str)
                and value
                and _fits(part, key, value, known)
            ):
                draft.field_edits[(*part.path, *inside, key)] = None
                draft.field_edits[(*part.path, *inside, own_key)] = value
                said = f"Moved the id {value} from `{key}` to `{own_key}`."
                yield Change("missing-call-id", None, said)
                break


def _fits(part: Node, key: str, value: str, call_ids: set[str | None]) -> bool:
    """Return whether the value can be the call's id. On Responses, `fc_…` is the item's."""
    if isinstance(part, Call):
        return not (key == "id" and value.startswith("fc_"))
    return value in call_ids


def supply_ids(draft: Draft) -> Iterator[Change]:
    """Fill in missing ids where only one call could be meant. Position alone is a guess."""
    if not draft.faulty(Node, "missing-call-id"):
        return
    pairs = draft.pairing.pairs
    unmatched = [pair for pair in pairs if not _matched_by_id(pair)]
    rivals = Counter(pair.turn for pair in unmatched)
    namesakes = Counter((pair.turn, pair.call.name) for pair in unmatched)
    guesses = draft.pairing.far_guesses()
    answered = {pair.turn for pair in unmatched if pair.answers}
    for number, pair in enumerate(unmatched):
        call, result = pair.call, pair.result
        if (call.id and not result) or not guesses.isdisjoint(pair.answers):
            continue
        by_name = result and result.name == call.name and namesakes[pair.turn, call.name] == 1
        if rivals[pair.turn] > 1 and pair.turn in answered and not by_name:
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
