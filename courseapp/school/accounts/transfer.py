"""A learner's rows to a progress file, and back."""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeVar

from django.conf import settings
from django.db import models, transaction
from pydantic import BaseModel

from courseapp.learn.drills.models import DrillAttempt
from courseapp.learn.progress.models import Reading
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.practice.runner.models import CodeDraft
from courseapp.school.accounts import ownership
from courseapp.school.accounts.progress_file import (
    FORMAT,
    MAX_BYTES,
    VERSION,
    ProgressFile,
    ProgressFileError,
    SavedAchievement,
    SavedAttempt,
    SavedCode,
    SavedDrill,
    SavedExam,
    SavedReading,
)
from courseapp.web.learners import stored_rows
from courseapp.web.learners.models import Achievement, Learner

_ROWS_PER_TRANSACTION = 1000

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
        "achievements": [_fields(earned, SavedAchievement) for earned in rows(Achievement)],
        "drills": [_fields(drill, SavedDrill) for drill in rows(DrillAttempt)],
        "code": [_fields(draft, SavedCode) for draft in rows(CodeDraft) if draft.source],
    }
    return json.dumps(file, indent=1, default=lambda moment: moment.isoformat()) + "\n"


def import_progress(file: ProgressFile, learner: Learner) -> int:
    """Add what the learner lacks, marked as imported, and say how many rows that was."""
    # The file becomes a learner of its own, so that a merge's rules settle every overlap. Nobody
    # can open that learner, so it is filled in short transactions that let others write.
    carrier = Learner.objects.create(key=secrets.token_hex(32))
    try:
        _store(file, carrier)
        with transaction.atomic():
            added = ownership.merge(carrier, into=learner)
            if added and settings.PUBLIC_URL and _outgrows_a_file(learner):
                raise ProgressFileError(
                    f"That would make your progress larger than {MAX_BYTES >> 20} MB, "
                    "which is the most that a file can carry."
                )
    finally:
        Learner.objects.filter(pk=carrier.pk).delete()
    return added


def _outgrows_a_file(learner: Learner) -> bool:
    # Measuring is quick, and an export takes seconds.
    is_large = stored_rows.measure(learner) > MAX_BYTES * 2 // 3
    return is_large and len(export_progress(learner)) > MAX_BYTES


def _fields(row: models.Model, shape: type[BaseModel], **special: Any) -> dict[str, Any]:
    return {
        name: special[name] if name in special else getattr(row, name)
        for name in shape.model_fields
    }


def _store(file: ProgressFile, learner: Learner) -> None:
    def row(model: type[Row], saved: BaseModel, **special: Any) -> Row:
        fields = saved.model_dump(exclude={"attempts"}) | special
        return model(learner=learner, imported=True, **fields)

    exams = {exam.started_at: exam for exam in file.exams}.values()
    sittings = [
        row(Sitting, exam, questions=" ".join(exam.questions), token=_token()) for exam in exams
    ]
    _insert(Sitting, sittings, ignore_conflicts=False)
    placed: list[tuple[SavedAttempt, Sitting | None]] = [(saved, None) for saved in file.attempts]
    for exam, sitting in zip(exams, sittings, strict=True):
        placed += [(saved, sitting) for saved in exam.attempts]
    distinct = {(saved.question, saved.created_at): (saved, exam) for saved, exam in placed}
    attempts = (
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
    _insert(Attempt, attempts)
    _insert(Reading, (row(Reading, saved) for saved in file.reading))
    _insert(Achievement, (row(Achievement, saved) for saved in file.achievements))
    _insert(DrillAttempt, (row(DrillAttempt, saved) for saved in file.drills))
    code = (CodeDraft(learner=learner, revision=0, **saved.model_dump()) for saved in file.code)
    _insert(CodeDraft, code)


def _insert(model: type[Row], rows: Iterable[Row], *, ignore_conflicts: bool = True) -> None:
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_PER_TRANSACTION)):
        model._default_manager.bulk_create(batch, ignore_conflicts=ignore_conflicts)


def _token() -> str:
    return secrets.token_hex(8)
