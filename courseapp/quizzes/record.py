"""Everything that a learner has answered, read once for a request."""

import json
from collections import defaultdict
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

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
        if self.learner:
            rows = Attempt.objects.filter(learner=self.learner).order_by("created_at", "pk")
            for row in rows.values_list(*Try._fields):
                by_question[row[0]].append(Try(*row))
        return by_question

    @cached_property
    def drafts(self) -> dict[str, Unsent]:
        if not self.learner:
            return {}
        rows = Draft.objects.filter(learner=self.learner).values_list(*Unsent._fields)
        return {row[0]: Unsent(*row) for row in rows}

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


def record_of(request: HttpRequest) -> Record:
    record: Record = request.META.setdefault("courseapp.record", Record(current_learner(request)))
    return record
