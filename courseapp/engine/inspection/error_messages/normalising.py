"""An error's text with the marks of its journey taken off."""

import html
import re
from urllib.parse import unquote

# Of a longer text, this much is read at each end.
_ROOM = 100_000
_ESCAPE = re.compile(r"\\++(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt]))?")
_COLOUR = re.compile(r"\x1b\[[0-9;]*+m")
_SPACE = re.compile(r"[\s│┃]++")
_NOT_A_LETTER = re.compile("[^a-z]++")


def unescaped(text: str) -> str:
    """Return the text on one line, with JSON's, Python's, HTML's and URLs' escapes undone."""
    if len(text) > 2 * _ROOM:
        text = f"{text[:_ROOM]} {text[-_ROOM:]}"
    text = html.unescape(html.unescape(unquote(_ESCAPE.sub(_character, text))))
    return _SPACE.sub(" ", _COLOUR.sub("", text))


def letters(text: str) -> str:
    """Return only the letters, which survive a terminal's wrapping in the middle of a word."""
    return _NOT_A_LETTER.sub("", text.lower())


def _character(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2]
    return chr(int(code, 16)) if code else " " if escape[3] else ""
