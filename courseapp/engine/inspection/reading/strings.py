"""The inside of a quoted string, with the escapes of JSON, Python, JavaScript and the shell."""

import base64
import re

_ESCAPE = re.compile(
    r"\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.S
)
_NAMED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "\n": ""}


def unescape(inside: str) -> str:
    if "\\" not in inside:
        return inside
    text = _ESCAPE.sub(_character, inside)
    # JSON spells an emoji as two escapes, which are one character.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")


def unescape_bytes(inside: str) -> str:
    """Return a bytes literal as text: UTF-8 for a body, and otherwise base64, for a signature."""
    data = unescape(inside).encode("latin-1", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        return base64.b64encode(data).decode()


def _character(match: re.Match[str]) -> str:
    code = match[1]
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _NAMED.get(code, code if code in "\"'`\\/" else match[0])
