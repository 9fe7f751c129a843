"""a lesson, read while a whole class does something slow at the same moment"""

import json
import secrets
import socket
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import cache, partial
from itertools import count
from statistics import quantiles
from threading import Timer

from django.urls import reverse

from benchmarks.client import HOST, Request, exchange, send
from benchmarks.population import anonymous, finished_lessons, open_checkpoints, populated
from benchmarks.servers import course, warm_up
from benchmarks.slow_model import ANSWER, slow_model
from benchmarks.trial import Trial, at_least, at_most, show
from benchmarks.visitors import Visitor, model_call
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG
from courseapp.practice.playground.forms import SettingsForm

# Does one learner's part, and says whether they got their result.
Action = Callable[[int, Visitor], bool]

_CLASS = 40
_MODEL_SECONDS = 10
_LOCK_SECONDS = 10
_READ_EVERY = 0.1
_FEWEST_READS = 10
_PASTE_BYTES = 2_000_000


def run(trial: Trial) -> None:
    looping = partial(_run_with, "timeout", model="mock-loop", step_budget=25)
    loads: dict[str, tuple[int, Action]] = {
        "runs with the timeout fault": (_CLASS, partial(_run_with, "timeout")),
        "such runs, 25 steps long": (24, looping),
        f"runs on a model that takes {_MODEL_SECONDS} s": (_CLASS, _run_on_the_slow_model),
        "pastes of 2 MB": (16, _paste),
        "sign-ups": (_CLASS, _sign_up),
        "bodies that stall": (32, _stall),
        "slow streams": (_CLASS, _stream),
    }
    _transcript()
    folder = populated(trial, _CLASS + 2)
    with slow_model(_MODEL_SECONDS) as model, course(folder, **model) as server:
        warm_up(server)
        reader, *learners = anonymous(_CLASS + 2)
        lesson = reader.get(finished_lessons()[0].url)
        _measure("nothing else", server.port, lesson, [])
        answers = [partial(_answer, server.port, learner) for learner in learners[:_CLASS]]
        with closing(sqlite3.connect(folder / "course.sqlite3", check_same_thread=False)) as lock:
            lock.execute("BEGIN IMMEDIATE")
            Timer(_LOCK_SECONDS, lock.rollback).start()
            name = f"{_CLASS} answers, with the write lock held for {_LOCK_SECONDS} s"
            _measure(name, server.port, lesson, answers)
        for name, (size, action) in loads.items():
            some = learners[: size // 4 if trial.quick else size]
            actions = [partial(action, server.port, learner) for learner in some]
            _measure(f"{len(some)} {name}", server.port, lesson, actions)


def _measure(name: str, port: int, lesson: Request, actions: list[partial[bool]]) -> None:
    """Start every action at once, and read the lesson at a steady rate until all have ended."""

    def read(due: float) -> float:
        send(port, lesson)
        return 1000 * (time.perf_counter() - due)

    with ThreadPoolExecutor(len(actions) + 200) as pool:
        reads: list[Future[float]] = []
        start = time.perf_counter()
        results = [pool.submit(action) for action in actions]
        for due in count(start, _READ_EVERY):
            if len(reads) >= _FEWEST_READS and all(result.done() for result in results):
                break
            time.sleep(max(0, due - time.perf_counter()))
            reads.append(pool.submit(read, due))
        seconds = time.perf_counter() - start
    waits = [reading.result() for reading in reads]
    print(f"  {name}, over {seconds:.1f} s")
    at_most("  lesson p95, ms", quantiles(waits, n=20, method="inclusive")[18], 300)
    show("  slowest lesson, ms", max(waits))
    if actions:
        at_least("  results", sum(result.result() for result in results), len(actions))


def _answer(port: int, learner: Visitor) -> bool:
    return exchange(port, learner.answer(open_checkpoints()[0])).status == 200


def _play(port: int, learner: Visitor, fault: str, **settings: object) -> str:
    """Start a run from the playground's home page, and return the page that it leads to."""
    form = SettingsForm(None, DEFAULT_CONFIG)
    fields = {
        field.html_name: field.value()
        for part in (form, *form.tool_forms)
        for field in part
        if field.value() not in (None, False)
    }
    fields |= {part["fault"].html_name: fault for part in form.tool_forms if part.tool.name}
    fields |= {"prompt": "Is A7 in stock?", "nonce": secrets.token_hex(), **settings}
    started = send(port, learner.post(reverse("playground:home"), fields))
    return send(port, learner.get(started.headers["HX-Redirect"].partition("#")[0])).text


def _run_with(fault: str, port: int, learner: Visitor, **settings: object) -> bool:
    return f"Request {settings.get('step_budget', 2)}" in _play(port, learner, fault, **settings)


def _run_on_the_slow_model(port: int, learner: Visitor) -> bool:
    return ANSWER in _play(port, learner, "none", model="real")


def _paste(port: int, learner: Visitor) -> bool:
    fields = {"text": _transcript()}
    return "unanswered-call" in send(port, learner.upload(reverse("inspector:home"), fields)).text


@cache
def _transcript() -> str:
    """Return a Chat Completions request in which no call has a result."""

    def turn(number: int) -> list[object]:
        function = {"name": "get_stock", "arguments": '{"sku":"A7"}'}
        call = {"id": f"call_{number:05}", "type": "function", "function": function}
        return [{"role": "user", "content": "Go on."}, {"role": "assistant", "tool_calls": [call]}]

    turns = range(_PASTE_BYTES // len(json.dumps(turn(0))))
    return json.dumps({"model": "mock", "messages": [item for n in turns for item in turn(n)]})


def _sign_up(port: int, learner: Visitor) -> bool:
    name, password = f"Learner{learner.number}", secrets.token_hex()
    fields = {"username": name, "password": password, "work": "mine"}
    return exchange(port, learner.post(reverse("accounts:sign_up"), fields)).status == 302


def _stall(port: int, learner: Visitor) -> bool:
    with socket.create_connection((HOST, port), timeout=60) as connection:
        connection.sendall(bytes(learner.post(reverse("inspector:home"), {"text": "{}"}))[:-1])
        return connection.recv(12).endswith(b"408")


def _stream(port: int, learner: Visitor) -> bool:
    call = model_call("/mock/v1/chat/completions", model="mock-slow-stream", stream=True)
    return send(port, call).text.rstrip().endswith("[DONE]")
