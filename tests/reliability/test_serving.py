"""HTTP as browsers and programs really send it, against a running server."""

import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import httpx
import psycopg
from django.urls import reverse

from courseapp.learn.course.lessons import load_lessons
from tests.live import ROOT, Server, environment
from tests.reliability.visitor import Visitor, stored_answers


def test_a_lesson_is_served_while_answers_wait_for_the_write_lock(server):
    database = sqlite3.connect(server.data_dir / "course.sqlite3")
    with Visitor(server) as learner, ThreadPoolExecutor(6) as pool, closing(database):
        learner.answer(1).raise_for_status()
        database.execute("BEGIN IMMEDIATE")
        answers = [pool.submit(learner.answer, number) for number in range(2, 8)]
        wait(answers, timeout=0.5)

        assert learner.get(load_lessons()[0].url).status_code == 200
        assert not any(answer.done() for answer in answers)

        database.rollback()
        assert {answer.result().status_code for answer in answers} == {200}


def test_another_apps_non_ascii_cookie_leaves_the_learner_their_own(server):
    with Visitor(server) as learner:
        learner.answer(1).raise_for_status()
        token = learner.cookies["learner"]

        page = learner.get("/", headers={"Cookie": f"city=Zürich; learner={token}".encode()})

        assert page.cookies["learner"] == token


def test_a_form_may_be_sent_in_chunks_with_no_length(server):
    with Visitor(server) as learner:
        fields = {"text": '[{"role": "user", "content": "In pieces"}]'}
        headers = {"X-CSRFToken": learner.cookies["csrftoken"]}
        form = httpx.Request("POST", server.url, data=fields, files={"unused": b""})
        body, headers["Content-Type"] = form.read(), form.headers["Content-Type"]

        page = learner.post(
            reverse("inspector:home"), content=iter([body[:9], body[9:]]), headers=headers
        )

        assert page.request.headers["Transfer-Encoding"] == "chunked"
        assert (page.status_code, "In pieces" in page.text) == (200, True)


def test_a_chunked_body_that_is_cut_off_is_not_answered_as_a_whole_one(server):
    body = b'{"model": "mock", "input": "Hello"}'
    head = b"POST /mock/v1/responses HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(b"%s\r\n%x\r\n%s\r\n" % (head, len(body), body))
        connection.shutdown(socket.SHUT_WR)

        assert connection.recv(12) != b"HTTP/1.1 200"


def test_a_worker_keeps_to_eight_connections_to_postgresql(tmp_path, postgres):
    slow = {"model": "mock-slow-stream", "input": "Hello", "stream": True}
    count = "SELECT count(*) FROM pg_stat_activity WHERE backend_type = 'client backend'"
    with (
        Server(tmp_path, DATABASE_URL=postgres.url) as server,
        Visitor(server) as learner,
        ThreadPoolExecutor(20) as pool,
        psycopg.connect(postgres.url, autocommit=True) as database,
    ):
        # Each stores its response before its stream begins.
        streams = [pool.submit(learner.post, "/mock/v1/responses", json=slow) for _ in range(20)]
        wait(streams, timeout=1)

        assert learner.answer(1).status_code == 200
        assert database.execute(count).fetchone()[0] <= 8 + 1
        assert {stream.result().status_code for stream in streams} == {200}
        assert len(stored_answers(server)) == 1


def test_the_wsgi_application_still_serves(server):
    script = (
        "from wsgiref.simple_server import make_server; from courseapp.wsgi import application;"
        "site = make_server('127.0.0.1', 0, application); print(site.server_port, flush=True);"
        "site.handle_request()"
    )
    command, env = [sys.executable, "-c", script], environment(server.data_dir)
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True) as site:
        url = f"http://127.0.0.1:{int(site.stdout.readline())}{load_lessons()[0].url}"

        assert httpx.get(url, timeout=120, trust_env=False).status_code == 200
