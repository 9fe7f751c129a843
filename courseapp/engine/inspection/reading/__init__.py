"""Finds the evidence in whatever was pasted. Text is only ever parsed, never evaluated."""

from courseapp.engine.inspection.reading.encoding import as_text
from courseapp.engine.inspection.reading.errors import NoRequest, UnreadableInput
from courseapp.engine.inspection.reading.paste import Paste, read
from courseapp.engine.inspection.reading.shapes import Found

__all__ = ["Found", "NoRequest", "Paste", "UnreadableInput", "as_text", "read"]
