"""a restore while 40 learners answer as fast as they can"""

import json
import os
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Event

from benchmarks.client import exchange
from benchmarks.population import anonymous, populated
from benchmarks.servers import MANAGE, course
from benchmarks.trial import Trial, at_most, show
from benchmarks.visitors import Visitor, open_question
from courseapp.learn.quizzes.kinds.number import Number

_CLASS = 40
# No question's answer, so each one is a new attempt.
_WRONG_NUMBERS = range(900_000, 901_000)


def run(trial: Trial) -> None:
    folder, restored = populated(trial, max(_CLASS + 1, trial.scaled(10_000))), Event()
    sheet, question = open_question(Number)
    waits: list[float] = []

    def keep_answering(learner: Visitor) -> set[tuple[int, str]]:
        acknowledged = set()
        for number in _WRONG_NUMBERS:
            response = exchange(server.port, learner.post(sheet.action, {question.field: number}))
            waits.append(response.milliseconds)
            if response.status == 200:
                acknowledged.add((learner.number, json.dumps([str(number)])))
            if restored.is_set():
                break
        return acknowledged

    backup = _command(folder, "backup").strip()
    with course(folder) as server, ThreadPoolExecutor(_CLASS) as pool:
        results = pool.map(keep_answering, anonymous(_CLASS + 1))
        try:
            _command(folder, "restore", backup)
            time.sleep(0.5)
        finally:
            restored.set()
        acknowledged = set().union(*results)
    [copy] = (folder / "backups").glob("before-restore-*")
    before, after = _answers(copy), _answers(folder / "course.sqlite3")
    show("acknowledged", len(acknowledged))
    show("in the before-restore copy", len(acknowledged & before))
    show("in the restored database", len(acknowledged & after))
    at_most("in neither", len(acknowledged - before - after), 0)
    show("longest wait for an answer", max(waits), "ms")


def _command(folder: Path, *arguments: str) -> str:
    environment = os.environ | {"COURSEAPP_DATA_DIR": str(folder)}
    return subprocess.check_output([*MANAGE, *arguments], env=environment, text=True, timeout=120)


def _answers(file: Path) -> set[tuple[int, str]]:
    with closing(sqlite3.connect(file)) as db:
        return set(db.execute("SELECT learner_id, answer FROM quizzes_attempt WHERE NOT correct"))
