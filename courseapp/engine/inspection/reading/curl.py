"""The body of a curl command, with the shell's quoting taken off."""

import re

from courseapp.engine.inspection.reading.strings import unescape

_COMMAND = re.compile(r"(?:^|[\s`$>])curl(?:\.exe)?\s")
_DATA = re.compile(r"\s(?:-d|--data(?:-raw|-binary|-ascii)?|--json)(?:=|(?:\s|\\\n)*+)(?=[\"'$@{])")
_PIECE = re.compile(
    r"""\$'(?P<ansi>(?:[^'\\]++|\\.)*+)'|'(?P<single>[^']*+)'?"""
    r"""|"(?P<double>(?:[^"\\]++|\\.)*+)"|\\(?P<escaped>[^\n])|(?P<bare>[^\s'"\\;|&`])""",
    re.S,
)
_WHOLE_OPTION = re.compile(f"{_DATA.pattern}(?:{_PIECE.pattern})*+", re.S)


def bodies(text: str) -> list[str]:
    """Return what each `--data` option holds, if the text has a curl command."""
    if "curl" not in text or not _COMMAND.search(text):
        return []
    if '^"' in text:
        # Browsers' "Copy as cURL (cmd)" puts a caret before anything special.
        text = re.sub(r"\^(.)", r"\1", text.replace("^\n", ""))
    words, at = [], 0
    while option := _DATA.search(text, at):
        # The lines before it are kept, empty, so that an error can give the right line number.
        pieces, at = ["\n" * text.count("\n", at, option.end())], option.end()
        while piece := _PIECE.match(text, at):
            pieces.append(_unquoted(piece))
            at = piece.end()
        words.append("".join(pieces))
    return words


def without_bodies(text: str) -> str:
    """Return the command and whatever follows it, with each `--data` option left out."""
    return _WHOLE_OPTION.sub(" ", text)


def _unquoted(piece: re.Match[str]) -> str:
    inside = piece[piece.lastgroup or 0]
    if piece.lastgroup == "ansi":
        return unescape(inside)
    if piece.lastgroup == "double":
        return re.sub(r'\\([$`"\\])|\\\n', lambda match: match[1] or "", inside)
    return inside
