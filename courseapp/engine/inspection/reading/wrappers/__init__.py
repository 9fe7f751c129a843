"""Notations that have to be taken off before the values in a text can be scanned."""

import re

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.wrappers import cassette_yaml, node_dump, traceback

# What `print(reply)` makes of LangChain's message and of Ollama's response: fields with no class.
_BARE_FIELDS = re.compile(
    r"\A\s*+(content=(?=.* response_metadata=\{')|model=(?=.* done=)).*+(?=\s*+\Z)"
)


def unwrap(text: str) -> Excerpt:
    if cassette_yaml.claims(text):
        return Excerpt(cassette_yaml.as_json(text))
    if node_dump.claims(text):
        return node_dump.read(text)
    if bare := _BARE_FIELDS.match(text):
        return Excerpt(f"{'AIMessage' if bare[1] == 'content=' else 'ChatResponse'}({bare[0]})")
    return Excerpt(traceback.without_frames(text))
