"""ASGI middleware that limits a body's size and time, and how much of each kind of work runs."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from django.conf import settings
from django.db import connections

from courseapp.web.waiting import Lane, Turn, current_turn

Scope = dict[str, Any]
Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

# A body over this size is heavy work wherever it is sent.
LARGE_BODY_BYTES = 256 * 1024
# Bodies stay in memory. Past this many bytes in a worker, large ones are refused.
MAX_BYTES_HELD = 192 * 1024 * 1024
MAX_QUEUE_LENGTH = 200
STALLED_SECONDS = 15
_MAX_IDLE_THREADS = 8
# The scope's key for a `Rejection`, which Django words as a page or in a provider's envelope.
REJECTION = "courseapp.rejection"
# Narrow, because Python divides one core among a process's threads. Reads have a lane to
# themselves, so that they never queue behind a request that waits for the write lock.
_LANE_WIDTHS = {
    "reads": 2,
    "writes": 2,
    "apis": 2,
    "playground": 1,
    "accounts": 1,
    "inspector": 1,
    "large": 1,
}
_HEAVY_POSTS = re.compile(
    r"/(?:(?P<playground>playground)|(?P<accounts>account)|(?P<inspector>inspector)"
    r"|(?P<apis>mock|labs/api|traffic/api))/"
)


class Rejection(Enum):
    STALLED = auto()
    TOO_LARGE = auto()
    BUSY = auto()


def _choose_lane(scope: Scope, body_size: int) -> str:
    if body_size > LARGE_BODY_BYTES:
        return "large"
    if scope["method"] in ("GET", "HEAD"):
        return "reads"
    heavy = _HEAVY_POSTS.match(scope["path"])
    return str(heavy.lastgroup) if heavy else "writes"


class Admission:
    def __init__(self, application: Callable[..., Awaitable[None]]) -> None:
        self._application = application
        self._lanes = {name: Lane(width) for name, width in _LANE_WIDTHS.items()}
        self._bytes_held = 0
        self._idle_threads: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._application(scope, receive, send)
        body = bytearray()
        try:
            rejection = await self._read_body(scope, receive, body)
            lane, reads = self._lanes[_choose_lane(scope, len(body))], self._lanes["reads"]
            if rejection:
                await self._run(scope | {REJECTION: rejection}, b"", receive, send, reads)
            elif lane is not reads and lane.queued >= MAX_QUEUE_LENGTH:
                # With its body, so that the page can offer to send the form again.
                await self._run(scope | {REJECTION: Rejection.BUSY}, body, receive, send, reads)
            else:
                await self._run(scope, body, receive, send, lane)
        finally:
            self._bytes_held -= len(body)

    async def _read_body(self, scope: Scope, receive: Receive, body: bytearray) -> Rejection | None:
        """Fill `body`, or return why the request is rejected."""
        # Django keeps this much in memory, and would write a larger body to disk.
        max_bytes = settings.FILE_UPLOAD_MAX_MEMORY_SIZE
        declared = int(dict(scope["headers"]).get(b"content-length", 0))
        received, rejection = 0, None
        # A client that is cut off while sending sees no answer, so a rejected body is read on.
        while received <= 2 * max_bytes:
            try:
                async with asyncio.timeout(STALLED_SECONDS):
                    message = await receive()
            except TimeoutError:
                return rejection or Rejection.STALLED
            chunk = message.get("body", b"")
            received += len(chunk)
            if max(received, declared) > max_bytes:
                rejection = Rejection.TOO_LARGE
            elif received > LARGE_BODY_BYTES and self._bytes_held > MAX_BYTES_HELD:
                rejection = Rejection.BUSY
            if not rejection:
                body += chunk
                self._bytes_held += len(chunk)
            if not message.get("more_body"):
                is_cut_off = message["type"] == "http.disconnect" or received < declared
                return rejection or (Rejection.STALLED if is_cut_off else None)
        return rejection

    async def _run(
        self, scope: Scope, body: bytes | bytearray, receive: Receive, send: Send, lane: Lane
    ) -> None:
        """Call the application, holding a turn in `lane` until its response begins."""
        turn, unread = Turn(lane), [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_after_turn(message: Message) -> None:
            turn.end()
            await send(message)

        # Django reads a form of undeclared length as empty.
        headers = [header for header in scope["headers"] if header[0] != b"content-length"]
        headers.append((b"content-length", b"%d" % len(body)))
        await turn.acquire()
        token = current_turn.set(turn)
        try:
            async with self._borrow_thread():
                await self._application(
                    scope | {"headers": headers}, receive_again, send_after_turn
                )
        finally:
            current_turn.reset(token)
            turn.end()

    @asynccontextmanager
    async def _borrow_thread(self) -> AsyncIterator[None]:
        """Reuse an idle thread and its SQLite connection, where Django would start both afresh."""
        thread = self._idle_threads.pop() if self._idle_threads else ThreadPoolExecutor(1)
        try:
            async with ThreadSensitiveContext(executor=thread):
                yield
        finally:
            if len(self._idle_threads) < _MAX_IDLE_THREADS:
                self._idle_threads.append(thread)
            else:
                thread.submit(connections.close_all)
                thread.shutdown(wait=False)
