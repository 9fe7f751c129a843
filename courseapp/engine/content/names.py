"""The names that authors make up, and looking up one that they typed."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, TypeVar

from pydantic import Field

SLUG = r"[a-z0-9]+(?:-[a-z0-9]+)*"
Slug = Annotated[str, Field(pattern=f"^{SLUG}$")]
Value = TypeVar("Value")
_FEW = 16


def look_up(name: str, known: Mapping[str, Value], kind: str) -> Value:
    """Raises `ValueError` with the likeliest correction, or the choices if there are few."""
    if name in known:
        return known[name]
    message = f"there is no {kind} '{name}'"
    if close := get_close_matches(name, known, n=1):
        message += f"; did you mean '{close[0]}'?"
    elif 0 < len(known) <= _FEW:
        message += f"; choose from {', '.join(known)}"
    raise ValueError(message)


def check_options(given: Iterable[str], allowed: Iterable[str]) -> None:
    known = dict.fromkeys(allowed)
    for name in given:
        look_up(name, known, "option")
