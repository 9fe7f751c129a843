"""The one-click ways to break a transcript."""

from collections.abc import Mapping
from dataclasses import replace

from courseapp.engine.runtime.events import Tamper, Tampered
from courseapp.engine.wire.transcript import Message, Part, Result, Text

INTERRUPTION = "Hello? Are you still there?"
LABELS: dict[Tamper, str] = {
    "drop-result": "Drop a result",
    "change-id": "Change an id",
    "swap-ids": "Swap two ids",
    "trim": "Trim the history",
    "insert-message": "Put a message between call and result",
    "interrupt": "Crash before the results are saved",
}


def plan(action: Tamper, messages: list[Message]) -> Tampered | None:
    """Aim the action at the latest calls, or None if they have too few results for it."""
    latest = max((i for i, message in enumerate(messages) if message.calls), default=len(messages))
    after = messages[latest + 1 :]
    ids = [result.call_id for message in after for result in message.results if result.call_id]
    if len(set(ids)) < (2 if action == "swap-ids" else 1):
        return None
    aimed = {"swap-ids": ids[:2], "interrupt": ids, "drop-result": ids[-1:]}.get(action, ids[:1])
    return Tampered(action=action, call_ids=tuple(aimed))


def apply(event: Tampered, messages: list[Message]) -> list[Message]:
    ids = event.call_ids
    interruption = Message(role="user", parts=[Text(text=INTERRUPTION)])
    holders = (i for i, m in enumerate(messages) if any(r.call_id == ids[0] for r in m.results))
    first = max(holders, default=0)
    match event.action:
        case "drop-result":
            return _requote(messages, dict.fromkeys(ids))
        case "change-id":
            return _requote(messages, {ids[0]: wrong_id(ids[0])})
        case "swap-ids":
            return _requote(messages, {ids[0]: ids[1], ids[1]: ids[0]})
        case "trim":
            return messages[first:]
        case "insert-message":
            return [*messages[:first], interruption, *messages[first:]]
        case "interrupt":
            return [*_requote(messages, dict.fromkeys(ids)), interruption]


def wrong_id(call_id: str) -> str:
    return call_id[:-1] + ("y" if call_id.endswith("x") else "x")


def _requote(messages: list[Message], ids: Mapping[str, str | None]) -> list[Message]:
    """Give results other ids; None drops the result, and any message that this empties."""
    kept = []
    for message in messages:
        parts: list[Part] = []
        for part in message.parts:
            if not isinstance(part, Result) or part.call_id not in ids:
                parts.append(part)
            elif new_id := ids[part.call_id or ""]:
                parts.append(replace(part, call_id=new_id))
        if parts or not message.parts:
            kept.append(replace(message, parts=parts))
    return kept
