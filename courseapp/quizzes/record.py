"""Everything that a learner has answered, read once for a request."""

import json
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.http import HttpRequest

from courseapp.learners.identity import current_learner
from courseapp.learners.models import Learner
from courseapp.quizzes.kinds.base import Answer
from courseapp.quizzes.models import Attempt, Draft, Sitting


class Try(NamedTuple):
    """An `Attempt`, without the cost of a model instance."""

    question: str
    source: str
    sitting_id: int | None
    answer: str
    correct: bool
    created_at: datetime
    imported: bool

    @property
    def given(self) -> Answer:
        return tuple(json.loads(self.answer))


class Unsent(NamedTuple):
    """A `Draft`, likewise."""

    sheet: str
    answers: str
    turn: int
    revision: int

    @property
    def given(self) -> dict[str, Answer]:
        return {question: tuple(answer) for question, answer in json.loads(self.answers).items()}


class Record:
    """Each property costs one query, the first time; none for a visitor who has saved nothing."""

    def __init__(self, learner: Learner | None) -> None:
        self.learner = learner

    @cached_property
    def tries(self) -> defaultdict[str, list[Try]]:
        """By question id, oldest first."""
        by_question: defaultdict[str, list[Try]] = defaultdict(list)
        for *fields, when, imported in self._rows(Attempt, Try._fields, "created_at"):
            # SQLite keeps no time zone.
            each = Try._make((*fields, when if when.tzinfo else when.replace(tzinfo=UTC), imported))
            by_question[each.question].append(each)
        return by_question

    @cached_property
    def drafts(self) -> dict[str, Unsent]:
        return {row[0]: Unsent(*row) for row in self._rows(Draft, Unsent._fields, "sheet")}

    @cached_property
    def sittings(self) -> list[Sitting]:
        """Oldest first."""
        if not self.learner:
            return []
        return list(Sitting.objects.filter(learner=self.learner).order_by("started_at", "pk"))

    def add(self, attempts: list[Attempt]) -> None:
        """Store attempts. Those that a racing twin of this request has stored are dropped."""
        tries = self.tries
        Attempt.objects.bulk_create(attempts, ignore_conflicts=True)
        for each in attempts:
            tries[each.question].append(Try(*(getattr(each, name) for name in Try._fields)))

    def _rows(self, model: type[Attempt | Draft], fields: tuple[str, ...], order: str) -> list[Any]:
        if not self.learner:
            return []
        with connection.cursor() as cursor:
            cursor.execute(_select_by_learner(model, fields, order), [self.learner.pk])
            return list(cursor.fetchall())


@cache
def _select_by_learner(model: type[Attempt | Draft], fields: tuple[str, ...], order: str) -> str:
    """Every lesson page runs these, and building a query takes longer than running it."""
    rows = model.objects.filter(learner_id=0).order_by(order, "pk").values_list(*fields)
    return rows.query.sql_with_params()[0]


def record_of(request: HttpRequest) -> Record:
    record: Record = request.META.setdefault("courseapp.record", Record(current_learner(request)))
    return record
