"""LangChain's messages, from `dumpd`, `messages_to_dict`, `model_dump`, `repr` or Node."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from courseapp.engine.inspection.reading.errors import UnknownInput
from courseapp.engine.inspection.reading.formats.history import (
    ROLES,
    History,
    Pause,
    call,
    child,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.inspection.reading.literals import CLASS_KEY
from courseapp.engine.wire.transcript import Call, JSONObject, Result, Role

NAME = "a list of LangChain messages"
_PAUSE = Pause(
    "Invoke the graph with `Command(resume=…)` on the same thread, before you add any message."
)
_ARGUMENTS = ("args", "arguments", "input")
_CALL_BLOCKS = ("tool_use", "tool_call", "function_call")


def claims(item: JSONObject) -> bool:
    if "role" in item:
        return any("args" in made for made in objects(item.get("tool_calls")))
    role, fields = _opened(item)
    return role is not None and "content" in fields


def read(items: list[Any]) -> Iterator[History]:
    history = History(NAME, pause=_PAUSE)
    for index, item in enumerate(_with_chunks_joined(items)):
        if isinstance(item, list) and len(item) == 2:
            item = {"role": item[0], "content": item[1]}
        role, fields = _opened(item) if isinstance(item, dict) else (None, {})
        if role is None:
            raise UnknownInput(
                f"Item {index} of this LangChain dump is not a message with a known role."
            )
        if role == "tool":
            history.add(role, _result(fields, "tool_call_id"))
        else:
            _add_message(history, role, fields, index)
    yield history


def join_updates(states: list[JSONObject]) -> list[Any]:
    """Return the messages of a graph's updates or snapshots, joined as `add_messages` would."""
    joined: dict[str, Any] = {}
    for state in states:
        update = state["messages"]
        seen: Counter[str] = Counter()
        for item in update if isinstance(update, list) else [update]:
            fields = _opened(item)[1] if isinstance(item, dict) else {}
            key = word(fields, "id") or repr(item)
            seen[key] += 1
            if key == "__remove_all__":
                joined.clear()
            elif fields.get(CLASS_KEY) == "RemoveMessage" or fields.get("type") == "remove":
                joined.pop(f"{key} 1", None)
            else:
                joined[f"{key} {seen[key]}"] = item
    return [*joined.values()]


def _with_chunks_joined(items: list[Any]) -> Iterator[Any]:
    """Yield the items, with each streamed run of `AIMessageChunk`s as one message."""
    for is_chunk, run in groupby(items, _is_chunk):
        chunks = [*run]
        if not is_chunk or len(chunks) == 1:
            yield from chunks
            continue
        calls: list[JSONObject] = []
        at_index: dict[str, JSONObject] = {}
        for piece in (p for chunk in chunks for p in objects(chunk.get("tool_call_chunks"))):
            index = str(piece.get("index"))
            if word(piece, "name") or index not in at_index:
                at_index[index] = piece | {"args": ""}
                calls.append(at_index[index])
            at_index[index]["args"] += word(piece, "args")
        said = "".join(part.text for chunk in chunks for part in texts(chunk.get("content")))
        whole = [made | {"args": made["args"] or "{}"} for made in calls]
        yield {"type": "ai", "content": said, "tool_calls": whole}


def _is_chunk(item: object) -> bool:
    return isinstance(item, dict) and "AIMessageChunk" in (item.get(CLASS_KEY), item.get("type"))


def _opened(item: JSONObject) -> tuple[Role | None, JSONObject]:
    kind = item.get(CLASS_KEY) or item.get("role") or item.get("type")
    if kind == "constructor" and isinstance(path := item.get("id"), list) and path:
        kind = path[-1]
    name = str(kind).removesuffix("Chunk").removesuffix("Message").lower()
    return ROLES.get(name), child(item, "kwargs") or child(item, "data") or item


def _add_message(history: History, role: Role, fields: JSONObject, index: int) -> None:
    calls = _calls(fields)
    ids = {made.id or "" for made in calls}
    for at, block in enumerate(objects(fields.get("content"))):
        repeats_a_call = (word(block, "call_id") or word(block, "id")) in ids
        if block.get("type") == "tool_result":
            history.add("tool", _result(block, "tool_use_id"))
        elif not repeats_a_call:
            history.pass_over(block, (index, "content", at))
    if child(fields, "additional_kwargs").get("function_call") and not calls:
        history.unread.append((index, "additional_kwargs", "function_call"))
    history.add(role, *texts(fields.get("content")), *calls)


def _result(fields: JSONObject, id_key: str) -> Result:
    content = fields.get("content")
    failed = fields.get("status") == "error" or fields.get("is_error") is True
    read = result(fields.get(id_key), content, is_error=failed)
    if isinstance(content, list) and content and len(words := texts(content)) == len(content):
        read.content = [*words]
    return read


def _calls(fields: JSONObject) -> list[Call]:
    # LangChain sends the calls that it could not parse, too, and they need results.
    dumped = (
        objects(fields.get("tool_calls")) + objects(fields.get("invalid_tool_calls"))
        or objects(child(fields, "additional_kwargs").get("tool_calls"))
        or [block for block in objects(fields.get("content")) if block.get("type") in _CALL_BLOCKS]
    )
    calls = []
    for made in dumped:
        function = child(made, "function") or made
        arguments = next((function[key] for key in _ARGUMENTS if key in function), None)
        call_id = made.get("call_id") or made.get("id")
        calls.append(call(call_id, function.get("name"), "" if arguments is None else arguments))
    return calls
