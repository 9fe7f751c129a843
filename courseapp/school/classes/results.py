"""Reading the results of a class's members, in the same few queries whatever its size."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import OuterRef, Q, Subquery
from django.utils.functional import cached_property

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.drills.models import DrillAttempt
from courseapp.learn.progress.models import Reading
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.practice.labs.models import LabEndpoint
from courseapp.practice.playground.models import Run
from courseapp.school.classes.models import KeptCredit, KeptFirstTry
from courseapp.web.learners.models import Achievement, Learner

# Where the time of a learner's work is stored. The times in an imported file are not believed.
_ACTIVITY: list[tuple[Any, str, Q]] = [
    (Attempt, "created_at", Q(imported=False) & ~Q(source__in=Attempt.UNSCORED)),
    (Sitting, "started_at", Q(imported=False)),
    (Reading, "updated_at", Q(imported=False)),
    (Achievement, "earned_at", Q(imported=False)),
    (DrillAttempt, "created_at", Q(imported=False)),
    (LabEndpoint, "updated_at", Q()),
    (Run, "updated_at", Q()),
]


class Try(NamedTuple):
    """An attempt without its answer, which is not shared and so is not even read."""

    learner_id: int
    question: str
    dialect: str
    correct: bool
    mistakes: str
    created_at: datetime


class Results:
    """Each attribute maps a learner's id to their rows, and costs one query when first used."""

    def __init__(self, learner_ids: list[int]) -> None:
        self._ids = learner_ids
        self._lessons = [lesson.slug for lesson in load_lessons()]
        # A field note's questions are the learner's own business.
        questions = catalogue().questions.values()
        self._asked = Q(question__in=[q.id for q in questions if q.lesson in self._lessons])

    @cached_property
    def tries(self) -> dict[int, list[Try]]:
        """List those made here in the lessons' checkpoints and the exam, oldest first."""
        sources = [Attempt.Source.CHECKPOINT, Attempt.Source.EXAM]
        rows = self._of(Attempt).filter(self._asked, imported=False, source__in=sources)
        rows = rows.order_by("created_at", "pk").values_list(*Try._fields)
        return _by_learner(map(Try._make, rows.iterator()))

    @cached_property
    def kept_first_tries(self) -> dict[int, list[Try]]:
        rows = self._of(KeptFirstTry).filter(self._asked).values_list(*Try._fields)
        return _by_learner(map(Try._make, rows))

    @cached_property
    def imported_answers(self) -> dict[int, list[Any]]:
        rows = self._of(Attempt).filter(
            self._asked, imported=True, source=Attempt.Source.CHECKPOINT
        )
        return _columns(rows.distinct(), "question", "correct")

    @cached_property
    def readings(self) -> dict[int, list[Any]]:
        rows = self._of(Reading).filter(lesson__in=self._lessons)
        return _columns(rows, "lesson", "furthest", "finished", "imported")

    @cached_property
    def sittings(self) -> dict[int, list[Sitting]]:
        return _by_learner(self._of(Sitting).order_by("started_at", "pk"))

    @cached_property
    def achievements(self) -> dict[int, list[Any]]:
        return _columns(self._of(Achievement), "kind", "slug", "earned_at", "imported")

    @cached_property
    def kept_credits(self) -> dict[int, list[Any]]:
        return _columns(self._of(KeptCredit), "source", "right", "earned_at")

    @cached_property
    def lab_failures(self) -> dict[int, list[Any]]:
        return _columns(self._of(LabEndpoint), "lab", "repeated_check", "repeated_failures")

    @cached_property
    def activity(self) -> dict[int, list[datetime | None]]:
        """List the latest time in each kind of work."""
        latest = (
            Subquery(
                model.objects.filter(where, learner=OuterRef("pk"))
                .order_by(f"-{moment}")
                .values(moment)[:1]
            )
            for model, moment, where in _ACTIVITY
        )
        rows = Learner.objects.filter(pk__in=self._ids).values_list("pk", *latest)
        return defaultdict(list, {pk: moments for pk, *moments in rows})

    def _of(self, model: Any) -> Any:
        # A list of ids and not a join, so that every plan starts from an index on the learner.
        return model.objects.filter(learner_id__in=self._ids)


def _columns(rows: Any, *fields: str) -> dict[int, list[Any]]:
    """Read named tuples, which take a fraction of the time of model instances."""
    return _by_learner(rows.values_list("learner_id", *fields, named=True))


def _by_learner(rows: Iterable[Any]) -> dict[int, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.learner_id].append(row)
    return grouped
