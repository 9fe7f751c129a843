"""One limit on processor time, shared by all the work that a request's schemas can cause."""

import math
import time
from contextvars import ContextVar

# By the processor's clock, and by the wall's, which is far cheaper to read and never behind.
_deadline = ContextVar("deadline", default=(math.inf, math.inf))
_NEARLY_OUT = 0.05


class TooCostlyError(Exception):
    """The schema or pattern is too big, too slow or too exotic to apply."""


class cpu_limit:
    """A limit inside another can only be tighter."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def __enter__(self) -> None:
        cpu, wall = _deadline.get()
        cpu = min(cpu, time.thread_time() + self._seconds)
        self._token = _deadline.set((cpu, min(wall, time.monotonic() + self._seconds)))

    def __exit__(self, *exception: object) -> None:
        _deadline.reset(self._token)


def time_left() -> float:
    """Return the seconds left, or raise `TooCostlyError` if there are none."""
    cpu, wall = _deadline.get()
    if (left := wall - time.monotonic()) > _NEARLY_OUT:
        return left
    if (left := cpu - time.thread_time()) <= 0:
        raise TooCostlyError
    return left
