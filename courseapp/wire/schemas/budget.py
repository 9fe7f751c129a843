"""One limit on processor time, shared by all the work that a request's schemas can cause."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# By the processor's clock, and by the wall's, which is far cheaper to read and never behind.
_deadline = ContextVar("deadline", default=(math.inf, math.inf))
_NEARLY_OUT = 0.05


class TooCostlyError(Exception):
    """The schema or pattern is too big, too slow or too exotic to apply."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """A limit inside another can only be tighter."""
    cpu, wall = _deadline.get()
    token = _deadline.set(
        (min(cpu, time.thread_time() + seconds), min(wall, time.monotonic() + seconds))
    )
    try:
        yield
    finally:
        _deadline.reset(token)


def time_left() -> float:
    """Call it wherever work could run away: it raises once the time has gone."""
    cpu, wall = _deadline.get()
    if (left := wall - time.monotonic()) > _NEARLY_OUT:
        return left
    if (left := cpu - time.thread_time()) <= 0:
        raise TooCostlyError
    return left
