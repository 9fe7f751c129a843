"""A learner's standing in a lesson and in the exam."""

from collections.abc import Iterable
from dataclasses import dataclass

from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.kinds.base import Question
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record

PASS_PERCENT = 80


def pass_mark(total: int) -> int:
    """Return the fewest right answers that pass."""
    return -(-total * PASS_PERCENT // 100)


@dataclass(frozen=True)
class Score:
    total: int
    answered: int
    first_try: int
    # Right at any try.
    best: int
    # As `best`, leaving out imported answers.
    earned: int

    @property
    def needed(self) -> int:
        return pass_mark(self.total)

    @property
    def passed(self) -> bool:
        return self.best >= self.needed

    @property
    def passed_here(self) -> bool:
        return self.earned >= self.needed


def score(record: Record, questions: Iterable[Question]) -> Score:
    histories = [
        [
            attempt
            for attempt in record.tries[question.id]
            if attempt.source == Attempt.Source.CHECKPOINT
        ]
        for question in questions
    ]
    answered = [tries for tries in histories if tries]
    return Score(
        total=len(histories),
        answered=len(answered),
        first_try=sum(tries[0].correct for tries in answered),
        best=sum(any(attempt.correct for attempt in tries) for tries in answered),
        earned=sum(
            any(attempt.correct and not attempt.imported for attempt in tries) for tries in answered
        ),
    )


def lesson_score(record: Record, slug: str) -> Score:
    return score(record, catalogue().lesson_questions(slug))


def best_sitting(sittings: Iterable[Sitting]) -> Sitting | None:
    marked = (sitting for sitting in sittings if sitting.finished_at and sitting.total)
    return max(marked, key=lambda sitting: sitting.right / sitting.total, default=None)
