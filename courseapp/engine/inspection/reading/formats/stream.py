"""The events of a streamed reply: raw SSE, one JSON object a line, or an SDK's printed chunks."""

from courseapp.engine.inspection.reading.formats.history import child, objects, word
from courseapp.engine.wire.dialect import StreamEvent
from courseapp.engine.wire.transcript import JSONObject

_ANTHROPIC = ("message_start", "message_delta", "message_stop", "content_block_")
_BEDROCK = frozenset(
    {"messageStart", "contentBlockStart", "contentBlockDelta", "contentBlockStop", "messageStop"}
)


def claims(item: JSONObject) -> str | None:
    """Return the id of the dialect whose event this is. Each of Gemini's is a whole reply."""
    kind = word(item, "type")
    is_usage = item.get("choices") == [] and bool(item.get("usage"))
    if is_usage or any("delta" in choice for choice in objects(item.get("choices"))):
        return "openai-chat"
    if kind.startswith("response."):
        return "openai-responses"
    if kind.startswith(_ANTHROPIC):
        return "anthropic"
    if isinstance(item.get("candidates"), list):
        return "gemini"
    return "bedrock" if len(item) == 1 and not _BEDROCK.isdisjoint(item) else None


def read(items: list[JSONObject]) -> list[StreamEvent]:
    """Return the events of the last stream among the items."""
    start, ended = 0, False
    for at, item in enumerate(items):
        if _opens(item) or (ended and _may_open(item)):
            start, ended = at, False
        ended = ended or _ends(item)
    return list(map(_event, items[start:]))


def has_ended(events: list[StreamEvent]) -> bool:
    """Say whether the stream got as far as why it stopped. No call is whole until then."""
    last = events[-1].data
    # Some Chat servers give no reason, and close with the usage alone.
    is_counted = "choices" in last and bool(child(last, "usage").get("total_tokens"))
    return is_counted or any(_ends(event.data) or event.name == "messageStop" for event in events)


def _ends(item: JSONObject) -> bool:
    choices = objects(item.get("choices")) + objects(item.get("candidates"))
    return (
        any(choice.get("finish_reason") or choice.get("finishReason") for choice in choices)
        or item.get("type") in ("response.completed", "response.incomplete", "response.failed")
        or bool(child(item, "delta").get("stop_reason"))
        or "messageStop" in item
    )


def _opens(item: JSONObject) -> bool:
    return item.get("type") in ("message_start", "response.created") or "messageStart" in item


def _may_open(item: JSONObject) -> bool:
    """Say whether the event has new content, since Chat and Gemini have no opening event."""
    deltas = (child(choice, "delta") for choice in objects(item.get("choices")))
    contents = (child(candidate, "content") for candidate in objects(item.get("candidates")))
    return any(delta.get("content") or delta.get("tool_calls") for delta in deltas) or any(
        part.get("text") or "text" not in part
        for content in contents
        for part in objects(content.get("parts"))
    )


def _event(item: JSONObject) -> StreamEvent:
    if claims(item) == "bedrock":
        (name,) = item
        return StreamEvent(name, child(item, name))
    return StreamEvent(word(item, "type") or None, item)
