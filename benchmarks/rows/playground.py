"""pressing Step to send a run's 5th and 50th request"""

import re
import secrets
from functools import partial

from django.urls import reverse

from benchmarks.client import FailedError, Response, send
from benchmarks.population import populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most
from benchmarks.visitors import Visitor


class Run:
    """A run whose model calls a tool at every step, as a browser drives it."""

    def __init__(self, port: int, url: str) -> None:
        self.port, self.url, self.version = port, url, ""

    def move(self, name: str, **fields: str) -> Response:
        fields |= {"move": name, "version": self.version, "nonce": secrets.token_hex()}
        response = send(self.port, Visitor(2).post(self.url, fields))
        self.url = response.headers["HX-Push-Url"] or self.url
        self.version = re.findall(r'name="version" value="(\d+)"', response.text)[0]
        return response

    def fork(self) -> "Run":
        copy = Run(self.port, self.url)
        copy.version = self.version
        copy.move("fork")
        return copy


def run(trial: Trial) -> None:
    with course(populated(trial, 2)) as server:
        warm_up(server)
        contenders = {
            f"step {number}": partial(_step, _paused_before(server.port, number), number)
            for number in (5, 50)
        }
        times = trial.in_turns(contenders, "ms", turns=21)
    at_most("step 50 / step 5", times["step 50"] / times["step 5"], 3)


def _paused_before(port: int, number: int) -> Run:
    """Return a run about to send this request. Its step budget ends each turn after five."""
    paused = Run(port, reverse("playground:scenario", args=["endless-loop"]))
    paused.move("rewind", at="1")
    for _ in range(number // 5 - 1):
        paused.move("run")
        paused.move("say", prompt="Is A7 in stock?", stepping="on")
    # Each request takes three presses: to send it, to check its call, and to run that.
    for _ in range(4 * 3):
        paused.move("step")
    return paused


def _step(paused: Run, number: int) -> float:
    response = paused.fork().move("step")
    if f"Request {number}" not in response.text:
        raise FailedError(f"That press did not send request {number}.")
    return response.milliseconds
