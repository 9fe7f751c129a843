"""Bytes to text, however the file was saved."""

import codecs
import re

from courseapp.inspector.reading.errors import Unreadable

# UTF-32's mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_text(source: str | bytes) -> str:
    text = source if isinstance(source, str) else _decode(source)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _TERMINAL_COLOUR.sub("", text)


def _decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    start = data[:200]
    if encoding is None and start.count(0) * 4 > len(start):
        encoding = "utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le"
    if encoding is None and 0 in start:
        raise Unreadable("This is not a text file. If it is compressed, unpack it first.")
    # An incremental decoder holds back half a character, so a cut-off file is reported as that.
    try:
        return codecs.getincrementaldecoder(encoding or "utf-8")().decode(data)
    except UnicodeDecodeError:
        if encoding:
            raise Unreadable(f"This file is not valid {encoding.upper()}.") from None
        return data.decode("cp1252", errors="replace")
