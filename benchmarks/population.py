"""Data folders full of learners who are part of the way through the course."""

import hashlib
import json
import os
import secrets
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from django.conf import settings
from django.db import connections
from django.test import Client

from benchmarks.trial import Trial
from benchmarks.visitors import Visitor, token
from courseapp.hosting.setup import prepare
from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.learn.progress.models import Reading
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.models import Attempt
from courseapp.school.accounts.models import Account
from courseapp.school.classes.models import Classroom
from courseapp.web.learners.models import Learner

CLASS_SIZE = 30
_LESSONS_DONE = 2


@dataclass(frozen=True)
class Seed:
    """The first learner, whom all the others copy. They have an account, and teach a class."""

    signed_in: Visitor
    class_url: str


def finished_lessons() -> list[Lesson]:
    return load_lessons()[:_LESSONS_DONE]


def open_checkpoints() -> list[Checkpoint]:
    lessons = load_lessons()[_LESSONS_DONE:]
    return [
        checkpoint
        for lesson in lessons
        for checkpoint in catalogue().checkpoints[lesson.slug].values()
    ]


def anonymous(count: int) -> list[Visitor]:
    """Return every learner but the first, in a folder of `count` learners."""
    return [Visitor(number) for number in range(2, count + 1)]


@cache
def seed() -> Seed:
    prepare()
    account = Account.objects.create_user("Grace", is_staff=True)
    learner = Learner.objects.create(pk=1, key=_key(1), account=account)
    for lesson in finished_lessons():
        _study(learner, lesson)
    classroom = Classroom.objects.create(pk=1, learner=learner, name="Class")
    browser = Client()
    browser.force_login(account, "django.contrib.auth.backends.ModelBackend")
    session = browser.cookies[settings.SESSION_COOKIE_NAME].value
    connections.close_all()
    return Seed(Visitor(1, session), classroom.get_absolute_url())


def populated(trial: Trial, count: int) -> Path:
    """Make a data folder with this many learners, all of them in classes."""
    seed()
    folder = Path(mkdtemp(dir=trial.scratch))
    shutil.copytree(trial.seed_dir, folder, dirs_exist_ok=True)
    with closing(database(folder)) as db, db:
        db.create_function("key_of", 1, _key)
        db.execute("PRAGMA cache_size = -200000")
        db.execute("CREATE TEMP TABLE numbers (n INTEGER PRIMARY KEY)")
        db.executemany("INSERT INTO numbers VALUES (?)", ((n,) for n in range(2, count + 1)))
        db.executescript(_FILL)
        for model in (Attempt, Reading):
            others = (field.attname for field in model._meta.fields if not field.primary_key)
            columns = ", ".join(column for column in others if column != "learner_id")
            table = model._meta.db_table
            db.execute(
                f"INSERT INTO {table} (learner_id, {columns})"
                f" SELECT n, {columns} FROM numbers CROSS JOIN {table} WHERE learner_id = 1"
            )
    return folder


def populated_by(checkout: Path, trial: Trial, count: int) -> Path:
    """Return such a folder as another release makes it, with its own tables and questions."""
    scratch = mkdtemp(dir=trial.scratch)
    script = (
        "import django; django.setup(); from benchmarks.population import *;"
        f"print(populated(Trial(Path({scratch!r}), Path(), False), {count}))"
    )
    env = os.environ | {"COURSEAPP_DATA_DIR": f"{scratch}/seed"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=checkout, env=env)
    return Path(printed.decode().splitlines()[-1])


def database(folder: Path) -> sqlite3.Connection:
    return sqlite3.connect(folder / "course.sqlite3")


_FILL = f"""
INSERT INTO learners_learner (id, key, created_at) SELECT n, key_of(n), datetime() FROM numbers;
INSERT INTO classes_classroom (id, learner_id, name, token, join_token, created_at)
    SELECT n / {CLASS_SIZE} + 1, n, 'Class', n, n, datetime() FROM numbers
    WHERE n % {CLASS_SIZE} = 0;
INSERT INTO classes_membership (learner_id, classroom_id, name, joined_at)
    SELECT n, (n - 2) / {CLASS_SIZE} + 1, 'Learner ' || n, datetime() FROM numbers;
"""


def _study(learner: Learner, lesson: Lesson) -> None:
    """Answer every question right, a third of them at the second try."""
    last = lesson.sections[-1].anchor
    learner.readings.create(lesson=lesson.slug, place=last, furthest=last, finished=True)
    for index, question in enumerate(catalogue().lesson_questions(lesson.slug)):
        for correct in (True,) if index % 3 else (False, True):
            learner.attempts.create(
                question=question.id,
                source=Attempt.Source.CHECKPOINT,
                answer=json.dumps(question.solution() if correct else ["0"]),
                correct=correct,
                token=secrets.token_hex(16),
            )


def _key(number: int) -> str:
    return hashlib.sha256(token(number).encode()).hexdigest()
