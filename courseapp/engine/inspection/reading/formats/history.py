"""What a reader returns, and the pieces that readers share."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from courseapp.engine.inspection.reading.literals import CLASS_KEY
from courseapp.engine.inspection.reading.tool_use import tool_use_within
from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.codec.content import as_text
from courseapp.engine.wire.convert import convert
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Opaque,
    Part,
    Path,
    Request,
    Result,
    Role,
    Text,
    Tool,
)

ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "human": "user",
    "assistant": "assistant",
    "ai": "assistant",
    "model": "assistant",
    "tool": "tool",
}
CHAT = DIALECTS["openai-chat"]
_DIALECT_OF_PROVIDER = {
    "anthropic": "anthropic",
    "google": "gemini",
    "gemini": "gemini",
    "gcp": "gemini",
    "vertexai": "gemini",
    "bedrock": "bedrock",
    "aws": "bedrock",
}


@dataclass(frozen=True, slots=True)
class Pause:
    """How a framework's run waits at a call, as it does for a person's approval."""

    # How to resume it. Empty where nothing runs, as in a training example.
    resume: str = ""
    # It runs the calls that need no approval first, so some results may be there.
    is_midway: bool = False
    # The history itself shows that it is paused.
    is_certain: bool = False


@dataclass(slots=True)
class History:
    # Its reader's `NAME`.
    source: str
    # What it is taken to be sent as, unless a dialect is named.
    dialect: str = "openai-chat"
    # A format of its own is read into `messages`; one that keeps the dialect's items, into `wire`.
    messages: list[Message] = field(default_factory=list)
    wire: list[Any] | None = None
    # The rest of the request, where the format keeps it: as neutral values, or as wire fields.
    model: str | None = None
    tools: list[Tool] = field(default_factory=list)
    fields: JSONObject = field(default_factory=dict)
    # The reply to it, in a provider's format.
    replies: list[JSONObject] = field(default_factory=list)
    # Where something like a call or a result was not understood.
    unread: list[Path] = field(default_factory=list)
    # The kinds of part that were passed over.
    dropped: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    # Rules that it cannot be held to. No reader keeps reasoning state.
    unjudged: tuple[str, ...] = ("missing-reasoning",)
    # The error that the conversation ended on.
    error: str = ""
    # Nothing shows that a fault in it gets it refused, so each is only a warning.
    is_lenient: bool = False
    # Set where a healthy history can end on a call.
    pause: Pause | None = None

    def add(self, role: Role, *parts: Part) -> None:
        """Append a message, unless it would be empty: no framework sends such a one."""
        if kept := [part for part in parts if not isinstance(part, Text) or part.text]:
            self.messages.append(Message(role=role, parts=kept))

    def pass_over(self, value: object, path: Path) -> None:
        """Leave a part out, and remember it if it may be a call or a result."""
        self.unread += tool_use_within(value, path)
        if isinstance(value, dict):
            kind = word(value, "type") or word(value, "part_kind") or word(value, CLASS_KEY)
            self.dropped.add(f"`{kind or 'unknown':.40}`")

    def judgeable(self, findings: list[Finding]) -> list[Finding]:
        """Drop what a history cannot show, such as the prompt before a run's items."""
        return [
            replace(finding, severity="warning") if self.is_lenient else finding
            for finding in findings
            if finding.rule not in self.unjudged
            and (finding.rule, finding.severity) != ("call-out-of-turn", "warning")
        ]

    def supply_ids(self) -> None:
        """Give ids to calls and results that pair by their order and their tools' names."""
        pairs = pair(Request(messages=self.messages), CHAT).pairs
        for number, paired in enumerate(pairs, start=1):
            paired.call.id = paired.call.id or f"call_{number}"
            for answer in paired.answers:
                answer.result.call_id = paired.call.id

    def body(self, dialect: Dialect) -> JSONObject:
        """Return the request that would carry it. Raises `DecodeError`."""
        if self.wire is None:
            request = Request(model=self.model, messages=self.messages, tools=[*self.tools])
            return dialect.encode_request(request) | self.fields
        own = DIALECTS[self.dialect]
        body = {own.history_key: self.wire} | self.fields
        return body if dialect.id == own.id else convert(body, own, dialect).body


# A coding agent stores fields of its own, which it strips or which only its own server takes.
UNJUDGED_IN_SESSIONS = ("missing-reasoning", "unknown-field")


def dialect_of(provider: str) -> str:
    """Return the id of the dialect that a provider speaks, from a name such as `aws.bedrock`."""
    return _DIALECT_OF_PROVIDER.get(re.split("[-._ ]", provider.lower())[0], CHAT.id)


def chat_reply(message: Message, reason: str) -> JSONObject:
    """Return the model's message as Chat's reply, given any API's word for why it stopped."""
    (encoded,) = CHAT.encode_request(Request(messages=[message]))["messages"]
    reason = "length" if reason.lower() == "max_tokens" else reason
    return {"choices": [{"message": encoded, "finish_reason": reason or "stop"}]}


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


def result(call_id: object, payload: object, *, is_error: bool = False, name: str = "") -> Result:
    content: list[Text | Opaque] = [Text(text=as_text(payload))]
    return Result(call_id=_id(call_id), name=name or None, content=content, is_error=is_error)


def _id(value: object) -> str | None:
    return None if value is None else str(value)
