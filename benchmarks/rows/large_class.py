"""each report of a class of 1,000 who have all done the whole course"""

import json
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.client import Request, send
from benchmarks.population import database, finished_lessons, populated, seed
from benchmarks.servers import course, warm_up
from benchmarks.trial import Trial, at_most
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.exam import exam_length
from courseapp.school.classes.joining import MAX_MEMBERS
from courseapp.school.classes.tasks import all_tasks

_REPORTS = (
    "",
    "roster/",
    "roster/?order=progress",
    "marks/",
    "questions/",
    "roster.csv",
    "questions.csv",
    "gradebook.csv",
    "gradebook-canvas.csv",
)


def run(trial: Trial) -> None:
    requests = {
        report or "overview": seed().signed_in.get(seed().class_url + report) for report in _REPORTS
    }
    with course(_one_class(trial, trial.scaled(MAX_MEMBERS))) as server:
        warm_up(server)
        contenders = {
            name: partial(_time, server.port, request) for name, request in requests.items()
        }
        times = trial.in_turns(contenders, "ms", turns=5)
    at_most("the slowest report, ms", max(times.values()), 1000)


def _time(port: int, request: Request) -> float:
    return send(port, request).milliseconds


def _one_class(trial: Trial, size: int) -> Path:
    """Put everyone in the first class, count everything, and have them do it all, late."""
    folder, tasks = populated(trial, size + 1), all_tasks()
    done = {lesson.slug for lesson in finished_lessons()}
    lessons = [task for task in tasks if task.kind == "lesson" and task.unit not in done]
    # As in the finished lessons, a third of the questions take a second try.
    tries = [
        (id, "checkpoint", correct)
        for task in lessons
        for index, id in enumerate(sorted(task.questions))
        for correct in ((True,) if index % 3 else (False, True))
    ]
    tries += [(question.id, "exam", True) for question in catalogue().pool[: exam_length()]]
    work = [[task.key for task in tasks], {task.unit: "2025-01-31" for task in tasks}]
    with closing(database(folder)) as db, db:
        db.execute(
            "UPDATE classes_classroom SET counted = ?, due_dates = ?", [*map(json.dumps, work)]
        )
        db.executescript(_ONE_CLASS)
        db.executemany(_READING, [(task.unit,) for task in lessons])
        db.executemany(_ATTEMPT, tries)
        exercises = (task for task in tasks if task.kind in ("challenge", "lab"))
        db.executemany(_ACHIEVEMENT, [task.key.split(":") for task in exercises])
    return folder


_ONE_CLASS = """
UPDATE classes_membership SET classroom_id = 1, student_id = learner_id, shares_marks = true;
INSERT INTO quizzes_sitting
    (learner_id, token, questions, started_at, finished_at, "right", total, passed, imported)
    SELECT id, '', '', datetime(), datetime(), 12, 12, true, false FROM learners_learner;
"""
_READING = """
INSERT INTO progress_reading (learner_id, lesson, place, furthest, finished, updated_at, imported)
    SELECT id, ?, '', '', true, datetime(), false FROM learners_learner
"""
_ATTEMPT = """
INSERT INTO quizzes_attempt
    (learner_id, question, source, correct, answer, dialect, mistakes, token, created_at, imported)
    SELECT id, ?, ?, ?, '[]', '', '', random(), datetime(), false FROM learners_learner
"""
_ACHIEVEMENT = """
INSERT INTO learners_achievement (learner_id, kind, slug, earned_at, imported)
    SELECT id, ?, ?, datetime(), false FROM learners_learner
"""
