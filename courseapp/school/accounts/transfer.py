"""A learner's rows to a progress file, and back."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from django.db import models, transaction
from pydantic import BaseModel

from courseapp.learn.drills.models import DrillAttempt
from courseapp.learn.progress.models import Reading
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.school.accounts import ownership
from courseapp.school.accounts.progress_file import (
    FORMAT,
    VERSION,
    ProgressFile,
    SavedAchievement,
    SavedAttempt,
    SavedDrill,
    SavedExam,
    SavedReading,
    UnreadableError,
)
from courseapp.web.learners.models import Achievement, Learner

# Far more than anyone earns. It stops a file from making its owner's pages slow to build.
MAX_IMPORTED_ROWS = 10_000

Row = TypeVar("Row", bound=models.Model)


def export_progress(learner: Learner | None) -> str:
    def rows(model: type[Row]) -> Iterable[Row]:
        return ownership.rows_of(learner, model).order_by("pk") if learner else ()

    attempts = defaultdict(list)
    for attempt in rows(Attempt):
        listed = {"answer": json.loads(attempt.answer), "mistakes": attempt.mistakes.split()}
        attempts[attempt.sitting_id].append(_fields(attempt, SavedAttempt, **listed))
    file = {
        "format": FORMAT,
        "version": VERSION,
        "attempts": attempts[None],
        "exams": [
            _fields(exam, SavedExam, questions=exam.questions.split(), attempts=attempts[exam.pk])
            for exam in rows(Sitting)
            if exam.finished_at
        ],
        "reading": [_fields(reading, SavedReading) for reading in rows(Reading)],
        "achievements": [_fields(each, SavedAchievement) for each in rows(Achievement)],
        "drills": [_fields(each, SavedDrill) for each in rows(DrillAttempt)],
    }
    return json.dumps(file, indent=1, default=lambda moment: moment.isoformat()) + "\n"


@transaction.atomic
def import_progress(file: ProgressFile, learner: Learner) -> int:
    """Add what the learner lacks, marked as imported, and say how many rows that was."""
    listed = [*file.every_attempt, *file.exams, *file.reading, *file.achievements, *file.drills]
    _refuse_over_limit(len(listed))
    # The file becomes a learner of its own, so that a merge's rules settle every overlap.
    carrier = Learner.objects.create(key=secrets.token_hex(32))
    _store(file, carrier)
    added = ownership.merge(carrier, into=learner)
    exported = (model for model, rule in ownership.RULES.items() if rule.exported_as)
    _refuse_over_limit(
        sum(ownership.rows_of(learner, model).filter(imported=True).count() for model in exported)
    )
    return added


def _fields(row: models.Model, shape: type[BaseModel], **special: Any) -> dict[str, Any]:
    return {
        name: special[name] if name in special else getattr(row, name)
        for name in shape.model_fields
    }


def _refuse_over_limit(rows: int) -> None:
    if rows > MAX_IMPORTED_ROWS:
        raise UnreadableError(f"That would make more than {MAX_IMPORTED_ROWS:,} imported results.")


def _store(file: ProgressFile, learner: Learner) -> None:
    def row(model: type[Row], saved: BaseModel, **special: Any) -> Row:
        fields = saved.model_dump(exclude={"attempts"}) | special
        return model(learner=learner, imported=True, **fields)

    placed: list[tuple[SavedAttempt, Sitting | None]] = [(each, None) for each in file.attempts]
    for exam in {exam.started_at: exam for exam in file.exams}.values():
        sitting = row(Sitting, exam, questions=" ".join(exam.questions), token=_token())
        sitting.save()
        placed += [(each, sitting) for each in exam.attempts]
    distinct = {(saved.question, saved.created_at): (saved, exam) for saved, exam in placed}
    Attempt.objects.bulk_create(
        row(
            Attempt,
            saved,
            sitting=exam,
            answer=json.dumps(saved.answer),
            mistakes=" ".join(saved.mistakes),
            token=_token(),
        )
        for saved, exam in distinct.values()
    )
    readings = (row(Reading, saved) for saved in file.reading)
    Reading.objects.bulk_create(readings, ignore_conflicts=True)
    achievements = (row(Achievement, saved) for saved in file.achievements)
    Achievement.objects.bulk_create(achievements, ignore_conflicts=True)
    drills = (row(DrillAttempt, saved) for saved in file.drills)
    DrillAttempt.objects.bulk_create(drills, ignore_conflicts=True)


def _token() -> str:
    return secrets.token_hex(8)
