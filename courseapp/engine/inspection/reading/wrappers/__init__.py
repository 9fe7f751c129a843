"""Notations that have to be taken off before the values in a text can be scanned."""

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.wrappers import cassette_yaml, node_dump, traceback


def unwrap(text: str) -> Excerpt:
    if cassette_yaml.claims(text):
        return Excerpt(cassette_yaml.as_json(text))
    if node_dump.claims(text):
        return node_dump.read(text)
    return Excerpt(traceback.without_frames(text))
