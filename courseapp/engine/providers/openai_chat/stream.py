"""OpenAI Chat Completions: a reply as a stream of events, and back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from courseapp.engine.providers.openai_chat.codec import (
    CODEC,
    SIGNED,
    THOUGHT,
    carried_fields,
    read_reply,
    texts,
    write_reply,
)
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.codec.fragments import Fragmenter
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Reply, Request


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
    said: dict[str, list[str]] = defaultdict(list)
    reason = None
    calls: dict[int, JSONObject] = defaultdict(
        lambda: {"id": None, "type": "function", "function": {"name": "", "arguments": ""}}
    )
    for event in events:
        body |= present(**event.data)
        for choice in CODEC.open(event.data).each("choices"):
            delta = choice.child("delta")
            said["content"] += _words(delta)
            for key in ("refusal", THOUGHT):
                said[key].append(delta.get(key, str) or "")
            reason = choice.get("finish_reason", str) or reason
            for fragment in delta.each("tool_calls"):
                _extend(calls[_index(fragment, calls)], fragment)
    message: JSONObject = {"role": "assistant", "content": None}
    message |= {key: "".join(pieces) for key, pieces in said.items() if any(pieces)}
    message |= present(tool_calls=[calls[index] for index in sorted(calls)] or None)
    choices = [{"index": 0, "finish_reason": reason, "message": message}]
    return read_reply(CODEC.open({**body, "object": "chat.completion", "choices": choices}))


def _words(delta: Fields) -> list[str]:
    """Return a delta's pieces of text. Mistral sends a list of parts, thinking among them."""
    if isinstance(delta.value("content"), list):
        return [part.get("text", str) or "" for part in delta.each("content")]
    return [delta.get("content", str) or ""]


def _index(fragment: Fields, calls: dict[int, JSONObject]) -> int:
    """Return a fragment's index. Gemini's endpoint sends none, so there a name opens a call."""
    if (index := fragment.get("index", int)) is not None:
        return index
    last = next(reversed(calls), -1)
    return last + 1 if fragment.child("function").value("name") or not calls else last


def _extend(call: JSONObject, fragment: Fields) -> None:
    call["id"] = fragment.get("id", str) or call["id"]
    call |= present(**{SIGNED: fragment.value(SIGNED)})
    function = fragment.child("function")
    # Some servers repeat the whole name with every fragment.
    if (name := function.get("name", str)) and name != call["function"]["name"]:
        call["function"]["name"] += name
    call["function"]["arguments"] += as_text(function.value("arguments") or "")


def _deltas(message: Message, said_in: str, fragment: Fragmenter) -> Iterator[JSONObject]:
    text = "".join(texts(message))
    yield {"role": "assistant", "content": None} | ({said_in: ""} if text else {})
    for part in message.parts[:1]:
        yield from ({THOUGHT: p} for p in fragment(carried_fields(part, THOUGHT).get(THOUGHT, "")))
    yield from ({said_in: piece} for piece in fragment(text))
    steps = pairwise([None, *message.parts])
    calls = ((before, part) for before, part in steps if isinstance(part, Call))
    for index, (before, call) in enumerate(calls):
        function = {"name": call.name, "arguments": ""}
        opening = present(index=index, id=call.id, type="function", function=function)
        yield {"tool_calls": [opening | carried_fields(before, SIGNED)]}
        for piece in fragment(call.arguments):
            yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
