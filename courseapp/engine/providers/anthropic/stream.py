"""Anthropic Messages: a reply as a stream of events, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from courseapp.engine.providers.anthropic.codec import CODEC, read_reply, write_block, write_reply
from courseapp.engine.wire.codec import content
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fragments import Fragmenter, keep_broken_arguments
from courseapp.engine.wire.codec.sse import typed_event
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import Call, JSONObject, Part, Reasoning, Reply, Request, Text


def split(reply: Reply, request: Request, seed: int) -> Iterator[StreamEvent]:
    body = write_reply(reply)
    usage = (body.get("usage") or {}) | {"output_tokens": 1}
    empty: JSONObject = {"stop_reason": None, "content": [], "usage": usage}
    yield typed_event("message_start", message=body | empty)
    yield typed_event("ping")
    fragment = Fragmenter(seed)
    for index, part in enumerate(CODEC.writable(reply.message.parts)):
        opening, deltas = _split_block(part, fragment)
        yield typed_event("content_block_start", index=index, content_block=opening)
        for delta in deltas:
            yield typed_event("content_block_delta", index=index, delta=delta)
        yield typed_event("content_block_stop", index=index)
    ending = {key: body.get(key) for key in ("stop_reason", "stop_sequence")}
    written = {"output_tokens": reply.usage.output_tokens}
    yield typed_event("message_delta", delta=ending, usage=written)
    yield typed_event("message_stop")


def join(events: Iterable[StreamEvent]) -> Reply:
    body: JSONObject = {}
    blocks: dict[int, JSONObject] = defaultdict(dict)
    for at in (CODEC.open(event.data) for event in events):
        delta = at.child("delta")
        match at.need("type", str):
            case "message_start":
                body = dict(at.need("message", dict))
            case "content_block_start":
                blocks[at.need("index", int)] = dict(at.need("content_block", dict))
            case "content_block_delta":
                block = blocks[at.need("index", int)]
                for key in delta.raw.keys() & {"text", "thinking", "signature", "partial_json"}:
                    block[key] = (CODEC.open(block).get(key, str) or "") + delta.need(key, str)
            case "message_delta":
                usage = CODEC.open(body).child("usage").raw | present(**at.child("usage").raw)
                body |= {**delta.raw, "usage": usage}
            case "error":
                raise DecodeError(("error",), at.child("error").need("message", str))
    return _join_blocks(body, [blocks[index] for index in sorted(blocks)])


def _split_block(part: Part, fragment: Fragmenter) -> tuple[JSONObject, list[JSONObject]]:
    """Return the block as it opens, and the deltas that fill it."""
    block = write_block(part)
    if isinstance(part, Call):
        pieces = ["", *fragment(part.arguments)]
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        return block | {"input": {}}, deltas
    if isinstance(part, Text):
        deltas = [{"type": "text_delta", "text": piece} for piece in fragment(part.text)]
        return block | {"text": ""}, deltas
    if isinstance(part, Reasoning) and block["type"] == "thinking":
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in fragment(part.text)]
        deltas.append({"type": "signature_delta", "signature": part.signature or ""})
        return block | {"thinking": "", "signature": ""}, deltas
    return block, []


def _join_blocks(body: JSONObject, blocks: list[JSONObject]) -> Reply:
    buffers = [block.get("partial_json", "") for block in blocks if block.get("type") == "tool_use"]
    for block in blocks:
        if buffer := block.pop("partial_json", None):
            block["input"] = content.salvage_object(buffer)
    return keep_broken_arguments(read_reply(CODEC.open(body | {"content": blocks})), buffers)
