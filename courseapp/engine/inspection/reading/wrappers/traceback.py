"""A Python traceback. Its frames quote source code, which is neither the request nor the error."""

import re

from courseapp.engine.inspection.reading.wrappers.excerpt import Excerpt

# A search box joins a traceback's lines, so a line that goes on past its frame is left alone.
_FRAME = re.compile(
    r'^([ |]*+)File "[^"\n]{1,500}+", line \d++(?:,? in \S++)?[ \r]*+$(?:\n\1 .*+)*+', re.M
)
# IPython and Rich number their lines of source.
_NUMBERED = re.compile(r"^(?:-++>)?[ │❱]++\[?\d++[ \]].*+", re.M)
_HEADING = re.compile(r"(?:  |─ )Traceback \(most recent call last\)(?: ─|$)", re.M)


def claims(text: str) -> bool:
    if '", line ' in text and _FRAME.search(text):
        return True
    return "Traceback (" in text and bool(_HEADING.search(text))


def read(text: str) -> list[Excerpt]:
    return [Excerpt(without_frames(text))]


def without_frames(text: str) -> str:
    """Return the text with its frames blank, so that line numbers still hold."""
    text = _FRAME.sub(lambda frame: "\n" * frame[0].count("\n"), text)
    return _NUMBERED.sub("", text) if _HEADING.search(text) else text
