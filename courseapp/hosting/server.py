"""Granian, set up for this site."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from importlib import import_module
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from courseapp.hosting.address import Address
from courseapp.practice.playground.limits import SECONDS as RUN_SECONDS

# Granian counts idle keep-alive connections against this, and a browser holds up to six.
_CONNECTIONS = 4096
_SECONDS_TO_FINISH = 10
# Elsewhere a worker starts a Python of its own, and imports everything again.
FORKS = sys.platform == "linux"


def default_workers() -> int:
    if os.name == "nt":
        return 1  # Granian runs no more on Windows.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def serve(address: Address, workers: int, on_ready: Callable[[], None]) -> None:
    """Serve until interrupted, calling `on_ready` once a request has been answered."""
    if FORKS:
        # No longer the default from Python 3.14.
        multiprocessing.set_start_method("fork", force=True)

    is_under_nohup = os.name != "nt" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN

    class Server(Granian):  # type: ignore[misc, valid-type]
        def signal_handler_reload(self, *args: Any) -> None:
            # SIGHUP means that the terminal has closed. Granian would restart its workers.
            if not is_under_nohup:
                self.signal_handler_interrupt()

        def startup(self, *args: Any, **kwargs: Any) -> None:
            super().startup(*args, **kwargs)
            # Only now, because forking a process that has threads is unsafe.
            _in_background(lambda: _when_answering(address, on_ready))

    Server(
        "courseapp.asgi",
        address=address.ip,
        port=address.port,
        interface=Interfaces.ASGINL,
        workers=workers,
        backlog=_CONNECTIONS,
        backpressure=_CONNECTIONS,
        websockets=False,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        respawn_interval=0,
        workers_kill_timeout=seconds_to_finish(),
    ).serve(target_loader=_start_worker)


def seconds_to_finish() -> int:
    """Return how long a stop waits for requests: long enough for a run's last model call."""
    if settings.MODEL_URL and settings.MODEL_TIMEOUT.isdecimal():
        return _SECONDS_TO_FINISH + RUN_SECONDS + int(settings.MODEL_TIMEOUT)
    return _SECONDS_TO_FINISH


def follow_parent() -> None:
    """Leave the terminal's signals to the parent, and exit when it does."""
    if hasattr(signal, "pthread_sigmask"):
        # They reach the parent too, which stops its children. Told twice, a worker can hang.
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    _in_background(watch)


def _start_worker(module: str) -> Any:
    follow_parent()
    # A page gives up the interpreter for each row that it reads, and by default waits 5 ms to
    # get it back from a busy thread.
    sys.setswitchinterval(0.0005)
    # A large paste becomes millions of objects, and each full collection stops every thread.
    gc.freeze()
    gc.set_threshold(20_000, 20, 100)
    return import_module(module).application


def _when_answering(address: Address, on_ready: Callable[[], None]) -> None:
    while not _answers(address):
        time.sleep(0.02)
    on_ready()


def _answers(address: Address) -> bool:
    probe = HTTPConnection(address.reachable_ip, address.port, timeout=30)
    with closing(probe), suppress(OSError, HTTPException):
        probe.request("GET", "/healthz")
        return probe.getresponse().status == 200
    return False


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()
