"""Bytes to text, however the file was saved."""

import codecs
import json
import re

from courseapp.engine.inspection.reading.errors import Unreadable

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_text(source: str | bytes) -> str:
    text = source if isinstance(source, str) else _decode(source)
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _TERMINAL_COLOUR.sub("", text)


def _decode(data: bytes) -> str:
    encoding = json.detect_encoding(data)
    if encoding == "utf-8" and 0 in data[:200]:
        raise Unreadable("This is not a text file. If it is compressed, unpack it first.")
    # An incremental decoder holds back half a character, so a cut-off file is reported as that.
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeDecodeError:
        if not encoding.startswith("utf-8"):
            raise Unreadable(f"This file is not valid {encoding.upper()}.") from None
        return data.decode("cp1252", errors="replace")
