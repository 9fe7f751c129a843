"""A model's whole reply, in any dialect."""

from courseapp.engine.inspection.reading.formats.history import objects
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
