"""Bytes to text, for every file that a person hands in."""

import json
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Decoded:
    text: str
    # As people write it, such as UTF-8.
    encoding: str


def decode(data: bytes) -> Decoded | None:
    """Return the text without its byte order mark, or None if it is not UTF-8, -16 or -32."""
    # This goes by the mark and by zero bytes. A statistical detector takes some valid UTF-8, such
    # as "£40", for another encoding.
    encoding = json.detect_encoding(data)
    try:
        return Decoded(data.decode(encoding), encoding.removesuffix("-sig").upper())
    except UnicodeDecodeError:
        return None


def first_line_not_utf8(data: bytes) -> int:
    """Return the line of the first stray byte, for a message to point at."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return 1
