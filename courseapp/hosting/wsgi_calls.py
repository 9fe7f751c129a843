"""Calling the WSGI application for a whole response, in this process or in a child."""

import multiprocessing
import os
import signal
import threading
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any
from wsgiref.types import WSGIApplication, WSGIEnvironment

from courseapp.web.waiting import PacedResponse


@dataclass
class Response:
    status: int = 0
    headers: list[tuple[str, str]] = field(default_factory=list)
    # Its content, or a file's path, or a slow stream's chunks.
    body: bytes | str | list[tuple[float, bytes]] = b""

    def start(self, status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        self.status, self.headers = int(status[:3]), headers


def call(application: WSGIApplication, environ: WSGIEnvironment) -> Response:
    response = Response()
    content: Any = application(environ, response.start)
    with closing(content):
        path = getattr(getattr(content, "file_to_stream", None), "name", None)
        if isinstance(content, PacedResponse):
            response.body = content.chunks
        elif isinstance(path, str) and response.status == 200:
            response.body = path
        else:
            response.body = b"".join(content)
    return response


def call_this_site(environ: WSGIEnvironment) -> Response:
    """Call the site's application, loading it first in a process that is new."""
    return call(import_module("courseapp.wsgi").application, environ)


def follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit when it does, so as not to go on serving old code."""
    if hasattr(signal, "pthread_sigmask"):
        # Ctrl-C reaches the parent too, which stops its children. Told twice, a worker can hang.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
