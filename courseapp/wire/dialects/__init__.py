"""The providers' APIs. To add one, write its module and list it in `DIALECTS`."""

from courseapp.wire.dialects.anthropic import Anthropic
from courseapp.wire.dialects.base import Dialect
from courseapp.wire.dialects.bedrock import Bedrock
from courseapp.wire.dialects.gemini import Gemini
from courseapp.wire.dialects.openai_chat import OpenAIChat
from courseapp.wire.dialects.openai_responses import OpenAIResponses

DIALECTS: dict[str, Dialect] = {
    dialect.id: dialect
    for dialect in (OpenAIChat(), OpenAIResponses(), Anthropic(), Gemini(), Bedrock())
}


def recognise(value: object) -> list[Dialect]:
    """The dialects that a body or a bare message list fits best: none, one, or a tie."""
    scores = {}
    for dialect in DIALECTS.values():
        body = {dialect.history_key: value} if isinstance(value, list) else value
        if isinstance(body, dict) and dialect.history_key in body:
            scores[dialect] = sum(dialect.evidence(body).values())
    best = max(scores.values(), default=0)
    return [dialect for dialect, score in scores.items() if score == best]
