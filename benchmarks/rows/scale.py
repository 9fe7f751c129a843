"""pages with 10,000 and with 100,000 learners stored"""

import os
from functools import partial

from benchmarks.client import Request, send
from benchmarks.population import CLASS_SIZE, populated, seed
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most


def run(trial: Trial) -> None:
    few, many = trial.scaled(10_000), trial.scaled(100_000)
    pages = {
        "home": "/",
        "progress": "/progress/",
        f"class of {CLASS_SIZE}": seed().class_url,
        "its roster": f"{seed().class_url}roster/",
        "its questions": f"{seed().class_url}questions/",
    }
    with course(populated(trial, few)) as small, course(populated(trial, many)) as large:
        os.sync()
        warm_up(small, large)
        for name, path in pages.items():
            request = seed().signed_in.get(path)
            contenders = {
                f"{name}, {count:,} learners": partial(_time, server.port, request)
                for count, server in ((few, small), (many, large))
            }
            with_few, with_many = trial.in_turns(contenders, "ms", turns=41).values()
            at_most(f"{name}, ratio", with_many / with_few, 1.5)


def _time(port: int, request: Request) -> float:
    return send(port, request).milliseconds
