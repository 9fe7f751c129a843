"""A reader for each format that is not a provider's own. To add one, list its module here."""

from collections.abc import Iterator
from typing import Any, Protocol

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.formats import (
    claude_code,
    codex,
    fine_tuning,
    har,
    langchain,
    ollama,
    openai_agents,
    openinference,
    otel_messages,
    otel_spans,
    pydantic_ai,
    strands,
    vcr,
    vercel,
)
from courseapp.engine.inspection.reading.formats.history import History, objects
from courseapp.engine.wire.transcript import JSONObject


class Reader(Protocol):
    # With its article, to follow "in": "a Pydantic AI history".
    NAME: str

    def claims(self, item: JSONObject) -> bool:
        """Say whether one object is unmistakably of this format."""

    def read(self, items: list[Any]) -> Iterator[History | Excerpt]:
        """Yield each exchange: as a history, or as the text that a recording kept of it."""


# These claim a whole record, and outrank whatever is inside it.
RECORD_READERS: tuple[Reader, ...] = (har, vcr, otel_spans, openinference)
# These claim a body that looks like Chat's.
BODY_READERS: tuple[Reader, ...] = (fine_tuning, ollama)
# These claim a message. LangChain is last, because its `type` and `content` say the least.
MESSAGE_READERS: tuple[Reader, ...] = (
    claude_code,
    codex,
    pydantic_ai,
    otel_messages,
    openai_agents,
    strands,
    vercel,
    langchain,
)


def reader_of(items: object, readers: tuple[Reader, ...]) -> Reader | None:
    """Return the first of the readers that claims any of the items."""
    candidates = objects(items)
    return next((reader for reader in readers if any(map(reader.claims, candidates))), None)
