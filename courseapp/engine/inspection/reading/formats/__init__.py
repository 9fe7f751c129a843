"""Readers of conversations that are kept in a form other than a request's.

Each module has `claims(item)`, which says whether one object is unmistakably its own, and
`read(items)`. To add a reader, write its module and list it here.
"""

from typing import Any, Protocol

from courseapp.engine.inspection.reading.formats import (
    claude_code,
    codex,
    langchain,
    openai_agents,
    pydantic_ai,
    strands,
    vercel,
)
from courseapp.engine.inspection.reading.formats.history import History, objects
from courseapp.engine.wire.transcript import JSONObject


class Reader(Protocol):
    def claims(self, item: JSONObject) -> bool: ...

    def read(self, items: list[Any]) -> History: ...


# LangChain is last, because its `type` and `content` are the least distinctive.
READERS: tuple[Reader, ...] = (
    claude_code,
    codex,
    pydantic_ai,
    openai_agents,
    strands,
    vercel,
    langchain,
)


def reader_of(items: object) -> Reader | None:
    """Return the first reader that claims any of the items."""
    candidates = objects(items)
    return next((reader for reader in READERS if any(map(reader.claims, candidates))), None)
