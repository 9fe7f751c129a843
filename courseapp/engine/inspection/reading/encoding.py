"""A paste or a file as plain text."""

import re

from courseapp.engine.content.encoding import decode, first_line_not_utf8
from courseapp.engine.inspection.reading.errors import UnreadableInput

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_text(source: str | bytes) -> tuple[str, list[str]]:
    """Return the text, and a note if it was not UTF-8."""
    notes = []
    if isinstance(source, str):
        text = source
    elif decoded := decode(source):
        text = decoded.text
        notes += [f"The file was read as {decoded.encoding}."] * (decoded.encoding != "UTF-8")
    else:
        text = _windows_1252(source)
        line = first_line_not_utf8(source)
        notes.append(f"Line {line:,} is not UTF-8, so the file was read as Windows-1252.")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _TERMINAL_COLOUR.sub("", text), notes


def _windows_1252(data: bytes) -> str:
    """Return the text, unless reading it so could change a character that is UTF-8."""
    text = data.decode("cp1252", errors="replace")
    if "\0" in text:
        raise UnreadableInput("This is not a text file. If it is compressed, unpack it first.")
    if "\ufffd" in text or not data.decode(errors="ignore").isascii():
        raise UnreadableInput(
            f"Line {first_line_not_utf8(data):,} has a byte that is not UTF-8, and reading the "
            "file as Windows-1252 could damage its text. Mend that line, or save the file as UTF-8."
        )
    return text
