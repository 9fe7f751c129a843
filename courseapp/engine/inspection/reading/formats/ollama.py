"""Ollama's own `/api/chat`, where arguments are objects and calls pair with results by order."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import (
    CHAT,
    ROLES,
    History,
    call,
    chat_reply,
    child,
    objects,
    only,
    result,
    texts,
    word,
)
from courseapp.engine.providers.servers import guess_server
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Part, Text

NAME = "a request to Ollama's own API"
_OWN_FIELDS = ("options", "keep_alive", "think")


def claims(item: JSONObject) -> bool:
    messages = objects(item.get("messages"))
    calls = [made for message in messages for made in objects(message.get("tool_calls"))]
    if not all(isinstance(child(made, "function").get("arguments"), dict) for made in calls):
        return False
    guess = guess_server(CHAT, model=word(item, "model"))
    is_local = "model" not in item or bool(guess and guess.server.id == "compatible")
    is_marked = any(key in item for key in _OWN_FIELDS) or any("tool_name" in m for m in messages)
    is_bare = bool(calls) and not any("type" in made or "id" in made for made in calls)
    return (is_local or "options" in item) and (is_marked or is_bare)


def read(items: list[Any]) -> Iterator[History]:
    for body in items:
        history = History(NAME, fields=only(body, "model", "tools"), is_lenient=True)
        for index, message in enumerate(objects(body["messages"])):
            content = message.get("content") or ""
            if message.get("role") == "tool":
                name = word(message, "tool_name") or word(message, "name")
                history.add("tool", result(None, content, name=name))
            else:
                history.add(ROLES.get(word(message, "role"), "user"), *_parts(message))
                history.pass_over(content, ("messages", index, "content"))
        history.supply_ids()
        yield history


def is_reply(item: JSONObject) -> bool:
    return isinstance(item.get("done"), bool) and "role" in child(item, "message")


def as_chat(chunks: list[JSONObject]) -> JSONObject:
    """Return the last reply, whole or streamed, as Chat's."""
    start = max((at for at, chunk in enumerate(chunks[:-1], start=1) if chunk["done"]), default=0)
    messages = [chunk["message"] for chunk in chunks[start:]]
    said = Text(text="".join(word(message, "content") for message in messages))
    calls = [part for message in messages for part in _parts(message) if isinstance(part, Call)]
    for number, made in enumerate(calls, start=1):
        made.id = f"call_{number}"
    message = Message(role="assistant", parts=[said, *calls])
    return chat_reply(message, word(chunks[-1], "done_reason"))


def _parts(message: JSONObject) -> list[Part]:
    functions = (child(made, "function") for made in objects(message.get("tool_calls")))
    calls = (call(None, function.get("name"), function.get("arguments")) for function in functions)
    return [*texts(message.get("content")), *calls]
