"""An error as Node prints it: a stack, then the error's fields, among them often the request."""

import re

from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.literals import LiteralError, parse_at

_LAST_FRAME = re.compile(r"^ +at [^\n]{1,500} \{$", re.M)
_BODY = re.compile(r"^ +(requestBodyValues|body|data): ", re.M)
_COLLAPSED = (
    "Node printed the request with parts collapsed, as in `[Object]`. Log "
    "`JSON.stringify(error.requestBodyValues)` to get all of it."
)


def claims(text: str) -> bool:
    return " {\n" in text and bool(_LAST_FRAME.search(text))


def read(text: str) -> Excerpt:
    """Return the text with each dump cut down to the bodies that it holds whole."""
    kept, dumps, note, at = [], [], "", 0
    while frame := _LAST_FRAME.search(text, at):
        kept.append(text[at : frame.end() - 1])
        end = text.find("\n}", frame.end())
        at, end = frame.end(), len(text) if end < 0 else end + 2
        while field := _BODY.search(text, at, end):
            dumps.append(text[at : field.end()])
            try:
                at = parse_at(text, field.end())[1]
                kept.append(text[field.end() : at])
            except LiteralError as error:
                at = error.position
                note = _COLLAPSED if field[1] == "requestBodyValues" else note
        dumps.append(text[at:end])
        at = max(at, end)
    return Excerpt("\n".join([*kept, text[at:]]), "\n".join(dumps), note)
