"""The same few schemas arrive with every request, so what is worked out from one is kept."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")

MAX_ENTRIES = 512
MAX_KEPT_LENGTH = 8000


class Remembered(Generic[Value]):
    """A function of JSON values, cached by their text. The cache is small and simply restarts."""

    def __init__(self, function: Callable[..., Value]) -> None:
        self.function = function
        self.kept: dict[str, Value] = {}

    def __call__(self, *values: Any) -> Value:
        key = repr(values)
        if len(key) > MAX_KEPT_LENGTH:
            return self.function(*values)
        if (known := self.kept.get(key)) is None:
            if len(self.kept) >= MAX_ENTRIES:
                self.kept.clear()
            # A copy, because the caller may go on to edit its own.
            known = self.kept[key] = self.function(*deepcopy(values))
        return known
