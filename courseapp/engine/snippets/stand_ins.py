"""What `urllib` and `asyncio.run` use in a browser, which has no sockets or threads."""

import asyncio
import io
import json
import time
import urllib.error
import urllib.request
from base64 import b64decode, b64encode
from collections.abc import Callable, Coroutine
from http.client import HTTPResponse
from types import SimpleNamespace
from typing import Any, TypeVarTuple

# Makes a request in the worker and waits for it. Both are JSON, with bodies in base64.
Send = Callable[[str], str]
_Arguments = TypeVarTuple("_Arguments")


def route_urllib(send: Send, *, is_shown: bool) -> None:
    """Make every opener use `send`. A request that `is_shown` is drawn under the snippet."""

    def do_open(handler: object, connection: object, request: Any, **options: Any) -> HTTPResponse:
        asked = {
            "method": request.get_method(),
            "url": request.full_url,
            "headers": request.header_items(),
            "body": b64encode(request.data or b"").decode(),
            "seconds": request.timeout if isinstance(request.timeout, int | float) else 0,
            "isShown": is_shown,
        }
        reply = json.loads(send(json.dumps(asked)))
        if "failure" in reply:
            raise urllib.error.URLError(reply["failure"])
        return _response(reply, request)

    urllib.request.AbstractHTTPHandler.do_open = do_open  # type: ignore[method-assign,assignment]


def _response(reply: dict[str, Any], request: urllib.request.Request) -> HTTPResponse:
    # The browser has already undone these.
    undone = ("content-encoding:", "content-length:", "transfer-encoding:")
    body = b64decode(reply["body"])
    head = [
        f"HTTP/1.1 {reply['status']} {reply['reason']}",
        *(line for line in reply["headers"].splitlines() if not line.startswith(undone)),
        f"content-length: {len(body)}",
    ]
    raw = io.BytesIO("\r\n".join([*head, "", ""]).encode("latin-1") + body)
    socket: Any = SimpleNamespace(makefile=lambda mode: raw)
    response: Any = HTTPResponse(socket, method=request.get_method())
    response.begin()
    response.url, response.msg = request.full_url, response.reason
    return response  # type: ignore[no-any-return]


class _TimerLoop(asyncio.BaseEventLoop):
    """An event loop that waits only for timers, and does a thread's work on the spot."""

    _selector = SimpleNamespace(select=lambda seconds: time.sleep(seconds or 0))

    def _process_events(self, events: object) -> None:
        pass

    def _write_to_self(self) -> None:
        pass

    def run_in_executor(self, executor: Any, func: Any, *args: *_Arguments) -> Any:
        future = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future


def run_coroutine(main: Coroutine[Any, Any, Any], *, debug: bool | None = None) -> Any:
    """Do what `asyncio.run` does. Pyodide's own needs a feature that only some browsers have."""
    outer = asyncio._get_running_loop()
    if not isinstance(outer, _TimerLoop):
        asyncio._set_running_loop(None)
    try:
        with asyncio.Runner(debug=debug, loop_factory=_TimerLoop) as runner:
            return runner.run(main)
    finally:
        asyncio._set_running_loop(outer)
