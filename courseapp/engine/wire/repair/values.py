"""Mends that give a value its right type and keep what it says."""

from collections.abc import Iterator

from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.values import encoded_twice
from courseapp.engine.wire.transcript import Call, Message, Result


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


def _intended(call: Call) -> str | None:
    if call.args is not None:
        return call.arguments
    if call.arguments.strip() in ("", "null"):
        return "{}"
    return encoded_twice(call.arguments)
