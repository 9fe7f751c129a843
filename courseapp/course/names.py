"""Looking up a name that an author typed."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar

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
