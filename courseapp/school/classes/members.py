"""One member's results, and the figures that follow from them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.utils.functional import cached_property

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.reading import percent_read
from courseapp.learn.quizzes.models import Sitting
from courseapp.learn.quizzes.scores import best_sitting, pass_mark
from courseapp.school.classes.marks import Credits, Mark, marks_of, rounded
from courseapp.school.classes.models import Membership
from courseapp.school.classes.results import Results, Try
from courseapp.school.classes.tasks import EXAM, exercise_key, lesson_question_ids


@dataclass
class LessonResult:
    """A lesson's figures, as on the learner's own progress page."""

    lesson: Lesson
    reading: Any
    total: int
    answered: int
    best: int
    # As `best`, leaving out imported answers.
    earned: int

    @property
    def percent_read(self) -> int:
        return percent_read(self.lesson, self.reading) if self.reading else 0

    @property
    def started(self) -> bool:
        return bool(self.reading or self.answered)

    @property
    def passed(self) -> bool:
        return self.best >= pass_mark(self.total)

    @property
    def passed_here(self) -> bool:
        return self.earned >= pass_mark(self.total)

    @property
    def is_imported(self) -> bool:
        """Say whether its score, or failing that its reading, rests on an import."""
        if self.answered:
            return self.best > self.earned
        return bool(self.reading and self.reading.imported)


class Member:
    def __init__(self, membership: Membership, results: Results) -> None:
        self.membership, self.name = membership, membership.name
        self._results, self._id = results, membership.learner_id

    @cached_property
    def tries(self) -> list[Try]:
        return self._results.tries[self._id]

    @property
    def sittings(self) -> list[Sitting]:
        return self._results.sittings[self._id]

    @property
    def lab_failures(self) -> list[Any]:
        return self._results.lab_failures[self._id]

    @cached_property
    def last_active(self) -> datetime | None:
        moments = [self.membership.reset_at, *self._results.activity[self._id]]
        return max(filter(None, moments), default=None)

    @cached_property
    def answered(self) -> set[str]:
        return {row.question for row in self.tries + self._results.imported_answers[self._id]}

    @cached_property
    def right_here(self) -> dict[str, datetime]:
        """Map each question answered right here to when it first was."""
        return {tried.question: tried.created_at for tried in reversed(self.tries) if tried.correct}

    @cached_property
    def lessons(self) -> list[LessonResult]:
        imported = self._results.imported_answers[self._id]
        right = {*self.right_here, *(row.question for row in imported if row.correct)}
        readings = {row.lesson: row for row in self._results.readings[self._id]}
        results = []
        for lesson, ids in lesson_question_ids():
            counts = len(ids & self.answered), len(ids & right), len(self.right_here.keys() & ids)
            results.append(LessonResult(lesson, readings.get(lesson.slug), len(ids), *counts))
        return results

    @cached_property
    def best_exam(self) -> Sitting | None:
        return best_sitting(self.sittings)

    @property
    def passed_exam_here(self) -> bool:
        return any(sitting.passed and not sitting.imported for sitting in self.sittings)

    @property
    def is_complete(self) -> bool:
        return self.passed_exam_here and all(result.passed_here for result in self.lessons)

    @cached_property
    def first_tries(self) -> dict[str, Try]:
        """Map each question to the first try made here, whatever was imported or reset."""
        firsts = {tried.question: tried for tried in reversed(self.tries)}
        for kept in self._results.kept_first_tries[self._id]:
            firsts[kept.question] = min(
                kept, firsts.get(kept.question, kept), key=attrgetter("created_at")
            )
        return firsts

    @cached_property
    def right_at_first_try(self) -> set[str]:
        return {id for id, first in self.first_tries.items() if first.correct}

    @property
    def first_try_percent(self) -> int | None:
        return percent(len(self.right_at_first_try), len(self.first_tries))

    @cached_property
    def solved(self) -> Counter[str]:
        """Count the achievements of each kind."""
        return Counter(row.kind for row in self._results.achievements[self._id])

    @property
    def imported_kinds(self) -> set[str]:
        return {row.kind for row in self._results.achievements[self._id] if row.imported}

    @cached_property
    def credits(self) -> Credits:
        credits = Credits(dict(self.right_here), [])
        for row in self._results.achievements[self._id]:
            if not row.imported:
                credits.add(exercise_key(row.kind, row.slug), 1, row.earned_at)
        for sitting in self.sittings:
            if sitting.finished_at and not sitting.imported:
                credits.add(EXAM, sitting.right, sitting.finished_at)
        for row in self._results.kept_credits[self._id]:
            credits.add(row.source, row.right, row.earned_at)
        return credits

    @cached_property
    def own_marks(self) -> list[Mark]:
        return marks_of(self.membership, self.credits)

    @property
    def total(self) -> float:
        return rounded(sum(mark.points for mark in self.own_marks))

    @property
    def possible(self) -> int:
        return sum(mark.task.points for mark in self.own_marks)

    @property
    def shared_marks(self) -> list[Mark]:
        """Return the marks that an instructor may see."""
        return self.own_marks if self.membership.shares_marks else []


def load_members(memberships: Iterable[Membership]) -> list[Member]:
    """Return the members in the order given. They share each query for their results."""
    places = list(memberships)
    results = Results([place.learner_id for place in places])
    return [Member(place, results) for place in places]


def percent(part: float, whole: int) -> int | None:
    return round(100 * part / whole) if whole else None
