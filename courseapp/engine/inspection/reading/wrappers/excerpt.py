"""What a wrapper's reader returns."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Excerpt:
    # Where a request or a reply may be.
    text: str
    # Where only a URL or an error message may be.
    around: str = ""
    note: str = ""
