"""Finds the evidence in whatever was pasted. Text is only ever parsed, never evaluated."""

from courseapp.engine.inspection.reading.encoding import as_text
from courseapp.engine.inspection.reading.errors import UnknownInput, UnreadableInput
from courseapp.engine.inspection.reading.paste import Evidence, read
from courseapp.engine.inspection.reading.shapes import Found

__all__ = ["Evidence", "Found", "UnknownInput", "UnreadableInput", "as_text", "read"]
