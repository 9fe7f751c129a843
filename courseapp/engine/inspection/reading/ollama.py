"""Ollama's own API, which looks like Chat with a fault in every call."""

from courseapp.engine.inspection.reading.formats.history import child, objects
from courseapp.engine.wire.transcript import JSONObject


def claims(body: JSONObject) -> bool:
    messages = objects(body.get("messages"))
    calls = [call for message in messages for call in objects(message.get("tool_calls"))]
    is_its_shape = all(
        "type" not in call and isinstance(child(call, "function").get("arguments"), dict)
        for call in calls
    )
    # Its newer versions give calls an id, which a result need not quote.
    has_its_marks = any("id" not in call for call in calls) or any(
        "tool_name" in m for m in messages
    )
    return bool(calls) and is_its_shape and has_its_marks
