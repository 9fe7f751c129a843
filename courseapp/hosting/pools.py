"""A worker's threads, divided so that no kind of heavy request can take those that pages need."""

import asyncio
import logging
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from threading import Lock
from wsgiref.types import WSGIApplication, WSGIEnvironment

from courseapp.hosting import errors
from courseapp.hosting.wsgi_calls import Response, call, call_this_site, follow_parent
from courseapp.web.waiting import taking_turns

# A body over this many bytes is heavy work wherever it is sent.
LARGE_BODY = 256 * 1024
# Requests that one heavy pool holds, running or queued. Any more are told that it is busy.
MAX_QUEUE_LENGTH = 200
# Pages are bound by the processor: one thread runs while the other waits on the database. With
# more, a write waits behind each of them for the interpreter, and holds the database meanwhile.
PAGE_THREADS = 2

logger = logging.getLogger(__name__)


class Pool:
    """Threads that call the application. A request queues for one without holding any."""

    def __init__(self, application: WSGIApplication, threads: int) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(threads)
        self.held = 0

    async def respond(self, environ: WSGIEnvironment) -> Response:
        self.held += 1
        try:
            return await asyncio.wrap_future(self._threads.submit(self._call, environ))
        finally:
            self.held -= 1

    def _call(self, environ: WSGIEnvironment) -> Response:
        return call(self._application, environ)


class HeavyPool(Pool):
    """Runs one request at a time, since Python would only divide one core among more.

    The other threads are for requests that are `waiting` on another server.
    """

    def __init__(self, application: WSGIApplication, waiting: int = 0) -> None:
        super().__init__(application, threads=1 + waiting)
        self._turn = Lock()

    def _call(self, environ: WSGIEnvironment) -> Response:
        with taking_turns(self._turn):
            return super()._call(environ)


class ProcessPool(Pool):
    """Runs one request at a time in a process of its own, which starts on first use.

    Megabytes of JSON become millions of objects, and each pass of the garbage collector over
    them stops every thread of a process for up to a third of a second.
    """

    def __init__(self, application: WSGIApplication) -> None:
        super().__init__(application, threads=1)
        self._process: ProcessPoolExecutor | None = None

    def close(self) -> None:
        if self._process:
            self._process.shutdown()
            self._process = None

    def _call(self, environ: WSGIEnvironment) -> Response:
        if self._process is None:
            self._process = ProcessPoolExecutor(1, get_context("spawn"), follow_parent)
        try:
            return self._process.submit(call_this_site, environ).result()
        except BrokenExecutor:
            logger.error("The process for large requests has died. The next one starts another.")
            self.close()
            return super()._call(environ | {errors.REFUSED: errors.BROKEN})


class Pools:
    def __init__(self, application: WSGIApplication) -> None:
        self.pages = Pool(application, PAGE_THREADS)
        self.large = ProcessPool(application)
        self.posts_below = {
            "/playground/": HeavyPool(application, waiting=47),  # For a real model.
            "/account/": HeavyPool(application, waiting=3),  # For the mail server.
            "/inspector/": HeavyPool(application),
            "/mock/": Pool(application, threads=1),
        }

    def choose(self, method: str, path: str, body_size: int) -> Pool | None:
        """Return the pool for a request, or None if its queue is full."""
        heavy = (pool for prefix, pool in self.posts_below.items() if path.startswith(prefix))
        if body_size > LARGE_BODY:
            pool: Pool = self.large
        else:
            pool = next(heavy, self.pages) if method == "POST" else self.pages
        return pool if pool is self.pages or pool.held < MAX_QUEUE_LENGTH else None
