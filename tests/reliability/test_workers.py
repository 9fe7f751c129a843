"""What granian does with a worker that crashes, and with requests when it is told to stop."""

import json
import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from courseapp.hosting import server as serving
from courseapp.practice.playground import limits
from tests.live import Server
from tests.practice.playground.browsing import fields
from tests.reliability.visitor import Visitor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sends signals")


def worker_of(server, *, other_than=None):
    children = Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children")
    for _ in range(3000):
        if found := set(map(int, children.read_text().split())) - {other_than}:
            return found.pop()
        time.sleep(0.01)
    raise TimeoutError


def test_a_crashed_worker_is_replaced_but_a_crash_loop_stops_the_server(server):
    with Server(server.data_dir) as own:
        first = worker_of(own)
        os.kill(first, signal.SIGKILL)

        second = worker_of(own, other_than=first)
        os.kill(second, signal.SIGKILL)

        assert own.process.wait(60) == 1
        assert "crash loop" in own.log.read_text()


def test_a_stop_lets_a_model_call_finish(server):
    with socket.create_server(("127.0.0.1", 0)) as model, ThreadPoolExecutor() as pool:
        model.settimeout(60)
        url = f"http://127.0.0.1:{model.getsockname()[1]}/v1"
        own = Server(server.data_dir, COURSEAPP_MODEL_URL=url, COURSEAPP_MODEL_NAME="tiny")
        with own, Visitor(own) as learner, Visitor(own):  # The second is an idle connection.
            form = fields(learner.get("/playground/")) | {"prompt": "Hi", "model": "real"}
            started = pool.submit(learner.submit, "/playground/", form)
            with model.accept()[0] as call:
                own.process.terminate()
                time.sleep(1)
                call.recv(100_000)
                choice = {"message": {"role": "assistant", "content": "Worth the wait."}}
                call.sendall(
                    b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps({"choices": [choice]}).encode()
                )

            run = started.result().headers["Location"]
            assert own.process.wait(30) == 0
            assert "Worth the wait." in learner.get(server.url + run).text


def test_a_stop_waits_as_long_as_a_runs_last_model_call_can_take(settings):
    settings.MODEL_URL, settings.MODEL_TIMEOUT = "http://127.0.0.1:9/v1", "100"

    assert serving.seconds_to_finish() > limits.SECONDS + 100
