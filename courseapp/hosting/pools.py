"""A worker's threads, divided so that no kind of heavy request can take those that pages need."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Lock
from typing import TypeVar

from courseapp.web.waiting import taking_turns

Result = TypeVar("Result")

# A body over this many bytes is heavy work wherever it is sent.
LARGE_BODY = 256 * 1024
# Requests that one heavy pool holds, running or queued. Any more are told that it is busy.
LONGEST_QUEUE = 200


class Pool:
    """Requests queue here without holding a thread."""

    is_full = False

    def __init__(self, threads: int) -> None:
        self._executor = ThreadPoolExecutor(threads)

    async def run(self, work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._executor.submit(work))


class HeavyPool(Pool):
    """Runs one request at a time, since Python would only divide one core among more.

    The other threads are for requests that are `waiting` on another server.
    """

    def __init__(self, waiting: int = 0) -> None:
        super().__init__(threads=1 + waiting)
        self._turn = Lock()
        self._held = 0

    async def run(self, work: Callable[[], Result]) -> Result:
        self._held += 1
        self.is_full = self._held >= LONGEST_QUEUE
        try:
            return await super().run(taking_turns(self._turn)(work))
        finally:
            self._held -= 1
            self.is_full = self._held >= LONGEST_QUEUE


class Pools:
    def __init__(self) -> None:
        # Pages are short and bound by the processor. The spare threads wait on the database.
        self.pages = Pool(threads=8)
        self.large = HeavyPool()
        self.posts_below = {
            "/playground/": HeavyPool(waiting=47),  # For a real model.
            "/account/": HeavyPool(waiting=3),  # For the mail server.
            "/inspector/": HeavyPool(),
        }

    def choose(self, method: str, path: str, body_size: int) -> Pool:
        if body_size > LARGE_BODY:
            return self.large
        if method == "POST":
            for prefix, pool in self.posts_below.items():
                if path.startswith(prefix):
                    return pool
        return self.pages
