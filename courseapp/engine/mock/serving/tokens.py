"""Token counts, estimated as one token for every four characters. No tokeniser is involved."""

from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Opaque,
    Part,
    Reasoning,
    Request,
    Result,
    Text,
    Tool,
)

CHARACTERS_PER_TOKEN = 4
# What a provider wraps around each message, call, result and declaration.
FRAMING_TOKENS = 4
OPAQUE_TOKENS = 85


def text_tokens(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)


def part_tokens(part: Part) -> int:
    if isinstance(part, Text | Reasoning):
        return text_tokens(part.text)
    if isinstance(part, Call):
        return FRAMING_TOKENS + text_tokens(part.name) + text_tokens(part.arguments)
    if isinstance(part, Result):
        return FRAMING_TOKENS + sum(map(part_tokens, part.content))
    return OPAQUE_TOKENS


def message_tokens(message: Message) -> int:
    return FRAMING_TOKENS + sum(map(part_tokens, message.parts))


def tool_tokens(tool: Tool | Opaque) -> int:
    if isinstance(tool, Opaque):
        return OPAQUE_TOKENS
    # A schema's `repr` is as long as its JSON, and quicker to make.
    declaration = f"{tool.name} {tool.description or ''} {tool.schema!r}"
    return FRAMING_TOKENS + text_tokens(declaration)


def request_tokens(request: Request) -> int:
    """Count every declaration and every message."""
    return sum(map(tool_tokens, request.tools)) + sum(map(message_tokens, request.messages))
