"""Between granian's event loop and the WSGI application: all waiting on a visitor happens here.

A request gets a thread only once its body has arrived and its pool has room, and gives it back
before the response is sent. Granian's own WSGI mode cannot time out a body, and Django's ASGI
handler costs over twice the processor time and writes large pastes to disk.
"""

import asyncio
import sys
from contextlib import suppress
from io import BytesIO
from wsgiref.types import WSGIApplication, WSGIEnvironment

from granian.rsgi import HTTPProtocol, ProtocolClosed, ProtocolError, Scope

from courseapp.hosting import errors
from courseapp.hosting.pools import LARGE_BODY, Pools
from courseapp.hosting.wsgi_calls import Response

LARGEST_BODY = 16 * 1024 * 1024
# Bodies wait in memory. Past this many bytes in a worker, large ones are told that it is busy.
BODIES_HELD = 128 * 1024 * 1024
STALLED_SECONDS = 15


class Gateway:
    """An application in RSGI, which is granian's own interface."""

    def __init__(self, application: WSGIApplication) -> None:
        self._pools = Pools(application)
        self._bytes_held = 0

    async def __call__(self, scope: Scope, protocol: HTTPProtocol) -> None:
        environ, body = _environ(scope), BytesIO()
        try:
            failure = await self._receive(environ, protocol, body)
            pool = self._pools.choose(scope.method, scope.path, body.tell())
            if failure or pool is None:
                # Django words the refusal, as a page or in a provider's envelope.
                environ[errors.REFUSED], pool = failure or errors.BUSY, self._pools.pages
            environ["wsgi.input"] = BytesIO(body.getvalue())
            response = await pool.respond(environ)
        finally:
            self._bytes_held -= body.tell()
        del environ, body  # A slow stream outlasts them.
        await _send(response, protocol)

    def __rsgi_del__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._pools.large.close()

    async def _receive(
        self, environ: WSGIEnvironment, protocol: HTTPProtocol, body: BytesIO
    ) -> errors.Failure | None:
        """Read the request's body into `body`, or return why it is refused."""
        declared = int(environ.get("CONTENT_LENGTH") or 0)
        if not declared and environ["REQUEST_METHOD"] in ("GET", "HEAD"):
            return None
        chunks, received, failure = aiter(protocol), 0, None
        # A client that is cut off while sending sees no answer, so a refused body is read on.
        while received < (declared or sys.maxsize) and received <= 4 * LARGEST_BODY:
            try:
                async with asyncio.timeout(STALLED_SECONDS):
                    chunk = await anext(chunks)
            except TimeoutError:
                return failure or errors.STALLED
            except (StopAsyncIteration, ProtocolClosed):
                return failure or (errors.STALLED if received < declared else None)
            received += len(chunk)
            if max(received, declared) > LARGEST_BODY:
                failure = errors.TOO_LARGE
            elif received > LARGE_BODY and self._bytes_held > BODIES_HELD:
                failure = errors.BUSY
            if not failure:
                self._bytes_held += body.write(chunk)
        return failure


async def _send(response: Response, protocol: HTTPProtocol) -> None:
    if isinstance(response.body, bytes):
        protocol.response_bytes(response.status, response.headers, response.body)
    elif isinstance(response.body, str):
        protocol.response_file(response.status, response.headers, response.body)
    else:
        stream = protocol.response_stream(response.status, response.headers)
        with suppress(ProtocolClosed, ProtocolError):  # The client has gone.
            for seconds, chunk in response.body:
                await asyncio.sleep(seconds)
                await stream.send_bytes(chunk)


def _environ(scope: Scope) -> WSGIEnvironment:
    environ: WSGIEnvironment = {}
    for name, value in scope.headers.items():
        # X_Forwarded_For would get the key of X-Forwarded-For, which only a proxy may set.
        if "_" not in name:
            key = name.upper().replace("-", "_")
            key = key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{key}"
            separator = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + separator + value if key in environ else value
    if scope.authority:
        environ["HTTP_HOST"] = scope.authority
    host, _, port = scope.server.rpartition(":")
    return environ | {
        "REQUEST_METHOD": scope.method,
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "wsgi.url_scheme": scope.scheme,
    }
