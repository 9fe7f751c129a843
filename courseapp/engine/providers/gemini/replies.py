"""Gemini generateContent: replies, to and from the neutral transcript."""

from courseapp.engine.providers.gemini.codec import CODEC, read_parts, write_parts
from courseapp.engine.wire.codec.codec import present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.transcript import JSONObject, Message, Reply, Stop, Usage

_FINISH_REASONS: dict[Stop, str] = {
    "calls": "STOP",
    "end": "STOP",
    "length": "MAX_TOKENS",
    "refusal": "SAFETY",
    "bad-call": "MALFORMED_FUNCTION_CALL",
    "other": "OTHER",
}
_STOPS: dict[str, Stop] = {reason: stop for stop, reason in _FINISH_REASONS.items()} | {
    "UNEXPECTED_TOOL_CALL": "bad-call"
}


def read_reply(at: Fields) -> Reply:
    blocked = at.child("promptFeedback").get("blockReason", str)
    # A blocked prompt gets no candidate at all. Now and then, nor does one that was not blocked.
    is_empty = blocked or (not at.value("candidates") and at.value("usageMetadata") is not None)
    candidate = at.child("promptFeedback") if is_empty else at.first("candidates")
    message = Message(role="assistant", parts=read_parts(candidate.child("content")))
    stop = "refusal" if blocked else _STOPS.get(candidate.get("finishReason", str) or "", "other")
    counts = at.child("usageMetadata")
    thoughts = counts.count("thoughtsTokenCount")
    reply = Reply(
        id=at.get("responseId", str) or "",
        model=at.get("modelVersion", str) or "",
        message=message,
        stop="calls" if stop == "end" and message.calls else stop,
        usage=Usage(
            input_tokens=counts.count("promptTokenCount"),
            output_tokens=counts.count("candidatesTokenCount") + thoughts,
            cached_tokens=counts.count("cachedContentTokenCount"),
            reasoning_tokens=thoughts,
        ),
    )
    return at.mark(reply)


@CODEC.inverse(read_reply)
def write_reply(reply: Reply) -> JSONObject:
    usage = reply.usage
    turn = {"role": "model", "parts": write_parts(reply.message)}
    return {
        "candidates": [{"index": 0, "finishReason": _FINISH_REASONS[reply.stop], "content": turn}],
        "usageMetadata": present(
            promptTokenCount=usage.input_tokens,
            cachedContentTokenCount=usage.cached_tokens or None,
            candidatesTokenCount=usage.output_tokens - usage.reasoning_tokens,
            thoughtsTokenCount=usage.reasoning_tokens or None,
            totalTokenCount=usage.input_tokens + usage.output_tokens,
        ),
        "modelVersion": reply.model,
        "responseId": reply.id,
    }
