"""the inspector's page on 2 MB, in CPU time"""

import time
from functools import partial

from django.test import Client

from benchmarks.client import FailedError
from benchmarks.rows.inspector import chat_request
from benchmarks.trial import Trial, at_most


def run(trial: Trial) -> None:
    size = trial.scaled(2 << 20)
    pastes = {"healthy": chat_request(size, 0), "every call faulty": chat_request(size, 1)}
    contenders = {name: partial(_cpu_seconds, text) for name, text in pastes.items()}
    seconds = trial.in_turns(contenders, "s", turns=3)
    at_most("faulty / healthy", seconds["every call faulty"] / seconds["healthy"], 3)


def _cpu_seconds(text: str) -> float:
    client = Client(headers={"HX-Request": "true", "Host": "localhost"})
    start = time.process_time()
    if (status := client.post("/inspector/", {"text": text}).status_code) != 200:
        raise FailedError(f"The paste gave {status}")
    return time.process_time() - start
