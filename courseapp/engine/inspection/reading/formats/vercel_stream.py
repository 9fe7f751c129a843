"""The Vercel AI SDK's UI message stream, which a route sends to `useChat` in the browser."""

from courseapp.engine.inspection.reading.errors import UNKNOWN_FORMAT, UnknownInput
from courseapp.engine.inspection.reading.formats.history import word
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.transcript import JSONObject

NAME = "a Vercel AI SDK stream"
_MARKS = ("start-step", "finish-step", "finish", "text-start", "text-delta", "text-end")


def claims(item: JSONObject) -> bool:
    kind = word(item, "type")
    # `tool-call` is from `fullStream`, whose other events have the same names as these.
    if kind.startswith(("tool-input-", "tool-output-")) or kind == "tool-call":
        return "toolCallId" in item
    return kind in _MARKS or (kind == "error" and "errorText" in item)


def as_chat(events: list[JSONObject]) -> list[JSONObject]:
    """Return the last stream's text and calls as Chat's chunks.

    Results are left out, because a call without one may be the browser's to run.
    """
    if all(event["type"] == "tool-call" for event in events):
        raise UnknownInput(UNKNOWN_FORMAT)
    ends = [at + 1 for at, event in enumerate(events[:-1]) if event["type"] == "finish"]
    text, reason, error = [], None, None
    calls: dict[tuple[int, str], JSONObject] = {}
    step = 0
    for event in events[max(ends, default=0) :]:
        match event["type"]:
            case "start-step":
                step += 1
            case "text-delta":
                text.append(word(event, "delta"))
            case "tool-input-start" | "tool-input-available" | "tool-input-error" | "tool-call":
                calls[step, word(event, "toolCallId")] = event
            case "error":
                error = word(event, "errorText")
            case "finish":
                reason = "length" if event.get("finishReason") == "length" else "stop"
    kinds = {event["type"] for event in calls.values()}
    if "tool-input-error" in kinds:
        reason = "MALFORMED_FUNCTION_CALL"
    elif error or "tool-input-start" in kinds:
        reason = None
    fragments = [_fragment(index, event) for index, event in enumerate(calls.values())]
    delta = {"content": "".join(text), "tool_calls": fragments}
    return [{"choices": [{"delta": delta, "finish_reason": reason}], "error": error}]


def _fragment(index: int, event: JSONObject) -> JSONObject:
    arguments = as_text(event.get("input", event.get("args", "")))
    function = {"name": word(event, "toolName"), "arguments": arguments}
    return {"index": index, "id": word(event, "toolCallId"), "function": function}
