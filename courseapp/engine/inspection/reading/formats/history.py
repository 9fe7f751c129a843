"""What a reader returns, and the pieces that readers share."""

from dataclasses import dataclass, field
from typing import Any

from courseapp.engine.inspection.reading.tool_use import tool_use_within
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.convert import convert
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Part,
    Path,
    Request,
    Result,
    Role,
    Text,
)


@dataclass(slots=True)
class History:
    # With its article, to follow "in": "a Pydantic AI history".
    source: str
    # What it is taken to be sent as, unless a dialect is named.
    dialect: str = "openai-chat"
    # A format of its own is read into `messages`; one that keeps the dialect's items, into `wire`.
    messages: list[Message] = field(default_factory=list)
    wire: list[Any] | None = None
    # Where something like a call or a result was not understood.
    unread: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Rules that it cannot be held to. No reader keeps reasoning state.
    unjudged: tuple[str, ...] = ("missing-reasoning",)
    # The error that the conversation ended on.
    error: str = ""

    def add(self, role: Role, *parts: Part) -> None:
        """Append a message, unless it would be empty: no framework sends such a one."""
        if kept := [part for part in parts if not isinstance(part, Text) or part.text]:
            self.messages.append(Message(role=role, parts=kept))

    def pass_over(self, value: object, path: Path) -> None:
        """Leave a part out, and remember it if it may be a call or a result."""
        self.unread += tool_use_within(value, path)

    def body(self, dialect: Dialect) -> JSONObject:
        """Return the request that would carry it. Raises `DecodeError`."""
        if self.wire is None:
            return dialect.encode_request(Request(messages=self.messages))
        own = DIALECTS[self.dialect]
        body = {own.history_key: self.wire}
        return body if dialect.id == own.id else convert(body, own, dialect).body


# A coding agent stores fields of its own, which it strips or which only its own server takes.
UNJUDGED_IN_SESSIONS = ("missing-reasoning", "unknown-field")


def objects(value: object) -> list[JSONObject]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def child(value: JSONObject, key: str) -> JSONObject:
    member = value.get(key)
    return member if isinstance(member, dict) else {}


def word(value: JSONObject, key: str) -> str:
    member = value.get(key)
    return member if isinstance(member, str) else ""


def only(value: JSONObject, *keys: str) -> JSONObject:
    return {key: member for key, member in value.items() if key in keys and member is not None}


def texts(content: object) -> list[Text]:
    """Return the text of a string, or of a list of strings and blocks."""
    blocks = content if isinstance(content, list) else [content]
    found = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return [Text(text=text) for text in found if isinstance(text, str)]


def call(call_id: object, name: object, arguments: object) -> Call:
    text = "{}" if arguments is None else as_text(arguments)
    return Call(id=_id(call_id), name=str(name), arguments=text)


def result(call_id: object, payload: object, *, is_error: bool = False) -> Result:
    return Result(call_id=_id(call_id), content=[Text(text=as_text(payload))], is_error=is_error)


def _id(value: object) -> str | None:
    return None if value is None else str(value)
