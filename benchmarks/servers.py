"""Servers on loopback, each stopped when its `with` block ends."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

from benchmarks.client import HOST, Request, send
from courseapp.learn.course.lessons import load_lessons

ROOT = Path(__file__).resolve().parent.parent
MANAGE: list[str | Path] = [sys.executable, ROOT / "manage.py"]
_MAX_START_SECONDS = 120


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    def worker_megabytes(self) -> float:
        """Return the largest worker's resident size, including what it shares with the others."""
        workers = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        pages = max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in workers)
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def course(
    data_dir: Path, checkout: Path = ROOT, /, **environment: str
) -> AbstractContextManager[Server]:
    """Run `courseapp serve`, with no option but the port."""
    command: list[str | Path] = [sys.executable, checkout / "manage.py", "serve"]
    return running(command, COURSEAPP_DATA_DIR=str(data_dir), **environment)


def public_course(data_dir: Path) -> AbstractContextManager[Server]:
    """Run the course with its rate limits and quotas on. It still listens on loopback only."""
    return course(data_dir, COURSEAPP_PUBLIC_URL=f"http://{HOST}")


@contextmanager
def running(command: list[str | Path], **environment: str) -> Iterator[Server]:
    """Run the command with a free `--port`, and wait until that takes connections."""
    port = _free_port()
    with TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, "--port", str(port)],
            env=os.environ | environment,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        try:
            deadline = time.monotonic() + _MAX_START_SECONDS
            while not _is_listening(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    log.seek(0)
                    raise RuntimeError(f"{command} did not start:\n{log.read()}")
                time.sleep(0.01)
            yield Server(port, process.pid)
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def warm_up(*servers: Server) -> None:
    """Visit every lesson on many connections: each worker renders its Markdown on first use."""
    for server in servers:
        for path in ["/", *(lesson.url for lesson in load_lessons())] * 12:
            send(server.port, Request(path))


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
