"""Pydantic AI's `all_messages()`, as JSON or as a `repr`."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    History,
    Pause,
    call,
    dialect_of,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.inspection.reading.literals import CLASS_KEY
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.transcript import JSONObject, Part, Role, Text

NAME = "a Pydantic AI history"
_PAUSE = Pause(
    "Run the agent again with this `message_history` and "
    "`deferred_tool_results=DeferredToolResults(approvals=…)`.",
    is_midway=True,
)


def claims(item: JSONObject) -> bool:
    return any(map(_kind, objects(item.get("parts"))))


def read(items: list[Any]) -> Iterator[History]:
    history = History(NAME, _dialect(objects(items)), pause=_PAUSE)
    # Each request records the instructions, and only the latest are sent.
    instructions = filter(None, (word(item, "instructions") for item in reversed(objects(items))))
    history.add("system", Text(text=next(instructions, "")))
    parts: list[tuple[Role, Part]] = []
    for index, item in enumerate(items):
        if not (isinstance(item, dict) and "parts" in item):
            history.pass_over(item, (index,))
            continue
        for at, part in enumerate(objects(item["parts"])):
            if (known := _read_part(part)) is None:
                history.pass_over(part, (index, "parts", at))
            parts += known or ()
    # Pydantic AI joins neighbouring messages of one side, and puts their results first.
    for from_model, run in groupby(parts, lambda spoken: spoken[0] == "assistant"):
        if from_model:
            history.add("assistant", *(part for _, part in run))
        else:
            for role, said in sorted(run, key=lambda spoken: spoken[0] != "tool"):
                history.add(role, said)
    replies = [message for message in history.messages if message.role == "assistant"]
    if replies and isinstance(replies[-1].parts[-1], Text):
        # The model has spoken since its last call, which the joined turn no longer shows.
        history.pause = None
    yield history


def _kind(part: JSONObject) -> str:
    """Return `part_kind`, which a `repr` gives as the class: `ToolCallPart` is `tool-call`."""
    words = re.findall("[A-Z][a-z]*", word(part, CLASS_KEY).removesuffix("Part"))
    return word(part, "part_kind") or "-".join(words).lower()


def _read_part(part: JSONObject) -> list[tuple[Role, Part]] | None:
    content, call_id = part.get("content"), part.get("tool_call_id")
    match _kind(part):
        case "system-prompt":
            return [("system", text) for text in texts(content)]
        case "user-prompt":
            return [("user", text) for text in texts(content) or [Text(text="(a file)")]]
        case "text":
            return [("assistant", text) for text in texts(content)]
        case "tool-call":
            return [("assistant", call(call_id, part.get("tool_name"), part.get("args") or None))]
        case "tool-return":
            failed = part.get("outcome") in ("failed", "retried")
            return [("tool", result(call_id, content, is_error=failed))]
        case "retry-prompt" if part.get("tool_name"):
            return [("tool", result(call_id, content, is_error=True))]
        case "retry-prompt" | "retry-feedback":
            return [("user", Text(text=as_text(content)))]
        # The provider runs these tools itself.
        case kind if kind.startswith(("builtin-", "native-")):
            return []
    return None


def _dialect(items: list[JSONObject]) -> str:
    """Return the dialect of the provider that answered last."""
    last = next((item for item in reversed(items) if item.get("provider_name")), {})
    if word(last, "provider_response_id").startswith("resp_"):
        return "openai-responses"
    return dialect_of(word(last, "provider_name"))
