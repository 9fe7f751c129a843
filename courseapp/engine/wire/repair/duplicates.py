"""Mends for calls and results that occur twice. Only exact copies are ever removed."""

from collections import defaultdict
from collections.abc import Iterator

from courseapp.engine.wire.repair.doubts import Doubts
from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.repair.ids import set_id
from courseapp.engine.wire.rules.pairing import Pair
from courseapp.engine.wire.transcript import Call, Node, Result


def separate_calls(draft: Draft) -> Iterator[Change]:
    repeated = {call.id for call in draft.faulty(Call, "duplicate-call-id").values() if call.id}
    sharing: dict[str, list[Pair]] = defaultdict(list)
    for pair in draft.pairing.pairs if repeated else ():
        if pair.call.id in repeated:
            sharing[pair.call.id].append(pair)
    copies: list[Node] = []
    for call_id, pairs in sharing.items():
        first, *rest = pairs
        if _are_copies(pairs):
            results = [answer.result for pair in pairs for answer in pair.answers]
            copies += [*(pair.call for pair in rest), *results[1:]]
            description = f"Kept one of {len(pairs)} identical calls to {first.call.name}."
            yield Change("duplicate-call-id", call_id, description)
        elif _are_separate(pairs):
            for number, pair in enumerate(rest):
                set_id(pair, draft.new_id(f"{number} {call_id}"))
                description = f"Gave a later call to {pair.call.name} the id {pair.call.id}."
                yield Change("duplicate-call-id", call_id, description)
    if copies:
        draft.remove(copies)


def drop_repeated_results(draft: Draft) -> Iterator[Change]:
    extra = draft.faulty(Result, "duplicate-result")
    if not extra:
        return
    copies, first_waiting = [], Doubts(draft).first_waiting
    for pair in draft.pairing.pairs:
        results = [answer.result for answer in pair.answers]
        # Two calls can both return "ok". While one waits, the copy may be its own, misquoted.
        is_spare = len(results) > 1 and pair.answers[-1].turn < first_waiting
        if is_spare and id(results[-1]) in extra and _all_equal(results):
            copies += results[1:]
            description = f"Kept one of {len(results)} identical results of {pair.call.name}."
            yield Change("duplicate-result", pair.call.id, description)
    if copies:
        draft.remove(copies)


def _are_copies(pairs: list[Pair]) -> bool:
    """Return whether these are one call stored twice, and not a call that was made again."""
    first = pairs[0]
    results = [answer.result for pair in pairs for answer in pair.answers]
    once = len(results) <= 1 or first.call.item_id or all(p.turn == first.turn for p in pairs)
    return bool(once) and all(pair.call == first.call for pair in pairs) and _all_equal(results)


def _are_separate(pairs: list[Pair]) -> bool:
    """Return whether each call has a turn and a result of its own, so none can be mistaken."""
    items = [pair.call.item_id for pair in pairs if pair.call.item_id]
    return (
        len({pair.turn for pair in pairs}) == len(pairs)
        and len(set(items)) == len(items)
        and all(len(pair.answers) == 1 for pair in pairs)
    )


def _all_equal(results: list[Result]) -> bool:
    return all(result == results[0] for result in results)
