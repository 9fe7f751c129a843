"""Everything that a learner has answered, read once for a request."""

import json
from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import connection
from django.http import HttpRequest

from courseapp.learn.quizzes.kinds.base import Answer
from courseapp.learn.quizzes.models import Attempt, Draft, Sitting
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Learner
from courseapp.web.learners.quick_reads import QuickRead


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


class Graded(NamedTuple):
    """A new try, with the rest of its `Attempt`."""

    tried: Try
    mistakes: str
    token: str


class Unsent(NamedTuple):
    """A `Draft`, without the cost of a model instance."""

    sheet: str
    answers: str
    turn: int
    revision: int

    @property
    def given(self) -> dict[str, Answer]:
        return {question: tuple(answer) for question, answer in json.loads(self.answers).items()}


_TRIES = QuickRead(Attempt.objects.filter(learner_id=0).order_by("created_at", "pk"), Try._fields)
_DRAFTS = QuickRead(Draft.objects.filter(learner_id=0), Unsent._fields)


class Record:
    """Each property costs one query, the first time; none for a visitor who has saved nothing."""

    def __init__(self, learner: Learner | None) -> None:
        self.learner = learner

    @cached_property
    def tries(self) -> defaultdict[str, list[Try]]:
        """By question id, oldest first."""
        by_question: defaultdict[str, list[Try]] = defaultdict(list)
        for row in _TRIES(self.learner.pk) if self.learner else ():
            by_question[row[0]].append(Try._make(row))
        return by_question

    @cached_property
    def drafts(self) -> dict[str, Unsent]:
        return {row[0]: Unsent(*row) for row in _DRAFTS(self.learner.pk)} if self.learner else {}

    @cached_property
    def sittings(self) -> list[Sitting]:
        """Oldest first."""
        if not self.learner:
            return []
        return list(Sitting.objects.filter(learner=self.learner).order_by("started_at", "pk"))

    def add(self, attempts: list[Graded]) -> None:
        """Store attempts, all or none. Those that a racing twin has stored are dropped."""
        if not (self.learner and attempts):
            return
        tries = self.tries
        _insert(self.learner, attempts)
        for each in attempts:
            tries[each.tried.question].append(each.tried)


def _insert(learner: Learner, attempts: list[Graded]) -> None:
    """`bulk_create` would take two fifths of the request to write this one statement."""
    columns = ("learner_id", "mistakes", "token", *Try._fields)
    values: list[Any] = []
    for tried, mistakes, token in attempts:
        when: Any = connection.ops.adapt_datetimefield_value(tried.created_at)
        values += [learner.pk, mistakes, token, *tried._replace(created_at=when)]
    rows = ", ".join([f"({', '.join(['%s'] * len(columns))})"] * len(attempts))
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Attempt._meta.db_table} ({', '.join(columns)})"
            f" VALUES {rows} ON CONFLICT DO NOTHING",
            values,
        )


def record_of(request: HttpRequest) -> Record:
    if "courseapp.record" not in request.META:
        request.META["courseapp.record"] = Record(current_learner(request))
    record: Record = request.META["courseapp.record"]
    return record
