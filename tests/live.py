"""A real `courseapp serve` on loopback, with a data folder of its own."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MANAGE = (sys.executable, "manage.py")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def environment(data_dir, **env):
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("COURSEAPP_", "DJANGO_", "DATABASE_URL"))
    }
    return {**inherited, "COURSEAPP_DATA_DIR": str(data_dir), **env}


def courseapp(data_dir, *arguments, **env):
    """Run a command to its end, as an operator would."""
    return subprocess.run(
        [*MANAGE, *map(str, arguments)],
        cwd=ROOT,
        env=environment(data_dir, **env),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


class Server:
    program = MANAGE
    cwd = ROOT

    def __init__(self, data_dir, *arguments, **env):
        self.arguments = arguments or ("--workers", "1")
        self.data_dir = Path(data_dir)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.data_dir / f"server-{self.port}.log"
        self.env = environment(data_dir, **env)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exc_info):
        self.stop()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.program, "serve", "--port", str(self.port), *self.arguments],
                cwd=self.cwd,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + 180
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                urllib.request.urlopen(f"{self.url}/healthz", timeout=30).close()
            except OSError:
                time.sleep(0.1)
            else:
                return
        self.stop()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def stop(self):
        """Kill it outright, workers included: nothing may depend on a graceful exit."""
        if self.process.poll() is None:
            if os.name == "nt":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], check=False)
            else:
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        # A worker can hold the port for a moment after its parent has gone.
        for _ in range(200):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)):
                    return
            time.sleep(0.05)

    def restart(self):
        self.stop()
        self.start()
