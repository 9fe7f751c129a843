"""OpenAI Chat Completions: a reply as a stream of events, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from courseapp.engine.providers.openai_chat.codec import (
    CODEC,
    read_reply,
    texts,
    write_reply,
)
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fragments import Fragmenter
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import (
    JSONObject,
    Message,
    Reply,
    Request,
)


def split(reply: Reply, request: Request, seed: int) -> Iterator[StreamEvent]:
    body = write_reply(reply)
    choice = body["choices"][0]
    head = {key: body.get(key) for key in ("id", "object", "created", "model")}
    head["object"] = "chat.completion.chunk"
    said_in = "refusal" if choice["message"].get("refusal") else "content"
    for delta in _deltas(reply.message, said_in, Fragmenter(seed)):
        chunk = {"index": 0, "delta": delta, "finish_reason": None}
        yield StreamEvent(None, {**head, "choices": [chunk]})
    last = {"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}
    yield StreamEvent(None, {**head, "choices": [last]})
    if request.stream_usage:
        yield StreamEvent(None, {**head, "choices": [], "usage": body.get("usage")})


def join(events: Iterable[StreamEvent]) -> Reply:
    body: JSONObject = {}
    said, reason = {"content": "", "refusal": ""}, None
    calls: dict[int, JSONObject] = defaultdict(
        lambda: {"id": None, "type": "function", "function": {"name": "", "arguments": ""}}
    )
    for event in events:
        body |= present(**event.data)
        for choice in CODEC.open(event.data).each("choices"):
            delta = choice.child("delta")
            for key in said:
                said[key] += delta.get(key, str) or ""
            reason = choice.get("finish_reason", str) or reason
            for fragment in delta.each("tool_calls"):
                call = calls[fragment.need("index", int)]
                call["id"] = fragment.get("id", str) or call["id"]
                for key in ("name", "arguments"):
                    call["function"][key] += fragment.child("function").get(key, str) or ""
    message = {"role": "assistant", "content": None} | {key: t for key, t in said.items() if t}
    message |= present(tool_calls=[calls[index] for index in sorted(calls)] or None)
    choices = [{"index": 0, "finish_reason": reason, "message": message}]
    return read_reply(CODEC.open({**body, "object": "chat.completion", "choices": choices}))


def _deltas(message: Message, said_in: str, fragment: Fragmenter) -> Iterator[JSONObject]:
    text = "".join(texts(message))
    yield {"role": "assistant", "content": None} | ({said_in: ""} if text else {})
    yield from ({said_in: piece} for piece in fragment(text))
    for index, call in enumerate(message.calls):
        opening = {"name": call.name, "arguments": ""}
        yield {"tool_calls": [present(index=index, id=call.id, type="function", function=opening)]}
        for piece in fragment(call.arguments):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
