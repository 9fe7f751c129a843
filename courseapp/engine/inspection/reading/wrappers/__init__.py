"""Readers of the texts that a request or an error arrives in.

Each module has `claims(text)`, and `read(text)`, which returns the parts worth scanning.
"""

from courseapp.engine.inspection.reading.wrappers import har, node_dump, traceback
from courseapp.engine.inspection.reading.wrappers.excerpt import Excerpt


def unwrap(text: str) -> list[Excerpt]:
    for reader in (har, node_dump, traceback):
        if reader.claims(text):
            excerpts: list[Excerpt] = reader.read(text)
            return excerpts
    return [Excerpt(text)]
