"""Passing one request to an upstream, and its answer back as it arrives."""

import asyncio
import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from urllib.parse import quote

import httpx
from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from courseapp.engine import outbound
from courseapp.engine.mock.api import reading
from courseapp.engine.mock.api.http import refuse
from courseapp.engine.mock.serving.streams import error_event
from courseapp.engine.wire.findings import Refusal
from courseapp.practice.traffic import relayed
from courseapp.practice.traffic.models import TrafficEndpoint
from courseapp.practice.traffic.relayed import MAX_BODY_BYTES
from courseapp.practice.traffic.upstreams import Upstream
from courseapp.web.waiting import awaiting

_HOP_BY_HOP = "connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|content-length"
# These are about this site and its visitor.
_NOT_SENT = re.compile(
    f"{_HOP_BY_HOP}|host|cookie|expect|accept-encoding|origin|referer|forwarded|x-forwarded-.*"
    "|x-real-ip|x-csrftoken"
)
# A browser, or a proxy in front, would take these for this site's own. The server adds the rest.
_NOT_RETURNED = re.compile(
    f"{_HOP_BY_HOP}|set-cookie|clear-site-data|strict-transport-security|alt-svc|refresh|nel"
    "|report-to|content-security-policy|x-accel-.*|date|server"
)
_KEY_NAME = re.compile("auth|api.?key|key$|token$|secret", re.IGNORECASE)
_SIGNED = Refusal(
    status=403,
    message="A SigV4 signature covers the host, so it cannot pass through this server. Use a "
    "Bedrock API key: set AWS_BEARER_TOKEN_BEDROCK, and reach this site over HTTPS.",
)


class _MisbehaviourError(Exception):
    """Its message says what the upstream did, for the client."""


class _RelayedStream(StreamingHttpResponse):
    def __init__(self, chunks: AsyncGenerator[bytes, None]) -> None:
        super().__init__(chunks)
        self._chunks = chunks

    def __aiter__(self) -> AsyncIterator[bytes]:
        # Django closes only what this returns when a client leaves, and that ends the upstream's.
        return self._chunks


class Relay:
    def __init__(
        self, request: HttpRequest, endpoint: TrafficEndpoint, upstream: Upstream, path: str
    ) -> None:
        self._request, self._endpoint = request, endpoint
        self._headers = httpx.Headers()
        self._is_streaming = False
        body, encoding = request.read(MAX_BODY_BYTES + 1), request.headers.get("Content-Encoding")
        self._seen = relayed.Relayed(upstream, path, _keys_in(request), body, encoding or "")

    async def respond(self) -> HttpResponseBase:
        chunks = self._exchange()
        # It yields once when a stream has begun, and otherwise ends with the whole answer.
        await anext(chunks, None)
        if self._is_streaming:
            response: StreamingHttpResponse = _RelayedStream(chunks)
        else:
            # As a stream, so that the site does not compress it.
            response = StreamingHttpResponse([bytes(self._seen.response)])
            response["Content-Length"] = len(self._seen.response)
        response.status_code = self._seen.status
        del response["Content-Type"]
        for name, value in self._headers.items():
            if not _NOT_RETURNED.fullmatch(name):
                response[name] = value
        return response

    async def _exchange(self) -> AsyncGenerator[bytes, None]:
        """Forward the request, answer for an upstream that fails, and record it however it ends."""
        seen = self._seen
        try:
            async with aclosing(self._forward()) as chunks:
                async for chunk in chunks:
                    yield chunk
        except (httpx.HTTPError, _MisbehaviourError, reading.UnreadableRequestError) as error:
            refusal = _explain(error, seen.upstream)
            if not self._is_streaming:
                answer = refuse(seen.path, refusal)
                seen.status, seen.response = answer.status, bytearray(answer.body)
                self._headers = httpx.Headers(answer.headers | {"Content-Type": "application/json"})
            elif "content-encoding" not in self._headers:
                # The 200 has gone, and a stream that only ended would pass for a whole one.
                dialect = reading.nearest_route(seen.path)[0]
                last = next(dialect.frame([error_event(dialect, [], refusal.message)]))
                seen.response += last
                yield last
        finally:
            if self._request.method == "POST":
                seen.response_encoding = self._headers.get("content-encoding", "")
                # Shielded, because an SDK may hang up as soon as it has read the last event.
                await asyncio.shield(sync_to_async(relayed.record)(self._endpoint, seen))

    async def _forward(self) -> AsyncGenerator[bytes, None]:
        seen, request = self._seen, self._outgoing()
        async with (
            awaiting(),
            outbound.client(settings.UPSTREAM_TIMEOUT) as client,
            aclosing(await client.send(request, stream=True)) as answer,
        ):
            if 300 <= answer.status_code < 400 or answer.status_code > 599:
                # Passed on, a redirect would lead the client and its key somewhere else.
                raise _MisbehaviourError(f"answered {answer.status_code}. No redirect is followed")
            is_stream = answer.is_success and self._may_stream(answer)
            async for chunk in answer.aiter_raw():
                if len(seen.response) <= MAX_BODY_BYTES:
                    seen.response += chunk
                if not is_stream and len(seen.response) > MAX_BODY_BYTES:
                    raise _MisbehaviourError(f"sent more than {MAX_BODY_BYTES >> 20} MB")
                if is_stream and not self._is_streaming:
                    self._is_streaming = True
                    seen.status, self._headers = answer.status_code, answer.headers
                    yield b""
                if is_stream:
                    yield chunk
            if answer.status_code == 200 and not seen.response:
                raise _MisbehaviourError("answered with an empty body")
            seen.status, self._headers = answer.status_code, answer.headers

    def _may_stream(self, answer: httpx.Response) -> bool:
        # Under WSGI the view's event loop ends with the view, so there a stream is gathered up.
        is_stream = (
            "stream" in answer.headers.get("content-type", "") or ":stream" in self._seen.path
        )
        return is_stream and isinstance(self._request, ASGIRequest)

    def _outgoing(self) -> httpx.Request:
        request, seen = self._request, self._seen
        url = seen.upstream.address(request.method or "", seen.path)
        if request.headers.get("Authorization", "").startswith("AWS4-"):
            raise reading.UnreadableRequestError(_SIGNED)
        if len(seen.request) > MAX_BODY_BYTES:
            raise reading.too_large(f"is larger than {MAX_BODY_BYTES >> 20} MB")
        if query := request.META.get("QUERY_STRING"):
            url += "?" + quote(query, safe="%=&+/:,@$")
        headers = [
            (name.encode(), value.encode("latin-1"))
            for name, value in request.headers.items()
            if value and not _NOT_SENT.fullmatch(name.lower())
        ]
        # Uncompressed, so that no compressor holds events back.
        headers.append((b"Accept-Encoding", b"identity"))
        return httpx.Request(request.method or "", url, headers=headers, content=seen.request)


def _keys_in(request: HttpRequest) -> list[str]:
    """List the credentials in the headers and the query, without a scheme such as `Bearer`."""
    named = [*request.headers.items(), *request.GET.dict().items()]
    return [value.split()[-1] for name, value in named if _KEY_NAME.search(name) and value.strip()]


def _explain(error: Exception, upstream: Upstream) -> Refusal:
    """Word an error ourselves, because an httpx error's own message can quote the key."""
    if isinstance(error, reading.UnreadableRequestError):
        return error.refusal
    status, what = 502, "broke off its answer, or did not answer in HTTP"
    if isinstance(error, _MisbehaviourError):
        what = str(error)
    elif isinstance(error, httpx.ConnectTimeout):
        status, what = 504, "did not accept a connection in time"
    elif isinstance(error, httpx.TimeoutException):
        status, what = 504, f"sent nothing for {settings.UPSTREAM_TIMEOUT} s"
    elif isinstance(error, httpx.ConnectError):
        what = "could not be reached. Check its URL and its certificate, and that it is running"
    return Refusal(status=status, message=f"The upstream '{upstream.name}' {what}.")
