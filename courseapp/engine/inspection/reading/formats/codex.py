"""Codex's rollout files, replayed to the history that the next request would hold."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    UNJUDGED_IN_SESSIONS,
    History,
    child,
    objects,
    texts,
    word,
)
from courseapp.engine.wire.transcript import JSONObject

NAME = "a Codex session"
_LINES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
# Codex's own words to the model, which travel as the user's but begin no turn.
_CONTEXT = ("<environment_context>", "<user_instructions>", "<turn_aborted>", "# AGENTS.md")


def claims(item: JSONObject) -> bool:
    return item.get("type") in _LINES and isinstance(item.get("payload"), dict)


def read(items: list[Any]) -> Iterator[History]:
    wire: list[JSONObject] = []
    history = History(NAME, "openai-responses", wire=wire, unjudged=UNJUDGED_IN_SESSIONS)
    cut = False
    for index, line in enumerate(items):
        if not (isinstance(line, dict) and claims(line)):
            history.pass_over(line, (index,))
            continue
        payload = line["payload"]
        match line["type"], payload.get("type"):
            case "response_item", _:
                wire += _as_sent([payload])
                history.error = history.error if payload.get("role") == "user" else ""
            case "compacted", _:
                summary = {"role": "user", "content": word(payload, "message")}
                wire[:] = _as_sent(objects(payload.get("replacement_history")) or [summary])
                cut = True
            case "event_msg", "thread_rolled_back" if isinstance(payload.get("num_turns"), int):
                _roll_back(wire, payload["num_turns"])
                cut = True
            case "event_msg", "error":
                history.error = word(payload, "message")
    if cut:
        history.notes.append("What was compacted or rolled back is left out, as Codex leaves it.")
    yield history


def _as_sent(items: list[JSONObject]) -> list[JSONObject]:
    sent = []
    for item in items:
        if item.get("type") != "ghost_snapshot":
            # Some versions store an output as `{"content": …, "success": …}`.
            whole = item | {"output": child(item, "output").get("content", item.get("output"))}
            sent.append({key: value for key, value in whole.items() if value is not None})
    return sent


def _roll_back(wire: list[JSONObject], turns: int) -> None:
    while turns > 0 and wire:
        item = wire.pop()
        said = "".join(part.text for part in texts(item.get("content")))
        turns -= item.get("role") == "user" and not said.lstrip().startswith(_CONTEXT)
