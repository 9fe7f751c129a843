"""The ASGI application in this process, with a stand-in for the server's side of each request."""

import asyncio
import io
import json
import tempfile
import threading

import pytest
from django.core.handlers.asgi import ASGIHandler
from django.db.backends.signals import connection_created
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from courseapp import urls
from courseapp.hosting import admission, quota
from courseapp.hosting.admission import LARGE_BODY_BYTES
from courseapp.web.learners.identity import ensure_learner
from courseapp.web.waiting import PacedResponse, awaiting, waiting

pytestmark = pytest.mark.django_db(transaction=True)
CHAT = "/mock/v1/chat/completions"
entered, unfinished, release = [], [], threading.Event()


@csrf_exempt
def blocks(request):
    entered.append(request.path)
    assert release.wait(30)
    return HttpResponse("done")


@csrf_exempt
def saves(request):
    ensure_learner(request)
    return blocks(request)


async def never_ends():
    try:
        await asyncio.Future()
    finally:
        entered.append("cancelled")


@csrf_exempt
async def awaits(request):
    async with awaiting():
        entered.append(request.path)
        await never_ends()


async def relays(request):
    async def chunks():
        yield b"first" * 100
        await never_ends()

    return StreamingHttpResponse(chunks())


async def waits_while_streaming(request):
    async def chunks():
        async with awaiting():
            yield b"first"
            yield b"second"

    unfinished.append(chunks())
    return HttpResponse(await anext(unfinished[-1]))


def paced(request):
    return PacedResponse([(0, b"one" * 100), (float(request.GET["pause"]), b"two")])


urlpatterns = [
    *(path(f"{prefix}blocks/", blocks) for prefix in ("", "inspector/", "account/")),
    *(path(f"{prefix}/api/token/blocks/", blocks) for prefix in ("labs", "traffic")),
    path("playground/waits/", csrf_exempt(waiting()(blocks))),
    path("traffic/api/token/awaits/", awaits),
    path("saves/", include(([path("", saves)], "drills"), "drills")),
    path("paced/", paced),
    path("traffic/api/token/late/", csrf_exempt(waits_while_streaming)),
    path("relays/", relays),
    path("file/", lambda request: FileResponse(io.BytesIO(b"x" * 200_000))),
    path("echo/", csrf_exempt(lambda request: HttpResponse(request.read()))),
    path("form/", csrf_exempt(lambda request: HttpResponse(request.POST["text"]))),
    *(pattern for pattern in urls.urlpatterns if pattern.namespace != "drills"),
]


class Visit:
    """One request's scope and messages. A chunk of None never arrives."""

    def __init__(self, url, *chunks, **headers):
        where, _, query = url.partition("?")
        size = sum(len(chunk or b"x") for chunk in chunks)
        headers = {"host": "testserver", "content_length": size} | headers
        self.scope = {
            "type": "http",
            "method": "POST" if chunks else "GET",
            "path": where,
            "query_string": query.encode(),
            "headers": [
                (name.replace("_", "-").encode(), str(value).encode())
                for name, value in headers.items()
                if value is not None
            ],
        }
        self.chunks, self.body, self.gone = list(chunks) or [b""], b"", asyncio.Event()

    async def receive(self):
        if not self.chunks or (chunk := self.chunks.pop(0)) is None:
            await self.gone.wait()
            return {"type": "http.disconnect"}
        return {"type": "http.request", "body": chunk, "more_body": bool(self.chunks)}

    async def send(self, message):
        if "status" in message:
            self.status = message["status"]
            self.headers = {name.decode(): value.decode() for name, value in message["headers"]}
        self.body += message.get("body", b"")


class Site:
    def __init__(self, runner):
        self.runner, self.started = runner, []
        self.application = admission.Admission(ASGIHandler())

    def start(self, *args, **headers):
        visit = Visit(*args, **headers)
        call = self.application(visit.scope, visit.receive, visit.send)
        visit.task = self.runner.get_loop().create_task(call)
        self.started.append(visit)
        return visit

    def until(self, condition):
        async def poll():
            while not condition():
                await asyncio.sleep(0.002)

        self.runner.run(asyncio.wait_for(poll(), 30))

    def finish(self, *visits):
        self.until(lambda: all(visit.task.done() for visit in visits))
        for visit in visits:
            visit.task.result()
        return visits

    def visit(self, *args, **headers):
        return self.finish(self.start(*args, **headers))[0]

    def disconnect(self, *visits):
        for visit in visits:
            visit.gone.set()
        self.finish(*visits)


@pytest.fixture
def closing_connections():
    """Close what other threads opened, since Django never closes a database in memory."""
    opened = []

    def note(connection, **kwargs):
        if connection.vendor == "sqlite" and threading.current_thread() != threading.main_thread():
            opened.append(connection.connection)

    connection_created.connect(note)
    yield
    connection_created.disconnect(note)
    for connection in opened:
        connection.close()


@pytest.fixture
def site(settings, closing_connections):
    settings.ROOT_URLCONF = __name__
    release.clear()
    entered.clear()
    with asyncio.Runner() as runner:
        site = Site(runner)
        yield site
        release.set()
        site.disconnect(*site.started)


@pytest.mark.parametrize(
    ("url", "size", "at_once"),
    [
        ("/inspector/blocks/", 1, 1),
        ("/account/blocks/", 1, 1),
        ("/labs/api/token/blocks/", 1, 2),
        ("/traffic/api/token/blocks/", 1, 2),
        ("/blocks/", LARGE_BODY_BYTES + 1, 1),
        ("/blocks/", 1, 2),
    ],
)
def test_posts_take_turns_while_pages_are_served(site, url, size, at_once):
    posts = [site.start(url, b"x" * size) for _ in range(20)]
    site.until(lambda: len(entered) == at_once)

    assert site.visit("/healthz").status == 200
    assert len(entered) == at_once

    release.set()
    assert {post.body for post in site.finish(*posts)} == {b"done"}


def test_a_whole_class_can_wait_for_a_model_at_once(site):
    runs = [site.start("/playground/waits/", b"x") for _ in range(40)]
    site.until(lambda: len(entered) == 40)

    assert site.visit("/echo/", b"page").body == b"page"

    release.set()
    assert {run.body for run in site.finish(*runs)} == {b"done"}


def test_async_views_wait_together_and_a_disconnect_ends_the_wait(site):
    calls = [site.start("/traffic/api/token/awaits/", b"x") for _ in range(10)]
    site.until(lambda: len(entered) == 10)

    site.disconnect(*calls)

    assert entered.count("cancelled") == 10
    assert site.visit(CHAT, b"{").status == 400


def test_a_stream_is_relayed_as_it_arrives_until_the_client_goes(site):
    stream = site.start("/relays/", accept_encoding="gzip")
    site.until(lambda: stream.body)

    site.disconnect(stream)

    assert (stream.body, entered) == (b"first" * 100, ["cancelled"])
    assert stream.headers["X-Accel-Buffering"] == "no"


def test_a_wait_that_ends_after_its_request_takes_no_turn(site):
    async def close():
        await unfinished.pop().aclose()

    for _ in range(2):
        site.visit("/traffic/api/token/late/", b"x")
        site.runner.run(close())

    assert site.visit(CHAT, b"{").status == 400


def test_a_disconnect_does_not_get_round_the_quota(site, settings, monkeypatch):
    settings.PUBLIC_URL, counted = "http://testserver", []
    monkeypatch.setattr(quota, "count", lambda request, learner, is_new: counted.append(is_new))
    site.application = admission.Admission(ASGIHandler())
    post = site.start("/saves/", b"x")
    site.until(lambda: entered)

    post.gone.set()
    site.visit("/echo/")
    release.set()
    site.finish(post)

    assert (post.body, counted) == (b"", [True])


def test_past_a_full_queue_the_page_is_told_to_retry(site, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUE_LENGTH", 2)
    held = [site.start("/inspector/blocks/", b"x") for _ in range(3)]

    busy = site.visit("/inspector/blocks/", b"x", hx_request="true")
    assert (busy.status, busy.headers["X-Busy"], busy.headers["Retry-After"]) == (503, "1", "2")

    release.set()
    site.finish(*held)
    assert site.visit("/inspector/blocks/", b"x").body == b"done"


def test_a_form_that_meets_a_full_queue_is_handed_back(site, monkeypatch):
    monkeypatch.setattr(admission, "MAX_QUEUE_LENGTH", 0)
    form = {"content_type": "application/x-www-form-urlencoded", "origin": "http://testserver"}

    busy = site.visit("/form/", b"text=my+answer", **form)

    assert (busy.status, b"my answer" in busy.body) == (503, True)


def test_stalled_bodies_hold_no_turn(site):
    stalled = [site.start("/echo/", b"begun", None) for _ in range(32)]

    assert site.visit("/echo/", b"page").body == b"page"
    assert not any(visit.task.done() for visit in stalled)


def test_a_stalled_body_times_out_in_the_providers_envelope(site, monkeypatch):
    monkeypatch.setattr(admission, "STALLED_SECONDS", 0.01)

    stalled = site.visit("/labs/api/token/v1/messages", b"{", None)

    assert (stalled.status, json.loads(stalled.body)["type"]) == (408, "error")


def test_a_body_that_is_cut_off_never_reaches_its_view(site):
    cut_off = site.visit("/echo/", b"half", content_length=8)

    assert cut_off.status == 408
    assert "default-src 'none'" in cut_off.headers["Content-Security-Policy"]


@pytest.mark.parametrize("declared", [{}, {"content_length": None, "transfer_encoding": "chunked"}])
def test_a_body_past_the_limit_is_refused(site, settings, declared):
    settings.FILE_UPLOAD_MAX_MEMORY_SIZE = 10

    assert site.visit(CHAT, b"x" * 5, b"x" * 5, **declared).status == 400
    assert site.visit(CHAT, b"x" * 5, b"x" * 6, **declared).status == 413


def test_the_largest_body_is_never_written_to_disk(site, settings, monkeypatch):
    spooled = []
    monkeypatch.setattr(
        tempfile.SpooledTemporaryFile, "rollover", lambda file: spooled.append(file)
    )
    body = b"x" * settings.FILE_UPLOAD_MAX_MEMORY_SIZE

    assert b"This page takes up to" in site.visit("/inspector/", body).body
    assert not spooled


def test_bodies_in_memory_are_bounded_and_small_ones_still_pass(site, monkeypatch):
    monkeypatch.setattr(admission, "MAX_BYTES_HELD", LARGE_BODY_BYTES)
    large = b"x" * (LARGE_BODY_BYTES + 1)
    held = site.start("/blocks/", large)

    assert site.visit("/echo/", large).status == 503
    assert site.visit("/echo/", b"page").body == b"page"

    release.set()
    site.finish(held)
    assert site.visit("/echo/", large).body == large


def test_slow_streams_hold_no_turn_and_are_not_compressed(site):
    slow = [site.start("/paced/?pause=600") for _ in range(32)]

    stream = site.visit("/paced/?pause=0", accept_encoding="gzip")

    assert stream.body == b"one" * 100 + b"two"
    assert not any(visit.task.done() for visit in slow)


def test_a_file_is_sent_without_djangos_warning_that_it_reads_it_whole(site):
    assert site.visit("/file/").body == b"x" * 200_000


def test_under_plain_wsgi_a_view_can_still_wait_and_stream(site, client):
    release.set()

    assert client.post("/playground/waits/").content == b"done"
    assert list(client.get("/paced/?pause=0", HTTP_ACCEPT_ENCODING="gzip")) == [
        b"one" * 100,
        b"two",
    ]
