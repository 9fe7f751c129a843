"""Gemini generateContent: a reply as a stream of events, and back."""

from collections.abc import Iterable, Iterator

from courseapp.engine.providers.gemini.codec import CODEC, SIGNATURE, write_parts
from courseapp.engine.providers.gemini.replies import read_reply, write_reply
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.codec.fragments import Fragmenter
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import JSONObject, Reply, Request


def split(reply: Reply, request: Request, seed: int) -> Iterator[StreamEvent]:
    """Yield the reply as whole response objects, with only the answer's text broken up.

    Google's SDK replays every chunk as a turn of its own, so calls and thoughts stay together.
    """
    body, fragment = write_reply(reply), Fragmenter(seed)
    chunks: list[list[JSONObject]] = [[]]
    for part in write_parts(reply.message):
        pieces = [] if part.get("thought") else fragment(part.get("text", ""))
        chunks[-1].append(part | {"text": pieces[0]} if pieces else part)
        chunks += ([{"text": piece}] for piece in pieces[1:])
    about: JSONObject = {k: body[k] for k in ("modelVersion", "responseId") if k in body}
    for parts in chunks[:-1]:
        candidate = {"index": 0, "content": {"role": "model", "parts": parts}}
        yield StreamEvent(None, {"candidates": [candidate], **about})
    ending = body["candidates"][0] | {"content": {"role": "model", "parts": chunks[-1]}}
    yield StreamEvent(None, body | {"candidates": [ending]})


def join(events: Iterable[StreamEvent]) -> Reply:
    body: JSONObject = {}
    candidate: JSONObject = {}
    parts: list[JSONObject] = []
    for event in events:
        body |= event.data
        for chunk in CODEC.open(event.data).each("candidates"):
            candidate |= chunk.raw
            for part in chunk.child("content").each("parts"):
                _append_part(parts, part)
    candidate["content"] = {"role": "model", "parts": parts}
    return read_reply(CODEC.open(body | {"candidates": [candidate]}))


def _append_part(parts: list[JSONObject], at: Fields) -> None:
    last, text = parts[-1] if parts else {}, at.get("text", str)
    is_open = "text" in last and SIGNATURE not in last.keys() & at.raw.keys()
    if text is not None and is_open and last.get("thought") == at.value("thought"):
        parts[-1] = last | at.raw | {"text": last["text"] + text}
    elif at.raw != {"text": ""}:
        parts.append(at.raw)
