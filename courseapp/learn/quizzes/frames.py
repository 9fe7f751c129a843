"""Markup that many learners share is rendered once, with slots for what is each one's own."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from django.conf import settings
from django.utils.safestring import SafeString

# A frame's template writes this wherever `fill` is to put something. Authored text cannot hold it.
SLOT = "\0"


def shared(render: Callable[..., str], *arguments: Hashable) -> str:
    """`render(*arguments)`, remembered unless templates are being edited."""
    return render(*arguments) if settings.DEBUG else _remembered(render, *arguments)


def fill(frame: str, *contents: str) -> SafeString:
    """`contents` is HTML, for the slots in order. The frame may have fewer slots than that."""
    first, *rest = frame.split(SLOT)
    pieces = (piece for pair in zip(contents, rest, strict=False) for piece in pair)
    return SafeString("".join((first, *pieces)))


@lru_cache(maxsize=2048)
def _remembered(render: Callable[..., str], *arguments: Hashable) -> str:
    return render(*arguments)
