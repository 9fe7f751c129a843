"""Mends that give a value its right type and keep what it says."""

import re
from collections.abc import Iterator

from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.values import encoded_twice
from courseapp.engine.wire.transcript import Call, Message, Node, Result


def retype_values(draft: Draft) -> Iterator[Change]:
    for message in draft.faulty(Message, "empty-tool-calls").values():
        message.empty_calls = False
        yield Change("empty-tool-calls", None, "Removed an empty `tool_calls` list.")
    for rule in ("arguments-wrong-type", "malformed-arguments"):
        for call in draft.faulty(Call, rule).values():
            if arguments := _intended(call):
                call.arguments, call.mistyped = arguments, False
                form = "JSON text" if draft.dialect.string_arguments else "an object"
                yield Change(rule, call.id, f"Wrote the arguments of {call.name} as {form}.")
    for result in draft.faulty(Result, "result-wrong-type").values():
        if result.mistyped and result.content:
            result.mistyped = False
            description = "Put a result's payload, unchanged, in the form that the API takes."
            yield Change("result-wrong-type", result.call_id, description)


def rename_calls(draft: Draft) -> Iterator[Change]:
    """Sanitize an undeclared tool name, unless the result collides with a declared one."""
    faulty = draft.faulty(Call, "invalid-call-name")
    spelling = draft.dialect.profile.call_names
    declared = {tool.name for tool in draft.request.functions}
    for pair in draft.pairing.pairs if faulty else ():
        call = pair.call
        name = re.sub(r"[^A-Za-z0-9_-]", "_", call.name)[: spelling.longest]
        if id(call) in faulty and name and name not in declared:
            yield Change(
                "invalid-call-name", call.id, f"Renamed the call {call.name:.80} to {name}."
            )
            call.name = name


def drop_blank_text(draft: Draft) -> Iterator[Change]:
    """Remove blank blocks, unless they are all that their message holds."""
    blank = draft.faulty(Node, "empty-text-block")
    for message in draft.request.messages if blank else ():
        kept = [part for part in message.parts if id(part) not in blank]
        if kept and len(kept) < len(message.parts):
            message.parts = kept
            yield Change("empty-text-block", None, "Removed a blank text block.")


def drop_empty_replies(draft: Draft) -> Iterator[Change]:
    """Remove the model's empty turns, where the turns on either side are then read as one."""
    faulty = draft.faulty(Message, "empty-message") if draft.dialect.profile.merges_turns else {}
    if gone := {key for key, message in faulty.items() if message.role == "assistant"}:
        draft.request.messages = [m for m in draft.request.messages if id(m) not in gone]
        yield from [Change("empty-message", None, "Removed an empty reply.")] * len(gone)


def _intended(call: Call) -> str | None:
    if call.args is not None:
        return call.arguments
    if call.arguments.strip() in ("", "null"):
        return "{}"
    return encoded_twice(call.arguments)
