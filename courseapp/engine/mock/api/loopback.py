"""An HTTP server for the mock, on a loopback port in this process."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from courseapp.engine.mock.api.http import Incoming, Response
from courseapp.engine.mock.api.mock_llm import MockLLM


@contextmanager
def serving() -> Iterator[MockLLM]:
    """Serve a fresh mock on a free port until the block ends."""
    mock = MockLLM()
    with _Server(("127.0.0.1", 0), partial(_Handler, mock._serve)) as server:
        mock.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    daemon_threads = True
    # An agent under test may open many connections at once.
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, serve: Callable[[Incoming], Response], *args: Any) -> None:
        self._serve = serve
        # A client that has timed out is the test's business, and no fault of the server's.
        with suppress(ConnectionError):
            super().__init__(*args)

    def do_POST(self) -> None:
        path = unquote(self.path.partition("?")[0])
        response = self._serve(Incoming(self.command, path, self._body(), self.headers.get))
        self.send_response(response.status)
        framing = {"Content-Type": response.content_type, "Content-Length": str(len(response.body))}
        for name, value in (framing | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in response.chunks if response.pause else [response.body]:
            time.sleep(response.pause)
            self.wfile.write(chunk)

    do_GET = do_PUT = do_DELETE = do_POST

    def log_message(self, *args: Any) -> None:
        pass

    def _body(self) -> bytes:
        if "chunked" not in self.headers.get("Transfer-Encoding", ""):
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        pieces = []
        while size := int(self.rfile.readline().partition(b";")[0], 16):
            pieces.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(pieces)
