"""The gateway in this process, with a stand-in for granian's side of each request."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest
from django.core.handlers.wsgi import WSGIHandler
from django.http import HttpResponse
from django.urls import path, resolve
from django.views.decorators.csrf import csrf_exempt

from courseapp import urls
from courseapp.hosting import gateway, pools
from courseapp.web.waiting import PacedResponse, waiting

pytestmark = pytest.mark.django_db(transaction=True)
CHAT = "/mock/v1/chat/completions"
entered, release = threading.Semaphore(0), threading.Event()


@csrf_exempt
def blocks(request):
    entered.release()
    assert release.wait(30)
    return HttpResponse("done")


def paced(request):
    return PacedResponse([(0, b"one" * 100), (float(request.GET["pause"]), b"two")])


urlpatterns = [
    path("inspector/blocks/", blocks),
    path("account/blocks/", blocks),
    path("playground/waits/", csrf_exempt(waiting()(blocks))),
    path("blocks/", blocks),
    path("paced/", paced),
    path("echo/", csrf_exempt(lambda request: HttpResponse(request.body))),
    *urls.urlpatterns,
]


class Visit:
    """Granian's scope and protocol. A chunk of None never arrives."""

    def __init__(self, url, *chunks, **headers):
        where, _, query = url.partition("?")
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        self.scope = SimpleNamespace(
            method="POST" if chunks else "GET",
            path=where,
            query_string=query,
            headers={"host": "testserver", "content-length": str(_size(chunks))} | headers,
            authority=None,
            client="127.0.0.1:5000",
            server="127.0.0.1:8000",
            http_version="1.1",
            scheme="http",
        )
        self.chunks, self.status, self.body = chunks, None, b""

    async def __aiter__(self):
        for chunk in self.chunks:
            yield chunk or await asyncio.Future()

    def response_stream(self, status, headers):
        self.status, self.headers = status, dict(headers)
        return self

    async def send_bytes(self, chunk):
        self.body += chunk

    def response_bytes(self, status, headers, body):
        self.response_stream(status, headers).body = body


def _size(chunks):
    return sum(len(chunk or b"x") for chunk in chunks)


@pytest.fixture
def site(settings, monkeypatch):
    # These views exist only in this process. tests/reliability has the real one.
    monkeypatch.setattr(pools, "ProcessPool", pools.HeavyPool)
    settings.ROOT_URLCONF = __name__
    release.clear()
    while entered.acquire(blocking=False):
        pass
    application = gateway.Gateway(WSGIHandler())

    async def visit(*args, **headers):
        each = Visit(*args, **headers)
        await application(each.scope, each)
        return each

    with asyncio.Runner() as runner:
        loop = runner.get_loop()
        yield SimpleNamespace(
            start=lambda *args, **headers: loop.create_task(visit(*args, **headers)),
            visit=lambda *args, **headers: runner.run(
                asyncio.wait_for(visit(*args, **headers), 30)
            ),
            finish=lambda tasks: loop.run_until_complete(asyncio.gather(*tasks)),
        )
        release.set()


def have_entered(count):
    return all(entered.acquire(timeout=30) for _ in range(count))


def test_each_heavy_pool_serves_real_routes():
    assert all(resolve(prefix) for prefix in pools.Pools(WSGIHandler()).posts_below)


@pytest.mark.parametrize(
    ("url", "size"),
    [("/inspector/blocks/", 1), ("/account/blocks/", 1), ("/blocks/", pools.LARGE_BODY + 1)],
)
def test_heavy_requests_take_turns_while_pages_are_served(site, url, size):
    heavy = [site.start(url, b"x" * size) for _ in range(20)]

    assert site.visit("/echo/", b"page").body == b"page"
    assert have_entered(1)
    assert not entered.acquire(blocking=False)

    release.set()
    assert {each.body for each in site.finish(heavy)} == {b"done"}


def test_a_whole_class_can_wait_for_a_model_at_once(site):
    runs = [site.start("/playground/waits/", b"x") for _ in range(40)]

    assert site.visit("/echo/", b"page").body == b"page"
    assert have_entered(40)

    release.set()
    assert {each.body for each in site.finish(runs)} == {b"done"}


def test_past_a_full_queue_the_page_is_told_to_retry(site, monkeypatch):
    monkeypatch.setattr(pools, "MAX_QUEUE_LENGTH", 2)
    queued = [site.start("/inspector/blocks/", b"x") for _ in range(2)]

    busy = site.visit("/inspector/blocks/", b"x", hx_request="true")
    assert (busy.status, busy.headers["X-Busy"], busy.headers["Retry-After"]) == (503, "1", "2")

    release.set()
    site.finish(queued)
    assert site.visit("/inspector/blocks/", b"x").body == b"done"


def test_stalled_bodies_hold_no_thread(site):
    stalled = [site.start("/echo/", b"begun", None) for _ in range(32)]

    assert site.visit("/echo/", b"page").body == b"page"
    assert not any(each.done() for each in stalled)


def test_a_stalled_body_times_out_in_the_providers_envelope(site, monkeypatch):
    monkeypatch.setattr(gateway, "STALLED_SECONDS", 0.01)

    stalled = site.visit("/labs/api/token/v1/messages", b"{", None)

    assert (stalled.status, json.loads(stalled.body)["type"]) == (408, "error")


def test_a_body_that_is_cut_off_never_reaches_its_view(site):
    cut_off = site.visit("/echo/", b"half", content_length=8)

    assert cut_off.status == 408
    assert "default-src 'none'" in cut_off.headers["Content-Security-Policy"]


@pytest.mark.parametrize("declared", [{}, {"content_length": "", "transfer_encoding": "chunked"}])
def test_a_body_past_the_limit_is_refused(site, monkeypatch, declared):
    monkeypatch.setattr(gateway, "LARGEST_BODY", 10)

    assert site.visit(CHAT, b"x" * 5, b"x" * 5, **declared).status == 400
    assert site.visit(CHAT, b"x" * 5, b"x" * 6, **declared).status == 413


def test_bodies_in_memory_are_bounded_and_small_ones_still_pass(site, monkeypatch):
    monkeypatch.setattr(gateway, "BODIES_HELD", pools.LARGE_BODY)
    large = b"x" * (pools.LARGE_BODY + 1)
    held = site.start("/blocks/", large)

    assert site.visit("/echo/", large).status == 503
    assert site.visit("/echo/", b"page").body == b"page"

    release.set()
    site.finish([held])
    assert site.visit("/echo/", large).body == large


def test_slow_streams_hold_no_thread_and_are_not_compressed(site):
    slow = [site.start("/paced/?pause=600") for _ in range(32)]

    stream = site.visit("/paced/?pause=0", accept_encoding="gzip")

    assert stream.body == b"one" * 100 + b"two"
    assert stream.headers["Content-Encoding"] == "identity"
    assert not any(each.done() for each in slow)


def test_under_plain_wsgi_a_view_can_still_wait_and_stream(site, client):
    release.set()

    assert client.post("/playground/waits/").content == b"done"
    assert list(client.get("/paced/?pause=0", HTTP_ACCEPT_ENCODING="gzip")) == [
        b"one" * 100,
        b"two",
    ]
