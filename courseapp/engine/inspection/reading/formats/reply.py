"""A model's whole reply, in any dialect."""

from courseapp.engine.inspection.reading.formats.history import child, objects
from courseapp.engine.wire.transcript import JSONObject


def claims(item: JSONObject) -> str | None:
    """Return the id of the dialect whose reply this is."""
    if any("message" in choice for choice in objects(item.get("choices"))):
        return "openai-chat"
    # The Agents SDK keeps only a response's `output`, `usage` and `response_id`.
    if item.get("object") == "response" or item.keys() >= {"output", "usage", "response_id"}:
        return "openai-responses"
    if item.get("type") == "message" and "stop_reason" in item:
        return "anthropic"
    if isinstance(item.get("candidates"), list) or "promptFeedback" in item:
        return "gemini"
    return "bedrock" if "stopReason" in item and "output" in item else None


def is_chat_message(item: JSONObject) -> bool:
    """Say whether it is the message of Chat's reply, which people print alone."""
    is_plain = isinstance(item.get("content"), str | None) and "parts" not in item
    has_own_calls = all("function" in made for made in objects(item.get("tool_calls")))
    return item.get("role") == "assistant" and is_plain and has_own_calls


def is_bare_call(item: JSONObject) -> bool:
    return isinstance(child(item, "function").get("arguments"), str)


def from_bare_calls(values: list[JSONObject]) -> JSONObject | None:
    """Return a streamed reply of the values, if they are just Chat's calls or their fragments."""
    calls = [value for value in values if is_bare_call(value)]
    inside = {id(call["function"]) for call in calls} | set(map(id, calls))
    if not calls or any("tool_calls" not in value and id(value) not in inside for value in values):
        return None
    fragments = [call | {"index": call.get("index", at)} for at, call in enumerate(calls)]
    return {"choices": [{"delta": {"tool_calls": fragments}, "finish_reason": "tool_calls"}]}
