"""What the readers of spans share, whichever exporter wrote them."""

from typing import Any

from courseapp.engine.inspection.reading.errors import UnreadableInput
from courseapp.engine.inspection.reading.formats.history import (
    ROLES,
    History,
    call,
    chat_reply,
    child,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject, Message

_MAX_KEY_DEPTH = 12


def attributes(span: JSONObject) -> JSONObject:
    """Return a span's attributes by their dotted names. OTLP and Jaeger keep them in a list."""
    given = span.get("attributes") or span.get("tags") or span
    if isinstance(given, dict):
        return given
    return {word(entry, "key"): _plain(entry.get("value")) for entry in objects(given)}


def nested(flat: JSONObject) -> JSONObject:
    """Return `{"a.0.b": 1}` as `{"a": {"0": {"b": 1}}}`."""
    root: JSONObject = {}
    for key, value in flat.items():
        *parents, last = key.split(".", _MAX_KEY_DEPTH)
        node = root
        for parent in parents:
            node[parent] = child(node, parent)
            node = node[parent]
        node[last] = value
    return root


def members(value: object) -> list[JSONObject]:
    """Return the objects of a list that was kept as it is, as JSON text, or under numbered keys."""
    if isinstance(value, dict):
        numbers = sorted(filter(str.isdecimal, value), key=lambda number: (len(number), number))
        return objects([value[number] for number in numbers])
    return objects(parsed(value))


def parsed(value: object) -> Any:
    if not (isinstance(value, str) and value.lstrip().startswith(("[", "{"))):
        return value
    try:
        return jsontext.load(value)
    except jsontext.JSONTextError as error:
        raise UnreadableInput(
            f"An attribute of this span is cut off or damaged: {error}. Raise the exporter's limit "
            "on the length of a value."
        ) from None


def add_flat_messages(history: History, value: object) -> None:
    """Add messages that were flattened from Chat's shape, by OpenInference or OpenLLMetry."""
    for message in (_opened(entry, "message") for entry in members(value)):
        blocks = [_opened(block, "message_content") for block in members(message.get("contents"))]
        said = texts(message.get("content")) + texts(blocks)
        calls = []
        for made in (_opened(entry, "tool_call") for entry in members(message.get("tool_calls"))):
            function = child(made, "function") or made
            calls.append(call(made.get("id"), function.get("name"), function.get("arguments")))
        role = ROLES.get(word(message, "role"), "assistant" if calls else "user")
        if role == "tool" or message.get("tool_call_id"):
            payload = "\n".join(part.text for part in said)
            name = word(message, "name")
            history.add("tool", result(message.get("tool_call_id"), payload, name=name))
        else:
            history.add(role, *said, *calls)


def finish(history: History, span: JSONObject, sent: int, reason: str) -> History:
    """Set the span's output apart as the reply. `sent` is the number of messages before it."""
    history.supply_ids()
    if history.messages[sent:] and history.messages[-1].role == "assistant":
        # Some instruments record a reply's text and its calls as separate messages.
        output = history.messages[sent:]
        is_one_turn = all(message.role == "assistant" for message in output)
        start = sent if is_one_turn else len(history.messages) - 1
        parts = [part for message in history.messages[start:] for part in message.parts]
        history.replies = [chat_reply(Message(role="assistant", parts=parts), reason)]
        del history.messages[start:]
        # The provider answered, so a fault may be only in what the span recorded.
        history.is_lenient = True
    failures = [event for event in objects(span.get("events")) if event.get("name") == "exception"]
    history.error = (
        f"{span.get('status') or ''} {span.get('status_message') or ''} {failures or ''}"
    )
    return history


def _opened(entry: JSONObject, wrapper: str) -> JSONObject:
    return child(nested(entry), wrapper) or entry


def _plain(value: object) -> object:
    """Return OTLP's typed value as the JSON that it stands for."""
    match value:
        case {"arrayValue": dict(array)}:
            return [*map(_plain, objects(array.get("values")))]
        case {"kvlistValue": dict(pairs)}:
            return attributes({"attributes": pairs.get("values")}) if pairs.get("values") else {}
    return next(iter(value.values()), None) if isinstance(value, dict) else value
