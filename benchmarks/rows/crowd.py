"""500 learners, each acting every 5 seconds"""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from statistics import median, quantiles

from benchmarks.activity import next_action
from benchmarks.client import FailedError, Request, send
from benchmarks.population import anonymous, populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most, show

_LEARNERS = 500
_PAUSE = 5
_ROUNDS = 6
_WARMING = 300


def run(trial: Trial) -> None:
    dice = random.Random(0)
    plan: list[tuple[float, Request]] = []
    for learner in anonymous(_LEARNERS + 1):
        offset = dice.uniform(0, _PAUSE)
        for turn in range(trial.scaled(_ROUNDS)):
            plan.append((offset + _PAUSE * turn, next_action(learner, dice)))
    with course(populated(trial, 10_000)) as server, ThreadPoolExecutor(_LEARNERS) as pool:
        warm_up(server)
        # A worker's first run, grading and mock call each load something, once.
        for learner in anonymous(1_000)[-_WARMING:]:
            send(server.port, next_action(learner, dice))
        start, sent = time.perf_counter(), []
        for due, request in sorted(plan, key=lambda entry: entry[0]):
            time.sleep(max(0, start + due - time.perf_counter()))
            sent.append(pool.submit(_wait, server.port, request, start + due))
        waits = [wait for future in sent if (wait := future.result()) is not None]
    show("requests", len(sent))
    at_most("errors", len(sent) - len(waits), 0)
    show("p50, ms", median(waits))
    at_most("p95, ms", quantiles(waits, n=100)[94], 100)
    show("p99, ms", quantiles(waits, n=100)[98])


def _wait(port: int, request: Request, due: float) -> float | None:
    """Return the milliseconds since it was due, so that no backlog hides, or None if it fails."""
    try:
        send(port, request)
    except (FailedError, HTTPException, OSError):
        return None
    return 1000 * (time.perf_counter() - due)
