"""Where one learner stands in the whole course."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from django.urls import reverse

from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.learn.progress.models import Reading
from courseapp.learn.progress.reading import percent_read
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.exam import open_sitting
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import Review, review_queue
from courseapp.learn.quizzes.scores import Score, best_sitting, lesson_score, score


@dataclass(frozen=True)
class NextStep:
    url: str
    action: str
    where: str


@dataclass(frozen=True)
class Visit:
    when: datetime
    step: NextStep


@dataclass(frozen=True)
class LessonStanding:
    lesson: Lesson
    record: Record
    reading: Reading | None = None

    @cached_property
    def score(self) -> Score:
        return lesson_score(self.record, self.lesson.slug)

    @cached_property
    def checkpoints(self) -> list[tuple[Checkpoint, Score]]:
        checkpoints = catalogue().checkpoints[self.lesson.slug].values()
        return [(each, score(self.record, each.questions)) for each in checkpoints]

    @property
    def percent_read(self) -> int:
        return percent_read(self.lesson, self.reading) if self.reading else 0

    @property
    def started(self) -> bool:
        return bool(self.reading or self.score.answered)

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
                for each in self.record.tries[question.id]:
                    if each.source == Attempt.Source.CHECKPOINT:
                        yield Visit(each.created_at, self._step(checkpoint.url, checkpoint.title))

    def to_pass(self) -> NextStep:
        if self.started:
            for checkpoint, its in self.checkpoints:
                if its.earned < its.total:
                    return self._step(checkpoint.url, checkpoint.title, "Finish the checkpoint")
        return self._step(self.lesson.url, self.lesson.short_title, "Start the next lesson")

    def _step(self, url: str, title: str, action: str = "Continue where you left off") -> NextStep:
        return NextStep(
            url, action, f"Lesson {self.lesson.number}: {title or self.lesson.short_title}"
        )


class Standing:
    """A learner's scores, reviews and next step, in three queries at most."""

    def __init__(self, record: Record) -> None:
        self.record = record

    @cached_property
    def lessons(self) -> list[LessonStanding]:
        learner = self.record.learner
        readings = {each.lesson: each for each in learner.readings.all()} if learner else {}
        return [
            LessonStanding(lesson, self.record, readings.get(lesson.slug))
            for lesson in load_lessons()
        ]

    @property
    def lessons_passed(self) -> int:
        return sum(each.score.passed for each in self.lessons)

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
        return bool(self.earned_exam) and all(each.score.passed_here for each in self.lessons)

    @property
    def has_imports(self) -> bool:
        answers = any(each.score.best > each.score.earned for each in self.lessons)
        return answers or any(each.imported for each in self.record.sittings)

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
            (each.last_visit.when, index)
            for index, each in enumerate(self.lessons)
            if each.last_visit
        ]
        when, index = max(visited, default=(None, 0))
        if (sitting := self.open_exam) and (not when or sitting.started_at > when):
            url = reverse("quizzes:sitting", args=[sitting.token])
            return NextStep(url, "Continue where you left off", "The final exam")
        if not when:
            return self._after_lesson(0) if self.record.sittings else None
        if self.lessons[index].gone_through or self.earns_certificate:
            return self._after_lesson(index)
        return self.lessons[index].resume()

    def _after_lesson(self, index: int) -> NextStep:
        for each in self.lessons[index:] + self.lessons[:index]:
            if not each.score.passed:
                return each.resume()
        if not (self.best_exam and self.best_exam.passed):
            return NextStep(
                reverse("quizzes:exam"), "Take the final exam", "Every lesson is passed"
            )
        return NextStep(reverse("progress:certificate"), "Your certificate", "Course complete")
