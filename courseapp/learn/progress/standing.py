"""Where one learner stands in the whole course."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime

from django.urls import reverse
from django.utils.functional import cached_property

from courseapp.learn.course.lessons import Lesson, load_lessons, load_notes
from courseapp.learn.progress.models import Reading
from courseapp.learn.progress.path import Exercise, exercises_of
from courseapp.learn.progress.reading import FRAMEWORKS_ANCHOR, percent_read
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.exam import open_sitting
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import Review, review_queue
from courseapp.learn.quizzes.scores import Score, best_sitting, lesson_score, score
from courseapp.web.learners.models import Achievement


@dataclass(frozen=True)
class NextStep:
    url: str
    where: str
    action: str = "Continue"


@dataclass(frozen=True)
class Visit:
    when: datetime
    step: NextStep


@dataclass(frozen=True)
class ExerciseStanding:
    exercise: Exercise
    achievement: Achievement | None

    @property
    def is_done(self) -> bool:
        return self.achievement is not None

    @property
    def last_visit(self) -> Visit | None:
        return Visit(self.achievement.earned_at, self.resume()) if self.achievement else None

    def resume(self) -> NextStep:
        return NextStep(self.exercise.url, f"{self.exercise.kind.label}: {self.exercise.title}")


@dataclass(frozen=True)
class LessonStanding:
    lesson: Lesson
    record: Record
    reading: Reading | None = None
    exercises: list[ExerciseStanding] = field(default_factory=list)

    @cached_property
    def score(self) -> Score:
        return lesson_score(self.record, self.lesson.slug)

    @cached_property
    def checkpoints(self) -> list[tuple[Checkpoint, Score]]:
        checkpoints = catalogue().checkpoints[self.lesson.slug].values()
        return [
            (checkpoint, score(self.record, checkpoint.questions)) for checkpoint in checkpoints
        ]

    @property
    def challenges(self) -> list[ExerciseStanding]:
        return [stop for stop in self.exercises if stop.exercise.kind == Achievement.Kind.CHALLENGE]

    @property
    def challenges_solved(self) -> int:
        return sum(challenge.is_done for challenge in self.challenges)

    @property
    def lab(self) -> ExerciseStanding | None:
        return next(
            (stop for stop in self.exercises if stop.exercise.kind == Achievement.Kind.LAB), None
        )

    @property
    def notes(self) -> list[Lesson]:
        return [note for note in load_notes() if note.follows == self.lesson.slug]

    @property
    def percent_read(self) -> int:
        return percent_read(self.lesson, self.reading) if self.reading else 0

    @property
    def has_read_frameworks(self) -> bool:
        return bool(self.reading and self.reading.furthest == FRAMEWORKS_ANCHOR)

    @property
    def started(self) -> bool:
        return bool(self.reading or self.score.answered)

    @property
    def is_done(self) -> bool:
        return self.score.passed

    @property
    def gone_through(self) -> bool:
        return self.percent_read == 100 or self.score.best == self.score.total

    @cached_property
    def last_visit(self) -> Visit | None:
        return max(self._visits(), key=lambda visit: visit.when, default=None)

    def resume(self) -> NextStep:
        return self.last_visit.step if self.last_visit and not self.gone_through else self.to_pass()

    def _visits(self) -> Iterator[Visit]:
        if self.reading:
            place = next((s for s in self.lesson.sections if s.anchor == self.reading.place), None)
            url = f"{self.lesson.url}#{place.anchor}" if place else self.lesson.url
            yield Visit(self.reading.updated_at, self._step(url, place.title if place else ""))
        for checkpoint, _ in self.checkpoints:
            for question in checkpoint.questions:
                for attempt in self.record.tries[question.id]:
                    if attempt.source == Attempt.Source.CHECKPOINT:
                        yield Visit(
                            attempt.created_at, self._step(checkpoint.url, checkpoint.title)
                        )

    def to_pass(self) -> NextStep:
        if self.started:
            for checkpoint, checkpoint_score in self.checkpoints:
                if checkpoint_score.earned < checkpoint_score.total:
                    return self._step(checkpoint.url, checkpoint.title)
        return self._step(self.lesson.url)

    def _step(self, url: str, title: str = "") -> NextStep:
        return NextStep(url, f"Lesson {self.lesson.number}: {title or self.lesson.short_title}")


Stop = LessonStanding | ExerciseStanding


class Standing:
    """A learner's scores, reviews and next step, in four queries at most."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def lessons(self) -> list[LessonStanding]:
        learner = self.record.learner
        readings = {row.lesson: row for row in learner.readings.all()} if learner else {}
        earned = (
            {(row.kind, row.slug): row for row in learner.achievements.all()} if learner else {}
        )
        return [
            LessonStanding(
                lesson,
                self.record,
                readings.get(lesson.slug),
                [
                    ExerciseStanding(exercise, earned.get((exercise.kind, exercise.slug)))
                    for exercise in exercises_of(lesson)
                ],
            )
            for lesson in load_lessons()
        ]

    @cached_property
    def path(self) -> list[Stop]:
        """Each lesson, followed by its challenges and its lab."""
        stops: list[Stop] = []
        for lesson in self.lessons:
            stops += [lesson, *lesson.exercises]
        return stops

    def in_lesson(self, lesson: Lesson) -> LessonStanding:
        return self.lessons[lesson.number - 1]

    @property
    def lessons_passed(self) -> int:
        return sum(lesson.score.passed for lesson in self.lessons)

    @cached_property
    def best_exam(self) -> Sitting | None:
        return best_sitting(self.record.sittings)

    @cached_property
    def earned_exam(self) -> Sitting | None:
        """The best pass that was not imported."""
        return best_sitting(s for s in self.record.sittings if s.passed and not s.imported)

    @property
    def open_exam(self) -> Sitting | None:
        return open_sitting(self.record.sittings)

    @property
    def earns_certificate(self) -> bool:
        return bool(self.earned_exam) and all(lesson.score.passed_here for lesson in self.lessons)

    @property
    def has_imports(self) -> bool:
        answers = any(lesson.score.best > lesson.score.earned for lesson in self.lessons)
        return answers or any(sitting.imported for sitting in self.record.sittings)

    @cached_property
    def reviews(self) -> list[Review]:
        return review_queue(self.record)

    @property
    def reviews_due(self) -> list[Review]:
        return [review for review in self.reviews if review.is_due]

    @property
    def first_step(self) -> NextStep:
        return replace(self.lessons[0].to_pass(), action="Start the course")

    @cached_property
    def next_step(self) -> NextStep | None:
        """Where to go next, or None for someone who has not begun."""
        visited = [
            (stop.last_visit.when, index) for index, stop in enumerate(self.path) if stop.last_visit
        ]
        when, index = max(visited, default=(None, 0))
        if (sitting := self.open_exam) and (not when or sitting.started_at > when):
            return NextStep(reverse("quizzes:sitting", args=[sitting.token]), "The final exam")
        if not when:
            return self._first_not_done([]) if self.record.sittings else None
        latest = self.path[index]
        if isinstance(latest, LessonStanding) and not (
            latest.gone_through or self.earns_certificate
        ):
            return latest.resume()
        # Someone who does a lab first still has its lesson to do.
        while not isinstance(self.path[index], LessonStanding):
            index -= 1
        onward = [stop for stop in self.path[index:] if not self._was_skipped(stop)]
        return self._first_not_done(onward)

    def step_after(self, url: str) -> NextStep:
        """Return where to go from the end of the lesson, challenge or lab at this URL."""
        urls = [
            stop.lesson.url if isinstance(stop, LessonStanding) else stop.exercise.url
            for stop in self.path
        ]
        return self._first_not_done(self.path[urls.index(url) + 1 :] if url in urls else [])

    def _was_skipped(self, stop: Stop) -> bool:
        """Whether it is a challenge or a lab, and the learner has since worked further on."""
        if isinstance(stop, LessonStanding):
            return False
        later = self.path[self.path.index(stop) + 1 :]
        return bool(self.record.sittings) or any(
            further.score.answered if isinstance(further, LessonStanding) else further.is_done
            for further in later
        )

    def _first_not_done(self, stops: list[Stop]) -> NextStep:
        """Look among these stops, then go back for any lesson that the certificate still needs."""
        for stop in (*stops, *self.lessons):
            if not stop.is_done:
                return stop.resume()
        if not (self.best_exam and self.best_exam.passed):
            return NextStep(reverse("quizzes:exam"), "The final exam")
        return NextStep(reverse("progress:certificate"), "Course complete", "Your certificate")
