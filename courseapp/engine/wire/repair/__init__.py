"""Mends the faults of a request that can be mended without guessing, and nothing else."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.repair import declarations, duplicates, ids, shapes, slots, values
from courseapp.engine.wire.repair.draft import Change, Context, Draft, Mender
from courseapp.engine.wire.rules import Examination
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject

__all__ = ["Change", "Repair", "repair"]

# These leave the conversation's nodes alone, or else give it the shape that the rest rely on.
_FIRST: tuple[Mender, ...] = (
    shapes.edit_fields,
    shapes.reshape_parts,
    declarations.reshape_tools,
    declarations.reshape_choice,
    declarations.drop_repeated_tools,
    declarations.mend_schemas,
    declarations.meet_strict_terms,
)
# Missing ids come before slots, because a result can be placed only once its call is certain.
_MENDERS: tuple[Mender, ...] = (
    *_FIRST,
    declarations.rename_tools,
    values.retype_values,
    values.rename_calls,
    values.drop_blank_text,
    values.drop_empty_replies,
    ids.move_ids,
    ids.supply_ids,
    duplicates.separate_calls,
    duplicates.drop_repeated_results,
    slots.fill_slots,
    slots.drop_orphans,
    ids.respell_ids,
    shapes.edit_fields,
)


@dataclass(frozen=True, slots=True)
class Repair:
    body: JSONObject
    changes: list[Change]
    # The findings of the repaired body.
    left: list[Finding]


def repair(
    body: JSONObject,
    dialect: Dialect,
    *,
    declarations: bool = True,
    model: str | None = None,
    findings: list[Finding] | None = None,
    examined: Examination | None = None,
) -> Repair:
    """Return the body with its faults mended. The given body is not changed.

    `model` is for a body whose model travels in the URL. `findings` are the body's own, if they
    are known already: where none of them can be mended, it is not read again. `examined`
    spares the first reading too, for a caller that has no more use for it: its request is edited.
    """
    if findings is not None and not any(RULES[finding.rule].is_mendable for finding in findings):
        return Repair(body, [], findings)
    draft = Draft(body, Context(dialect, declarations, model), examined)
    changes: list[Change] = []
    while draft.faults:
        # One fault can hide another, so all the menders get a chance together before any is
        # blamed for a new finding.
        draft, made, tried = _attempt(draft, _MENDERS)
        for mender in _MENDERS if tried and not made else ():
            draft, alone, _ = _attempt(draft, [mender])
            made += alone
        if not made:
            break
        changes += made
    return Repair(draft.body, changes, draft.examined.findings())


def _attempt(draft: Draft, menders: Sequence[Mender]) -> tuple[Draft, list[Change], bool]:
    """Return the mended draft and its changes, and whether any mender had something to try.

    A mend is undone if it brings a fault that was not there before, or leaves no fewer of them.
    """
    mended, changes = draft, []
    for mender in menders:
        if (mender in _FIRST or not mended.has_misshapen) and (made := list(mender(mended))):
            before, mended = mended.body, mended.rewritten()
            # An encoder may have no way to write what was edited.
            changes += made if mended.body != before else []
    if mended is draft:
        return draft, [], False
    if _tally(mended) < _tally(draft):
        return mended, changes, True
    return Draft(draft.body, draft.context), [], True


def _tally(draft: Draft) -> Counter[tuple[str, str | None]]:
    return Counter((fault.rule, fault.call_id) for fault in draft.faults)
