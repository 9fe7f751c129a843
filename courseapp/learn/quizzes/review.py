"""Missed questions come back at growing intervals. The dates are derived from the attempts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil

from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import Question
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record

INTERVALS = tuple(timedelta(days=days) for days in (1, 3, 7, 21))
# How long a review stays on its page. One done this close to its date counts as on time;
# otherwise the question would fall due while still showing as answered.
ROUND = timedelta(hours=1)


@dataclass(frozen=True)
class Review:
    question: Question
    due: datetime
    # Reviews got right in a row since the last miss.
    streak: int

    @property
    def is_due(self) -> bool:
        return self.due <= timezone.now()

    @property
    def when(self) -> str:
        if self.is_due:
            return "due now"
        hours = ceil((self.due - timezone.now()) / timedelta(hours=1))
        count, unit = (hours, "hour") if hours < 24 else (round(hours / 24), "day")
        return f"in {count} {unit}{pluralize(count)}"

    @property
    def left(self) -> int:
        """Count the right reviews that it still needs to leave the queue."""
        return len(INTERVALS) - self.streak

    @property
    def url(self) -> str:
        return review_url(self.question)


def review_url(question: Question) -> str:
    return reverse("quizzes:review_question", args=[question.field])


def review_queue(record: Record) -> list[Review]:
    """List every missed question still to review, soonest first, due or not."""
    histories = dict(record.tries)
    for blank in _left_blank(record):
        tries = [*histories.get(blank.question, ()), blank]
        histories[blank.question] = sorted(tries, key=lambda attempt: attempt.created_at)
    questions = catalogue().questions
    reviews = (_schedule(questions[id], histories[id]) for id in histories if id in questions)
    # An exam's blanks all fall due at once, and every page must put them in the same order.
    return sorted(filter(None, reviews), key=lambda review: (review.due, review.question.id))


def due_after(queue: list[Review], question: Question) -> list[Review]:
    """List the other due reviews, starting after this question and wrapping round."""
    due = [review for review in queue if review.is_due]
    place = next((at for at, review in enumerate(due) if review.question is question), None)
    return due if place is None else due[place + 1 :] + due[:place]


def was_missed(record: Record, question: Question) -> bool:
    if any(not attempt.correct for attempt in record.tries[question.id]):
        return True
    return any(blank.question == question.id for blank in _left_blank(record))


def _left_blank(record: Record) -> Iterator[Attempt]:
    """Yield an unsaved wrong attempt for each exam question that was handed in blank."""
    for sitting in record.sittings:
        if handed_in := sitting.finished_at:
            for id in sitting.questions.split():
                if all(attempt.sitting_id != sitting.pk for attempt in record.tries[id]):
                    yield Attempt(
                        question=id,
                        source=Attempt.Source.EXAM,
                        sitting=sitting,
                        correct=False,
                        created_at=handed_in,
                        imported=sitting.imported,
                    )


def _schedule(question: Question, tries: Iterable[Attempt]) -> Review | None:
    review = None
    for attempt in tries:
        if not attempt.correct:
            review = Review(question, attempt.created_at + INTERVALS[0], 0)
        elif review and attempt.source == Attempt.Source.REVIEW:
            # A retry straight after a miss, or early practice, shows nothing about memory.
            if attempt.created_at < review.due - ROUND:
                continue
            streak = review.streak + 1
            learnt = streak == len(INTERVALS)
            review = (
                None if learnt else Review(question, attempt.created_at + INTERVALS[streak], streak)
            )
    return review
