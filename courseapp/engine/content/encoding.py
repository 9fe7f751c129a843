"""Bytes to text, for every file that a person hands in."""

from collections.abc import Sequence
from dataclasses import dataclass

from charset_normalizer import from_bytes

# Editors and shells on Windows add a byte order mark, or save as UTF-16.
UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be")


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    # As people write it, such as UTF-8.
    encoding: str


def decode(data: bytes, encodings: Sequence[str] = UNICODE) -> Decoded | None:
    """Return the text without its byte order mark, or None if it is in none of the encodings."""
    # A `charset=` in the text is about something else, such as a logged header. The usual
    # threshold for noise would turn away a log with colour codes.
    found = from_bytes(data, cp_isolation=list(encodings), preemptive_behaviour=False, threshold=1)
    match = found.best()
    if match is None:
        return None
    name = match.encoding.replace("ascii", "utf_8").upper().replace("_", "-")
    return Decoded(str(match), name.replace("CP", "Windows-"))


def first_line_not_utf8(data: bytes) -> int:
    """Return the line of the first stray byte, for a message to point at."""
    return data.decode(errors="replace").partition("\ufffd")[0].count("\n") + 1
