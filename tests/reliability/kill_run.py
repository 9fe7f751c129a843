"""Learners answer as fast as they can while the server is killed again and again."""

import argparse
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field

import httpx

from tests.live import Server
from tests.postgres import Postgres
from tests.reliability.visitor import Visitor, stored_answers

_MAX_RUN_SECONDS = 1800


@dataclass
class Outcome:
    acknowledged: list[int] = field(default_factory=list)
    # Requests that had been sent when the server died. Each was sent again.
    cut_off: list[int] = field(default_factory=list)
    error_statuses: list[int] = field(default_factory=list)
    stored: list[tuple[int, int]] = field(default_factory=list)

    @property
    def faults(self):
        copies = Counter(number for _, number in self.stored)
        # A number's millions say who sent it.
        pairs = {(learner, number // 10**6) for learner, number in self.stored}
        return {
            "lost": sum(number not in copies for number in self.acknowledged),
            "stored twice": sum(count > 1 for count in copies.values()),
            "misfiled": 2 * len(pairs) - sum(len(set(side)) for side in zip(*pairs, strict=True)),
            "error replies": len(self.error_statuses),
        }


def kill_run(server, *, learners, kills):
    outcome, finished = Outcome(), threading.Event()
    deadline = time.monotonic() + _MAX_RUN_SECONDS
    chance = random.Random(0)

    def keep_answering(visitor, number):
        while not finished.is_set() and time.monotonic() < deadline:
            number += _try_answer(visitor, number, outcome)

    with ExitStack() as stack:
        visitors = [stack.enter_context(Visitor(server)) for _ in range(learners)]
        pool = stack.enter_context(ThreadPoolExecutor(learners))
        stack.callback(finished.set)
        running = [
            pool.submit(keep_answering, visitor, (100 + index) * 10**6)
            for index, visitor in enumerate(visitors)
        ]
        for kills_left in reversed(range(kills + 1)):
            goal = len(outcome.acknowledged) + chance.randint(learners, 3 * learners)
            while len(outcome.acknowledged) < goal:
                assert time.monotonic() < deadline, "the server stopped taking answers"
                for future in running:
                    assert not future.done(), future.result()
                time.sleep(0.01)
            if kills_left:
                server.restart()
    server.stop()
    outcome.stored = stored_answers(server)
    return outcome


def _try_answer(visitor, number, outcome):
    try:
        status = visitor.answer(number).status_code
    except httpx.TransportError as error:
        if not isinstance(error, httpx.ConnectError):
            outcome.cut_off.append(number)
        time.sleep(0.25)
        return False
    if status == 200:
        outcome.acknowledged.append(number)
    else:
        outcome.error_statuses.append(status)
        time.sleep(0.25)
    return status == 200


def main():
    parser = argparse.ArgumentParser(prog="scripts/kill-run", description=__doc__)
    parser.add_argument("--learners", type=int, default=100)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--postgres", action="store_true", help="use a throwaway PostgreSQL")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        env = {"DATABASE_URL": stack.enter_context(Postgres()).url} if options.postgres else {}
        server = stack.enter_context(Server(folder, "--workers", "2", **env))
        outcome = kill_run(server, learners=options.learners, kills=options.kills)
    print(f"acknowledged: {len(outcome.acknowledged)}\ncut off: {len(outcome.cut_off)}")
    for name, count in outcome.faults.items():
        print(f"{name}: {count}")
    sys.exit(any(outcome.faults.values()))
