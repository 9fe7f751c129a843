"""Strands' `agent.messages` and session files: Bedrock's messages, with fields never sent."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import History, Pause, child, objects, only
from courseapp.engine.wire.transcript import JSONObject

NAME = "a Strands history"
_PAUSE = Pause(
    'Call the agent again with `[{"interruptResponse": {"interruptId": …, "response": …}}]`, one '
    "for each of `result.interrupts`."
)
_SENT = {
    "toolUse": ("toolUseId", "name", "input", "type"),
    "toolResult": ("toolUseId", "content", "status", "type"),
}


def claims(item: JSONObject) -> bool:
    is_stored = "message_id" in item and "redact_message" in item
    return is_stored or ("role" in item and "tracking_id" in item)


def read(items: list[Any]) -> Iterator[History]:
    records = objects(items)
    if all(isinstance(record.get("message_id"), int) for record in records):
        # A shell lists `message_10.json` before `message_2.json`.
        records.sort(key=lambda record: record["message_id"])
    messages = (child(r, "redact_message") or child(r, "message") or r for r in records)
    yield History(NAME, "bedrock", wire=list(map(_as_sent, messages)), pause=_PAUSE)


def _as_sent(message: JSONObject) -> JSONObject:
    sent = {key: value for key, value in message.items() if key not in ("tracking_id", "metadata")}
    if blocks := objects(message.get("content")):
        # Strands drops blank text from beside a call.
        kept = [block for block in blocks if str(block.get("text", "-")).strip()] or blocks
        sent["content"] = list(map(_block_as_sent, kept))
    elif message.get("role") == "assistant" and message.get("content") == []:
        # It gives an empty reply these words as it sends.
        sent["content"] = [{"text": "[blank text]"}]
    return sent


def _block_as_sent(block: JSONObject) -> JSONObject:
    return block | {
        key: only(block[key], *keys) for key, keys in _SENT.items() if child(block, key)
    }
