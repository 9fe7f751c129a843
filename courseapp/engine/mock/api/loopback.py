"""The mock on a loopback port, with its script and its memory in this process."""

import json
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from courseapp.engine.content.names import look_up
from courseapp.engine.mock.api import personal
from courseapp.engine.mock.api.http import (
    RULE_HEADER,
    Incoming,
    Received,
    Response,
    receive,
    respond,
)
from courseapp.engine.mock.serving.behaviours import FAILURES
from courseapp.engine.mock.serving.scripts import Cue, next_cue
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call


@dataclass(frozen=True, slots=True)
class SentRequest:
    path: str
    status: int
    # The id of the rule that refused it, and the message in any error.
    rule: str | None
    error: str | None
    # Parsed JSON, or the bytes if they are not JSON.
    body: Any = field(repr=False)


class MockLLM:
    """Scripted replies are used in order. When none is left, the mock model answers."""

    def __init__(self) -> None:
        self.url = ""
        # Every POST, refused or not.
        self.requests: list[SentRequest] = []
        self._queue: list[Cue] = []
        self._earlier: list[personal.Fingerprint] = []
        self._histories: dict[str, str] = {}
        self._lock = threading.Lock()

    def will_call(self, name: str, /, **arguments: Any) -> None:
        """Queue a reply that calls one tool."""
        self.will_call_together((name, arguments))

    def will_call_together(self, *calls: tuple[str, Mapping[str, Any]]) -> None:
        """Queue one reply that makes parallel calls, each given as a name and its arguments."""
        if not calls:
            raise TypeError("Give at least one call, as a pair of a name and its arguments.")
        self._queue.append(Cue([*map(_call, calls)]))

    def will_say(self, text: str) -> None:
        """Queue a reply in words. For a typed answer in native JSON, say the JSON."""
        if not isinstance(text, str):
            raise TypeError(f"will_say takes text, not {type(text).__name__}. Try json.dumps.")
        self._queue.append(Cue(text))

    def will_fail(self, failure: str) -> None:
        """Queue a failure, such as `overloaded`. An SDK's own retry gets the next reply."""
        look_up(failure, FAILURES, "failure")
        self._queue.append(Cue(failure=failure))

    def _serve(self, incoming: Incoming) -> Response:
        with self._lock:
            received = receive(incoming, self._histories)
            response = received if isinstance(received, Response) else self._answer(received)
            if incoming.method == "POST":
                self.requests.append(_listed(incoming, response))
        return response

    def _answer(self, received: Received) -> Response:
        now = datetime.now(UTC)
        outcome, fingerprint = personal.answer(received, now, self._earlier, self._take_cue)
        self._earlier.append(fingerprint)
        return respond(received, outcome, self._histories)

    def _take_cue(self) -> Cue:
        cue, used = next_cue(self._queue)
        del self._queue[:used]
        return cue


@contextmanager
def serving() -> Iterator[MockLLM]:
    """A fresh mock, on a free port until the block ends."""
    mock = MockLLM()
    with _Server(("127.0.0.1", 0), partial(_Handler, mock._serve)) as server:
        mock.url = f"http://127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield mock
        finally:
            server.shutdown()


def _call(call: tuple[str, Mapping[str, Any]]) -> Call:
    match call:
        case (str(name), Mapping() as arguments):
            # Raises here, in the test's own line, for a value that JSON cannot hold.
            value = jsontext.load(json.dumps(dict(arguments), allow_nan=False))
            return Call(id=None, name=name, arguments=jsontext.dump(value))
    raise TypeError(f"A call is a pair such as ('get_stock', {{'sku': 'A7'}}), not {call!r}.")


def _listed(incoming: Incoming, response: Response) -> SentRequest:
    body: Any = incoming.body
    with suppress(jsontext.JSONTextError):
        body = jsontext.load(body)
    rule = response.headers.get(RULE_HEADER)
    return SentRequest(incoming.path, response.status, rule, response.error or None, body)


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
