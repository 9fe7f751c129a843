"""Finds the request in whatever was pasted. Text is only ever parsed, never evaluated."""

from courseapp.inspector.reading.encoding import as_text
from courseapp.inspector.reading.errors import NoRequest, Unreadable
from courseapp.inspector.reading.paste import Paste, read
from courseapp.inspector.reading.shapes import Found

__all__ = ["Found", "NoRequest", "Paste", "Unreadable", "as_text", "read"]
