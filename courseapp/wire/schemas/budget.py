"""One limit on processor time, shared by all the work that a request's schemas can cause."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline = ContextVar("deadline", default=math.inf)


class TooCostlyError(Exception):
    """The schema or pattern is too big, too slow or too exotic to apply."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """A limit inside another can only be tighter."""
    token = _deadline.set(min(_deadline.get(), time.thread_time() + seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def time_left() -> float:
    """Call it wherever work could run away: it raises once the time has gone."""
    left = _deadline.get() - time.thread_time()
    if left <= 0:
        raise TooCostlyError
    return left
