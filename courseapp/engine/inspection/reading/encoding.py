"""A paste or a file as plain text."""

import re

from courseapp.engine.content.encoding import EncodingError, decode
from courseapp.engine.inspection.reading.errors import UnreadableInput

_TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_text(source: str | bytes) -> str:
    try:
        text = source if isinstance(source, str) else decode(source)
    except EncodingError as error:
        advice = "Save it as UTF-8. If it is not a text file, such as an archive, unpack it first."
        raise UnreadableInput(f"{error} {advice}") from None
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _TERMINAL_COLOUR.sub("", text)
