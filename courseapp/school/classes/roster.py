"""A class's learners and their results, in six queries whatever its size."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.learn.progress.models import Reading
from courseapp.learn.progress.standing import LessonStanding, Standing
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.school.classes.first_tries import FirstTry, first_tries
from courseapp.school.classes.models import Classroom, KeptFirstTry, Membership
from courseapp.web.learners.models import Achievement


@dataclass
class Member:
    membership: Membership
    # Filled in by `load_members`, so that it is scored just as on the learner's own pages.
    record: Record = field(default_factory=lambda: Record(None))
    readings: dict[str, Reading] = field(default_factory=dict)
    achievements: list[Achievement] = field(default_factory=list)
    kept_first_tries: list[KeptFirstTry] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.membership.name

    @cached_property
    def standing(self) -> Standing:
        standing = Standing(self.record)
        standing.lessons = [
            LessonStanding(lesson, self.record, self.readings.get(lesson.slug))
            for lesson in load_lessons()
        ]
        return standing

    @cached_property
    def first_tries(self) -> dict[str, FirstTry]:
        """The first try at each question that the course has today, by id."""
        attempts = (each for tries in self.record.tries.values() for each in tries)
        firsts, known = first_tries(attempts, self.kept_first_tries), catalogue().questions
        return {id: first for id, first in firsts.items() if id in known}

    @cached_property
    def marks(self) -> dict[str, bool]:
        """Whether each first try was right."""
        return {id: first.correct for id, first in self.first_tries.items()}

    def right_at_first_try(self, lesson: Lesson) -> int:
        questions = catalogue().lesson_questions(lesson.slug)
        return sum(self.marks.get(question.id, False) for question in questions)

    @property
    def first_try_percent(self) -> int | None:
        return percent(sum(self.marks.values()), len(self.marks))

    @cached_property
    def earned(self) -> Counter[str]:
        """How many achievements of each kind."""
        return Counter(each.kind for each in self.achievements)

    @property
    def imported_lessons(self) -> list[LessonStanding]:
        """The lessons whose score, or failing that whose reading, rests on an import."""
        return [
            each
            for each in self.standing.lessons
            if each.score.best > each.score.earned
            or (not each.score.answered and each.reading and each.reading.imported)
        ]

    @property
    def imported_kinds(self) -> set[str]:
        return {each.kind for each in self.achievements if each.imported}

    @cached_property
    def last_active(self) -> datetime | None:
        """When they last did anything here. The times in an imported file are not believed."""
        tries = (each for tries in self.record.tries.values() for each in tries)
        moments = [
            *(each.created_at for each in tries if not each.imported),
            *(each.started_at for each in self.record.sittings if not each.imported),
            *(each.updated_at for each in self.readings.values() if not each.imported),
            *(each.earned_at for each in self.achievements if not each.imported),
        ]
        return max(moments, default=None)


def percent(part: int, whole: int) -> int | None:
    return round(100 * part / whole) if whole else None


def load_members(classroom: Classroom) -> list[Member]:
    """The class's members with their results, in order of name."""
    members = {each.learner_id: Member(each) for each in classroom.memberships.order_by("pk")}
    # A list of ids and not a join, so that every plan starts from an index on the learner.
    theirs = {"learner_id__in": list(members)}
    for reading in Reading.objects.filter(**theirs):
        members[reading.learner_id].readings[reading.lesson] = reading
    for achievement in Achievement.objects.filter(**theirs):
        members[achievement.learner_id].achievements.append(achievement)
    sittings = defaultdict(list)
    for sitting in Sitting.objects.filter(**theirs).order_by("started_at", "pk"):
        sittings[sitting.learner_id].append(sitting)
    for learner_id, member in members.items():
        member.record.sittings = sittings[learner_id]
    # What a learner typed is not shared with the instructor, so it is not even read.
    attempts = Attempt.objects.filter(**theirs).exclude(source__in=Attempt.UNSCORED)
    for attempt in attempts.defer("answer").order_by("created_at", "pk"):
        members[attempt.learner_id].record.tries[attempt.question].append(attempt)
    for kept in KeptFirstTry.objects.filter(**theirs):
        members[kept.learner_id].kept_first_tries.append(kept)
    return sorted(members.values(), key=lambda each: _alphabetical(each.name))


def _alphabetical(name: str) -> str:
    """A sort key that puts Émile among the Es."""
    return unicodedata.normalize("NFKD", name.casefold())
