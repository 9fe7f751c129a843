"""The providers' APIs. To add one, write its folder and list it in `DIALECTS`."""

from courseapp.engine.providers.anthropic.dialect import Anthropic
from courseapp.engine.providers.bedrock.dialect import Bedrock
from courseapp.engine.providers.gemini.dialect import Gemini
from courseapp.engine.providers.openai_chat.dialect import OpenAIChat
from courseapp.engine.providers.openai_responses.dialect import OpenAIResponses
from courseapp.engine.wire.dialect import Dialect

DIALECTS: dict[str, Dialect] = {
    dialect.id: dialect
    for dialect in (OpenAIChat(), OpenAIResponses(), Anthropic(), Gemini(), Bedrock())
}


def recognise(value: object) -> list[Dialect]:
    """Return the dialects that a body or a bare message list fits best: none, one, or a tie."""
    scores = {}
    for dialect in DIALECTS.values():
        body = {dialect.history_key: value} if isinstance(value, list) else value
        if isinstance(body, dict) and dialect.history_key in body:
            scores[dialect] = sum(dialect.evidence(body).values())
    best = max(scores.values(), default=0)
    return [dialect for dialect, score in scores.items() if score == best]
