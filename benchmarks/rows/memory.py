"""the largest worker over 100,000 mixed requests"""

import random

from benchmarks.activity import next_action
from benchmarks.client import load
from benchmarks.population import anonymous, populated
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most, show

_LEARNERS = 10_000
_SECONDS_A_BATCH = 5
_REQUESTS_A_BATCH = 5_000


def run(trial: Trial) -> None:
    dice, total = random.Random(0), trial.scaled(100_000)
    crowd = anonymous(_LEARNERS)
    answered, sizes = 0, []
    with course(populated(trial, _LEARNERS)) as server:
        warm_up(server)
        show("idle", server.worker_megabytes(), "MB")
        for quarter in range(1, 5):
            while answered < total * quarter / 4:
                batch = (
                    next_action(learner, dice) for learner in dice.sample(crowd, _REQUESTS_A_BATCH)
                )
                answered += load(server.port, batch, _SECONDS_A_BATCH)
            sizes.append(server.worker_megabytes())
            show(f"after {answered:,} requests", sizes[-1], "MB")
    at_most("largest, MB", max(sizes), 200)
    show("growth over the second half", sizes[3] - sizes[1], "MB")
