"""Messages as OpenTelemetry's GenAI conventions write them."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    ROLES,
    History,
    Pause,
    call,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.wire.transcript import JSONObject, Part

NAME = "OpenTelemetry GenAI messages"


def claims(item: JSONObject) -> bool:
    return "role" in item and any(
        part.get("type") in ("tool_call", "tool_call_response")
        or (part.get("type") == "text" and "content" in part)
        for part in objects(item.get("parts"))
    )


def read(items: list[Any]) -> Iterator[History]:
    history = History(NAME, pause=Pause())
    add_messages(history, objects(items))
    history.supply_ids()
    yield history


def add_messages(history: History, messages: list[JSONObject]) -> None:
    for index, message in enumerate(messages):
        said: list[Part] = []
        for at, part in enumerate(objects(message.get("parts"))):
            match word(part, "type"):
                case "text":
                    said += texts(part.get("content"))
                # Pydantic AI marks the tools that a provider runs, and keeps a payload in `result`.
                case kind if kind.startswith("server_tool") or part.get("builtin"):
                    continue
                case "tool_call":
                    said.append(call(part.get("id"), part.get("name"), part.get("arguments")))
                case "tool_call_response":
                    payload = part.get("response", part.get("result"))
                    history.add("tool", result(part.get("id"), payload, name=word(part, "name")))
                case _:
                    history.pass_over(part, (index, "parts", at))
        role = ROLES.get(word(message, "role"), "user")
        history.add("user" if role == "tool" else role, *said)
