"""Drives Debian's own Firefox, which Playwright cannot, over its Marionette port."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

from tests.live import free_port

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._send("NewSession", {})
        self._send("SetTimeouts", {"script": 240_000})

    def visit(self, url):
        self._send("Navigate", {"url": url})

    def evaluate(self, script, *arguments):
        """Run the body of a function in the page, and wait for any promise that it returns."""
        return self._send("ExecuteScript", {"script": script, "args": arguments, "sandbox": None})

    def _send(self, command, parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error["message"]
        return (result or {}).get("value")

    def _receive(self):
        length = b""
        while (digit := self._stream.read(1)) not in (b":", b""):
            length += digit
        return json.loads(self._stream.read(int(length)))


@contextmanager
def open_firefox(profile):
    port = free_port()
    # Its proxy is a closed port on loopback, so that its own services call nobody.
    preferences = {
        "marionette.port": port,
        "network.proxy.type": 1,
        **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
        **{f"network.proxy.{scheme}_port": free_port() for scheme in ("http", "ssl")},
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [PROGRAM, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            with _connect(port, process) as connection, connection.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()


def _connect(port, process):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("127.0.0.1", port), timeout=300)
        except ConnectionRefusedError:
            time.sleep(0.2)
    raise RuntimeError("Firefox did not start")
