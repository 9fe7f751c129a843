"""Mends the faults of a request that can be mended without guessing, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.repair import declarations, duplicates, ids, slots, values
from courseapp.engine.wire.repair.draft import Change, Draft, Mender
from courseapp.engine.wire.repair.reasons import why_left
from courseapp.engine.wire.transcript import JSONObject

__all__ = ["Change", "Repair", "repair", "why_left"]

# Missing ids come before slots, because a result can be placed only once its call is certain.
_MENDERS: tuple[Mender, ...] = (
    declarations.reshape_tools,
    declarations.drop_repeated_tools,
    declarations.rename_tools,
    declarations.mend_schemas,
    declarations.meet_strict_terms,
    values.retype_values,
    ids.supply_ids,
    duplicates.separate_calls,
    duplicates.drop_repeated_results,
    slots.fill_slots,
    slots.drop_orphans,
    ids.respell_ids,
)


@dataclass(frozen=True, slots=True)
class Repair:
    body: JSONObject
    changes: list[Change]
    # The findings of the repaired body.
    left: list[Finding]


def repair(
    body: JSONObject, dialect: Dialect, *, declarations: bool = True, model: str | None = None
) -> Repair:
    """`model` is for a body whose model travels in the URL. The given body is not changed."""
    draft = Draft(body, dialect, declarations, model)
    changes: list[Change] = []
    while True:
        # One fault can hide another, so all the menders get a chance together before any is
        # blamed for a new finding.
        draft, made = _attempt(draft, _MENDERS)
        if not made:
            for mender in _MENDERS:
                draft, alone = _attempt(draft, [mender])
                made += alone
        if not made:
            return Repair(draft.body, changes, draft.findings())
        changes += made


def _attempt(draft: Draft, menders: Sequence[Mender]) -> tuple[Draft, list[Change]]:
    """The mended draft, unless it has a fault that was not there before, or no fewer of them."""
    mended, changes = draft, []
    for mender in menders:
        if made := list(mender(mended)):
            changes += made
            mended = mended.reread(mended.encode())
    if not changes:
        return draft, []
    if _tally(mended) < _tally(draft):
        return mended, changes
    return draft.reread(draft.body), []


def _tally(draft: Draft) -> Counter[tuple[str, str | None]]:
    return Counter((fault.rule, fault.call_id) for fault in draft.faults)
