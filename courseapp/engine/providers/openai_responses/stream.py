"""OpenAI Responses: a reply as a stream of events, and back."""

from collections.abc import Iterable, Iterator

from courseapp.engine.providers.openai_responses.codec import (
    CODEC,
    output_text,
    read_reply,
    refusal,
    write_reply,
)
from courseapp.engine.wire.codec import content
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fragments import Fragmenter
from courseapp.engine.wire.codec.sse import typed_event
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import JSONObject, Reply, Request

_UNFILLED = present(arguments="", content=[], status="in_progress") | {"encrypted_content": None}
# An event before it is numbered: its type without the leading `response.`, and its fields.
_Step = tuple[str, JSONObject]


def split(reply: Reply, request: Request, seed: int) -> Iterator[StreamEvent]:
    steps = _steps(write_reply(reply, request), Fragmenter(seed))
    for number, (kind, fields) in enumerate(steps):
        yield typed_event(f"response.{kind}", sequence_number=number, **fields)


def join(events: Iterable[StreamEvent]) -> Reply:
    body: JSONObject = {}
    items: dict[int | None, JSONObject] = {}
    for at in (CODEC.open(event.data) for event in events):
        body = at.get("response", dict) or body
        index = at.get("output_index", int)
        match at.need("type", str).removeprefix("response."):
            case "output_item.added" | "output_item.done":
                items[index] = dict(at.need("item", dict))
            case "function_call_arguments.delta" if index in items:
                so_far = CODEC.open(items[index]).get("arguments", str) or ""
                items[index]["arguments"] = so_far + at.need("delta", str)
            case "output_text.delta" if index in items:
                parts = CODEC.open(items[index]).each("content")
                so_far = "".join(part.get("text", str) or "" for part in parts)
                items[index]["content"] = [output_text(so_far + at.need("delta", str))]
            case "error":
                raise DecodeError((), at.need("message", str))
    return read_reply(CODEC.open(body | {"output": list(items.values())}))


def _steps(body: JSONObject, fragment: Fragmenter) -> Iterator[_Step]:
    begun: JSONObject = body | {"status": "in_progress", "output": [], "usage": None}
    begun.pop("incomplete_details", None)
    yield "created", {"response": begun}
    yield "in_progress", {"response": begun}
    for index, item in enumerate(body["output"]):
        opening = {key: _UNFILLED.get(key, value) for key, value in item.items()}
        yield "output_item.added", {"output_index": index, "item": opening}
        for kind, fields in _item_steps(item, fragment):
            yield kind, {"item_id": item.get("id"), "output_index": index, **fields}
        yield "output_item.done", {"output_index": index, "item": item}
    yield body["status"], {"response": body}


def _item_steps(item: JSONObject, fragment: Fragmenter) -> Iterator[_Step]:
    if item["type"] == "function_call":
        for piece in fragment(content.as_text(item["arguments"])):
            yield "function_call_arguments.delta", {"delta": piece}
        yield "function_call_arguments.done", {key: item[key] for key in ("name", "arguments")}
    for index, part in enumerate(item["content"] if item["type"] == "message" else ()):
        where = {"content_index": index}
        if part["type"] == "refusal":
            yield "content_part.added", {**where, "part": refusal("")}
            for piece in fragment(part["refusal"]):
                yield "refusal.delta", {**where, "delta": piece}
            yield "refusal.done", {**where, "refusal": part["refusal"]}
        else:
            yield "content_part.added", {**where, "part": output_text("")}
            for piece in fragment(part.get("text", "")):
                yield "output_text.delta", {**where, "delta": piece, "logprobs": []}
            yield "output_text.done", {**where, "text": part.get("text", ""), "logprobs": []}
        yield "content_part.done", {**where, "part": part}
