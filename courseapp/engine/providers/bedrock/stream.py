"""Amazon Bedrock Converse: a reply as a stream of events, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from courseapp.engine.providers.bedrock.codec import CODEC, read_reply, write_block, write_reply
from courseapp.engine.wire.codec import content
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fragments import Fragmenter, keep_broken_arguments
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import Call, JSONObject, Part, Reasoning, Reply, Request, Text


def split(reply: Reply, request: Request, seed: int) -> Iterator[StreamEvent]:
    body, fragment = write_reply(reply), Fragmenter(seed)
    yield StreamEvent("messageStart", {"role": "assistant"})
    for index, part in enumerate(CODEC.writable(reply.message.parts)):
        where = {"contentBlockIndex": index}
        if isinstance(part, Call):
            start = {"toolUse": present(toolUseId=part.id, name=part.name)}
            yield StreamEvent("contentBlockStart", {**where, "start": start})
        for delta in _deltas(part, fragment):
            yield StreamEvent("contentBlockDelta", {**where, "delta": delta})
        yield StreamEvent("contentBlockStop", where)
    yield StreamEvent("messageStop", {"stopReason": body.get("stopReason")})
    yield StreamEvent("metadata", {key: body.get(key) for key in ("usage", "metrics")})


def join(events: Iterable[StreamEvent]) -> Reply:
    body: JSONObject = {}
    blocks: dict[int, JSONObject] = defaultdict(dict)
    for event in events:
        at = CODEC.open(event.data)
        if event.name in ("contentBlockStart", "contentBlockDelta"):
            change = at.get("start", dict) or at.need("delta", dict)
            _extend(blocks[at.need("contentBlockIndex", int)], change)
        elif event.name in ("messageStop", "metadata"):
            body |= event.data
        elif (event.name or "").endswith("Exception"):
            raise DecodeError((), at.need("message", str))
    return _join_blocks(body, [blocks[index] for index in sorted(blocks)])


def _deltas(part: Part, fragment: Fragmenter) -> Iterator[JSONObject]:
    if isinstance(part, Text):
        yield from ({"text": piece} for piece in fragment(part.text))
    elif isinstance(part, Call):
        yield from ({"toolUse": {"input": piece}} for piece in ["", *fragment(part.arguments)])
    elif isinstance(part, Reasoning):
        yield from ({"reasoningContent": {"text": piece}} for piece in fragment(part.text) or [""])
        if part.signature:
            yield {"reasoningContent": {"signature": part.signature}}
    else:
        yield write_block(part)


def _extend(block: JSONObject, change: JSONObject) -> None:
    for key, value in change.items():
        if isinstance(value, dict) and isinstance(block.setdefault(key, {}), dict):
            _extend(block[key], value)
        elif key == "toolResult" and isinstance(value, list):
            # The output of a tool that Bedrock runs itself arrives as a bare list of blocks.
            result = CODEC.open(block).get(key, dict) or {}
            block[key] = result | {"content": [*(result.get("content") or ()), *value]}
        elif isinstance(value, str) and isinstance(block.get(key), str):
            block[key] += value
        else:
            block[key] = value


def _join_blocks(body: JSONObject, blocks: list[JSONObject]) -> Reply:
    buffers = []
    for at in map(CODEC.open, blocks):
        if use := at.get("toolUse", dict):
            buffer = at.child("toolUse").get("input", str) or ""
            use["input"] = content.salvage_object(buffer)
            buffers += [] if "type" in use else [buffer]
        if (said := at.get("reasoningContent", dict)) and "redactedContent" not in said:
            at.raw["reasoningContent"] = {"reasoningText": said}
    output = {"message": {"role": "assistant", "content": blocks}}
    return keep_broken_arguments(read_reply(CODEC.open(body | {"output": output})), buffers)
