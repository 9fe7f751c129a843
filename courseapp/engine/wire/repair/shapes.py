"""Mends that put a call, a result or a field in this API's shape, and keep what it says."""

from collections.abc import Iterator

from courseapp.engine.wire.codec.content import say_error
from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.transcript import Call, Message, Opaque, Result, Text


def edit_fields(draft: Draft) -> Iterator[Change]:
    """Make the mends that the checks themselves proposed."""
    for fault in draft.faults:
        if fault.edit:
            draft.field_edits[(*fault.node.path, *fault.edit.below)] = fault.edit.value
            yield Change(fault.rule, fault.call_id, fault.edit.description)


def reshape_parts(draft: Draft) -> Iterator[Change]:
    """Reshape every misshapen call and result, or none if any would lose something."""
    calls = [c for c in draft.faulty(Call, "wrong-call-shape").values() if c.misshapen]
    results = [r for r in draft.faulty(Result, "wrong-result-shape").values() if r.misshapen]
    has_media = any(isinstance(part, Opaque) for result in results for part in result.content)
    is_broken = not draft.dialect.string_arguments and any(call.args is None for call in calls)
    if has_media or is_broken or not (calls or results):
        return
    reshaped = {id(part) for part in (*calls, *results)}
    for message in draft.request.messages:
        if any(id(part) in reshaped for part in message.parts):
            _forget_content(message, draft.dialect.id)
    for call in calls:
        call.misshapen, call.native = False, {}
        yield Change(
            "wrong-call-shape", call.id, f"Wrote the call to {call.name} in this API's shape."
        )
    names = {id(a.result): pair.call.name for pair in draft.pairing.pairs for a in pair.answers}
    for result in results:
        result.misshapen, result.native = False, {}
        result.name = names.get(id(result), result.name)
        if not draft.dialect.flags_errors:
            say_error(result)
        said = "Wrote a result in this API's shape, with the same payload."
        yield Change("wrong-result-shape", result.call_id, said)


def _forget_content(message: Message, dialect: str) -> None:
    """Have the message's content written afresh, and its other fields kept."""
    message.parts = [part for part in message.parts if not isinstance(part, Text) or part.text]
    if (raw := message.native.get(dialect)) is not None:
        kept = {key: value for key, value in raw.items() if key != "tool_calls"}
        message.native = {dialect: kept | {"parts" if "parts" in raw else "content": []}}
