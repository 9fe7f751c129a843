"""from the command to the home page"""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.client import Request, send
from benchmarks.population import populated
from benchmarks.servers import course
from benchmarks.trial import Trial, at_most


def run(trial: Trial) -> None:
    used = populated(trial, 1)
    contenders = {
        "first start, in an empty folder": partial(_start, lambda: mkdtemp(dir=trial.scratch)),
        "later start": partial(_start, lambda: used),
    }
    for name, seconds in trial.in_turns(contenders, "s", turns=3).items():
        at_most(name, seconds, 3)


def _start(folder: Callable[[], Path | str]) -> float:
    start = time.perf_counter()
    with course(Path(folder())) as server:
        send(server.port, Request("/"))
        return time.perf_counter() - start
