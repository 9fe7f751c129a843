"""A stand-in for a real model, on loopback, that takes its time over every answer."""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.client import HOST

ANSWER = "Worth the wait."
_CHOICE = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": ANSWER}}


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def slow_model(seconds: float) -> Iterator[dict[str, str]]:
    """Yield the environment that makes it the course's real model."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            time.sleep(seconds)
            self.send_response(200)
            self.end_headers()
            self.wfile.write(
                json.dumps({"id": "1", "model": "slow", "choices": [_CHOICE]}).encode()
            )

        def log_message(self, format: str, *args: object) -> None:
            pass

    with _Server((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield {
                "COURSEAPP_MODEL_URL": f"http://{HOST}:{server.server_port}/v1",
                "COURSEAPP_MODEL_NAME": "slow",
                "COURSEAPP_MODEL_KEY": "dummy",
            }
        finally:
            server.shutdown()
