"""How a view waits without keeping other visitors waiting too.

Under ASGI a request runs only while it has a turn in its lane. Under WSGI there are no lanes.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connections
from django.http import StreamingHttpResponse


class Lane(asyncio.Semaphore):
    """A semaphore for one kind of request."""

    queued = 0


class Turn:
    """One request's hold on a lane."""

    def __init__(self, lane: Lane) -> None:
        self.loop = asyncio.get_running_loop()
        self._lane = lane
        self._is_held = self._has_ended = False

    async def acquire(self) -> None:
        if self._has_ended:
            return
        self._lane.queued += 1
        try:
            self._is_held = await self._lane.acquire()
        finally:
            self._lane.queued -= 1
        if self._has_ended:
            self.release()

    def release(self) -> None:
        if self._is_held:
            self._is_held = False
            self._lane.release()

    def end(self) -> None:
        """Release the turn for good, since a stream may finish waiting after its request has."""
        self._has_ended = True
        self.release()


current_turn: ContextVar[Turn | None] = ContextVar("current_turn", default=None)


def release_connections() -> None:
    """Give this thread's connection back to PostgreSQL's pool. One to SQLite stays open."""
    for connection in connections.all(initialized_only=True):
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.close()


@contextmanager
def waiting() -> Iterator[None]:
    """Give up the request's turn and database connection while it waits on another server."""
    turn = current_turn.get()
    release_connections()
    if turn:
        turn.loop.call_soon_threadsafe(turn.release)
    try:
        yield
    finally:
        if turn:
            # With async_to_sync a disconnect would cancel this, and lose what was waited for.
            asyncio.run_coroutine_threadsafe(turn.acquire(), turn.loop).result()


@asynccontextmanager
async def awaiting() -> AsyncIterator[None]:
    """Do as `waiting` does, in an async view."""
    turn = current_turn.get()
    await sync_to_async(release_connections)()
    if turn:
        turn.release()
    try:
        yield
    finally:
        if turn:
            await turn.acquire()


class PacedResponse(StreamingHttpResponse):
    """Sends each chunk after its pause, given as (seconds, chunk)."""

    def __init__(self, chunks: Iterable[tuple[float, bytes]], **kwargs: Any) -> None:
        self.chunks = list(chunks)
        super().__init__(self._pace_for_wsgi(), **kwargs)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for seconds, chunk in self.chunks:
            await asyncio.sleep(seconds)
            yield chunk

    def _pace_for_wsgi(self) -> Iterator[bytes]:
        for seconds, chunk in self.chunks:
            time.sleep(seconds)
            yield chunk
