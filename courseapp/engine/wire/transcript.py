"""The neutral form of a request and a reply, which every dialect decodes to and encodes from.

It can hold a faulty conversation as faithfully as a sound one: judging is the rules' job.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from courseapp.engine.schemas.json_paths import JSONObject as JSONObject
from courseapp.engine.schemas.json_paths import Path as Path
from courseapp.engine.wire import jsontext

Role = Literal["system", "user", "assistant", "tool"]
Mode = Literal["auto", "required", "none"]
Stop = Literal["end", "calls", "length", "refusal", "bad-call", "other"]


@dataclass(slots=True, kw_only=True)
class Node:
    # Where the decoder found it, for findings to point at.
    path: Path = field(default=(), compare=False, repr=False)
    # By dialect id: the object it was decoded from. That dialect's encoder changes only what was
    # edited since, so unknown fields and spellings survive. Other dialects ignore it.
    native: dict[str, JSONObject] = field(default_factory=dict, compare=False, repr=False)


@dataclass(slots=True, kw_only=True)
class Text(Node):
    kind: Literal["text"] = "text"
    text: str


@dataclass(slots=True, kw_only=True)
class Opaque(Node):
    """An image, a server-side tool or anything else that is carried but not understood."""

    kind: Literal["opaque"] = "opaque"
    dialect: str
    value: Any


@dataclass(slots=True, kw_only=True)
class Reasoning(Node):
    """State that the model wants echoed, whichever way its provider attaches it."""

    kind: Literal["reasoning"] = "reasoning"
    text: str = ""
    signature: str | None = None
    item_id: str | None = None


@dataclass(slots=True, kw_only=True)
class Call(Node):
    kind: Literal["call"] = "call"
    id: str | None
    name: str
    # JSON text, as a model writes it, so that broken and cut-off arguments survive.
    arguments: str = "{}"
    # The wire held a string where this dialect wants an object, or the reverse.
    mistyped: bool = False
    # Written in another API's shape, and read for whatever could be made out.
    misshapen: bool = False
    # Of a custom tool, whose input is not JSON. `arguments` holds it under the key `input`.
    free_text: bool = False
    # Responses numbers the item apart from the call.
    item_id: str | None = None

    @property
    def args(self) -> JSONObject | None:
        """Return the arguments, or None unless they are exactly one JSON object."""
        value = jsontext.structure(self.arguments)
        return value if isinstance(value, dict) else None


@dataclass(slots=True, kw_only=True)
class Result(Node):
    kind: Literal["result"] = "result"
    call_id: str | None
    # Of the APIs only Gemini has it.
    name: str | None = None
    # Structured output is JSON text.
    content: list[Text | Opaque] = field(default_factory=list)
    is_error: bool = False
    # The wire held a type of payload that this dialect does not allow.
    mistyped: bool = False
    # Written in another API's shape, or under the wrong role.
    misshapen: bool = False
    # It answers a custom tool's call, which on Responses takes a type of item of its own.
    free_text: bool = False

    @property
    def text(self) -> str:
        return "\n".join(part.text for part in self.content if isinstance(part, Text))


Part = Text | Call | Result | Reasoning | Opaque


@dataclass(slots=True, kw_only=True)
class Message(Node):
    """One wire message, or one item in Responses.

    A runtime writes each result as a `tool` message. Dialects without that role encode an
    unbroken run of them as a single user message.
    """

    role: Role
    parts: list[Part] = field(default_factory=list)
    # Chat's `tool_calls` was there, and was `[]`.
    empty_calls: bool = False

    @property
    def text(self) -> str:
        return "\n".join([part.text for part in self.parts if isinstance(part, Text)])

    @property
    def calls(self) -> list[Call]:
        return [part for part in self.parts if isinstance(part, Call)]

    @property
    def results(self) -> list[Result]:
        return [part for part in self.parts if isinstance(part, Result)]


@dataclass(slots=True, kw_only=True)
class Tool(Node):
    kind: Literal["tool"] = "tool"
    name: str
    description: str | None = None
    # Whatever the request held, valid or not. None when it was left out.
    schema: Any = None
    strict: bool | None = None
    # Where the decoder found the schema; Gemini has two keys, with different rules.
    schema_path: Path = field(default=(), compare=False, repr=False)
    # Declared in another API's shape.
    misshapen: bool = False


@dataclass(slots=True, kw_only=True)
class ToolChoice(Node):
    mode: Mode = "auto"
    # The tools on offer; empty means all. One name with `required` forces that tool.
    names: list[str] = field(default_factory=list)
    # Written in another API's shape, or where another API keeps it.
    misshapen: bool = field(default=False, compare=False)

    @property
    def forced(self) -> str | None:
        return self.names[0] if self.mode == "required" and len(self.names) == 1 else None


@dataclass(slots=True, kw_only=True)
class OutputFormat(Node):
    """Native structured output: the final text must be JSON."""

    # Plain JSON Schema, however the dialect sends it. None asks for any JSON object ("JSON mode").
    schema: Any = None
    name: str | None = None
    description: str | None = None
    # Only OpenAI has the flag. The others always enforce the schema.
    strict: bool | None = None


@dataclass(slots=True, kw_only=True)
class Request(Node):
    model: str | None = None
    # A system prompt is a leading `system` message, wherever its dialect keeps it.
    messages: list[Message] = field(default_factory=list)
    tools: list[Tool | Opaque] = field(default_factory=list)
    tool_choice: ToolChoice | None = None
    output_format: OutputFormat | None = None
    parallel: bool | None = None
    max_tokens: int | None = None
    stream: bool = False
    # Chat reports usage in a stream only when asked.
    stream_usage: bool = False
    # The request's own word on reasoning: an effort, or a thinking type such as "enabled".
    reasoning: str | None = None
    # History that the server holds: a previous response's id, or a conversation's or thread's.
    previous_response_id: str | None = None
    conversation: str | None = None
    store: bool | None = None

    @property
    def functions(self) -> list[Tool]:
        return [tool for tool in self.tools if isinstance(tool, Tool)]

    def parts(self) -> Iterator[Part]:
        for message in self.messages:
            yield from message.parts


@dataclass(slots=True, kw_only=True)
class Usage:
    # Includes the cached tokens, whichever way the dialect reports them.
    input_tokens: int = 0
    # Includes the reasoning tokens, likewise.
    output_tokens: int = 0
    cached_tokens: int = 0
    reasoning_tokens: int = 0


@dataclass(slots=True, kw_only=True)
class Reply(Node):
    # Without the dialect's prefix, so that one reply can be shown in any dialect.
    id: str
    model: str
    message: Message
    # With "refusal", the message's text is the model's own words for it. A filter leaves none.
    stop: Stop
    usage: Usage = field(default_factory=Usage)
