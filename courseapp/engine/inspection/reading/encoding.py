"""A paste or a file as plain text."""

import re

from courseapp.engine.content.encoding import UNICODE, decode, first_line_not_utf8
from courseapp.engine.inspection.reading.errors import Unreadable

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_text(source: str | bytes) -> tuple[str, list[str]]:
    """Return the text, and a note if it was not UTF-8."""
    if isinstance(source, str):
        text = source.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        return _TERMINAL_COLOUR.sub("", text), []
    decoded = decode(source, (*UNICODE, "cp1252"))
    if decoded is None:
        raise Unreadable(
            f"This is not a text file: line {first_line_not_utf8(source):,} is not UTF-8, and the "
            "whole is neither UTF-16 nor Windows-1252. Mend that line, or unpack the file if it is "
            "compressed."
        )
    text, notes = as_text(decoded.text)
    if decoded.encoding == "Windows-1252":
        notes.append(
            f"Line {first_line_not_utf8(source):,} is not UTF-8, so the whole file was read as "
            "Windows-1252. If it is UTF-8 with a stray byte, every character outside ASCII is now "
            "wrong, in a repaired or converted request too: mend that line and try again."
        )
    elif decoded.encoding != "UTF-8":
        notes.append(f"The file was read as {decoded.encoding}.")
    return text, notes
