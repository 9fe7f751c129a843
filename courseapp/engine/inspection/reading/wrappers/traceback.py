"""A Python traceback. Its frames quote source code, which is neither the request nor the error."""

import re

# A search box joins a traceback's lines, so a line that goes on past its frame is left alone.
_FRAME = re.compile(
    r'^([ |]*+)File "[^"\n]{1,500}+", line \d++(?:,? in \S++)?[ \r]*+$(?:\n\1 .*+)*+', re.M
)
# IPython and Rich number their lines of source.
_NUMBERED = re.compile(r"^(?:-++>)?[ │❱]++\[?\d++[ \]].*+", re.M)
_HEADING = re.compile(r"(?:  |─ )Traceback \(most recent call last\)(?: ─|$)", re.M)


def without_frames(text: str) -> str:
    """Return the text with its frames blank, so that line numbers still hold."""
    if '", line ' in text:
        text = _FRAME.sub(lambda frame: "\n" * frame[0].count("\n"), text)
    return _NUMBERED.sub("", text) if "Traceback (" in text and _HEADING.search(text) else text


def frames(text: str) -> str:
    """Return what `without_frames` takes out."""
    kept = without_frames(text)
    if len(kept) == len(text):
        return ""
    lines = zip(text.split("\n"), kept.split("\n"), strict=True)
    return "\n".join(line for line, left in lines if not left)
