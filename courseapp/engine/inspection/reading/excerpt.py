"""A piece of text that was taken out of a recording or a dump, and has yet to be read."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Excerpt:
    # Where a request or a reply may be.
    text: str
    # Where only a URL or an error message may be.
    around: str = ""
    # Why it holds no request, if it turns out to hold none.
    note: str = ""
