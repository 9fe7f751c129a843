"""The two ways for a view to wait without keeping other visitors waiting too.

Both also work under a plain WSGI server, where they simply hold their thread.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from typing import Any

from django.db import connections
from django.http import StreamingHttpResponse

_turn: "ContextVar[Lock | None]" = ContextVar("turn", default=None)


@contextmanager
def taking_turns(turn: Lock) -> Iterator[None]:
    """Run a heavy request while holding `turn`, which it lends out whenever it is `waiting`."""
    with turn:
        token = _turn.set(turn)
        try:
            yield
        finally:
            _turn.reset(token)
            connections.close_all()


@contextmanager
def waiting() -> Iterator[None]:
    """Let the next heavy request run while this one waits on another server.

    Use it outside any transaction: the database connection is given up too, so that a class
    that waits for a model does not use up the database's.
    """
    turn = _turn.get()
    if turn is None:
        yield
        return
    connections.close_all()
    turn.release()
    try:
        yield
    finally:
        turn.acquire()


class PacedResponse(StreamingHttpResponse):
    """Sends each chunk after its pause, given as (seconds, chunk)."""

    def __init__(self, chunks: Iterable[tuple[float, bytes]], **kwargs: Any) -> None:
        self.chunks = list(chunks)
        super().__init__(self._slowly(), **kwargs)
        # Compression, or a proxy's buffer, would gather the chunks up again.
        self["Content-Encoding"] = "identity"
        self["X-Accel-Buffering"] = "no"

    def _slowly(self) -> Iterator[bytes]:
        for seconds, chunk in self.chunks:
            time.sleep(seconds)
            yield chunk
