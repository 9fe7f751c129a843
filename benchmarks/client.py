"""Requests, sent one at a time for their latency or through wrk for their rate."""

import gzip
import subprocess
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPMessage
from pathlib import Path
from tempfile import NamedTemporaryFile

HOST = "127.0.0.1"
CONNECTIONS = 16
_REPLAY = Path(__file__).with_name("replay.lua")


class FailedError(Exception):
    """A request failed, and the speed of an error page is of no interest."""


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes = b""

    @property
    def method(self) -> str:
        return "POST" if self.body else "GET"

    def __bytes__(self) -> bytes:
        headers = {"Host": HOST, "Content-Length": len(self.body), **self.headers}
        lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
        return f"{self.method} {self.path} HTTP/1.1\r\n{lines}\r\n".encode() + self.body


@dataclass(frozen=True)
class Response:
    status: int
    headers: HTTPMessage
    body: bytes
    milliseconds: float

    @property
    def text(self) -> str:
        zipped = self.headers["Content-Encoding"] == "gzip"
        return (gzip.decompress(self.body) if zipped else self.body).decode()


def send(port: int, request: Request) -> Response:
    """Return the response, which must be a success."""
    response = exchange(port, request)
    if response.status >= 300:
        raise FailedError(f"{request.method} {request.path} gave {response.status}")
    return response


def exchange(port: int, request: Request) -> Response:
    """Send on a connection of its own, so that requests spread over the workers."""
    with closing(HTTPConnection(HOST, port, timeout=300)) as connection:
        start = time.perf_counter()
        connection.request(request.method, request.path, request.body or None, request.headers)
        response = connection.getresponse()
        body = response.read()
        milliseconds = 1000 * (time.perf_counter() - start)
    return Response(response.status, response.headers, body, milliseconds)


def load(port: int, requests: Iterable[Request], seconds: int) -> int:
    """Send the requests in order, round and round, and return how many were answered."""
    with NamedTemporaryFile() as file:
        file.write(b"\0".join(map(bytes, requests)))
        file.flush()
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}", "--timeout=30", f"-s{_REPLAY}"]
        command = ["wrk", *options, f"http://{HOST}:{port}", "--", file.name]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    answered, failed = map(int, report.split()[-2:])
    if failed:
        raise FailedError(report)
    return answered


def rate(port: int, requests: Iterable[Request], seconds: int) -> float:
    return load(port, requests, seconds) / seconds
