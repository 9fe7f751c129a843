"""How each question of a sheet stands for one learner."""

from dataclasses import dataclass

from courseapp.learn.quizzes.kinds.base import MAX_ANSWER_LENGTH, Answer, Question
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Sheet

# So many wrong tries, and a typed question offers its answer.
_TRIES_UNTIL_STUCK = 3
# Answers stored before there was a limit can be megabytes long. They stay whole in the database.
_MAX_SHOWN_LENGTH = 10 * MAX_ANSWER_LENGTH


@dataclass(frozen=True)
class GradedAnswer:
    """An attempt without its learner, so that entries which look alike are equal."""

    given: Answer
    dialect: str
    correct: bool


@dataclass(frozen=True)
class Entry:
    # In the dialect of its answer, or the reader's while it has none.
    question: Question
    # What its fields hold.
    answer: Answer = ()
    # The fingerprint of the stored answer, which the page sends back with its own.
    stored: str = ""
    tries: int = 0
    # The try that the feedback is about.
    graded: GradedAnswer | None = None
    locked: bool = False
    right_in_import: bool = False
    is_cut: bool = False
    # Why the answer in the fields was not graded.
    problem: str = ""

    @property
    def correct(self) -> bool:
        return bool(self.graded and self.graded.correct)

    @property
    def is_graded(self) -> bool:
        """Return whether the fields still hold the answer that the feedback is about."""
        if self.graded is None:
            return False
        in_same_dialect = self.question.in_dialect(self.graded.dialect) is self.question
        return in_same_dialect and self.graded.given == self.answer

    @property
    def stuck(self) -> bool:
        return self.tries >= _TRIES_UNTIL_STUCK and not self.locked


def entries(sheet: Sheet, record: Record, reader_dialect: str = "") -> list[Entry]:
    return [entry_of(sheet, record, question, reader_dialect) for question in sheet.questions]


def entry_of(sheet: Sheet, record: Record, question: Question, reader_dialect: str = "") -> Entry:
    tries = sheet.tries(record, question)
    # After a merge, a wrong try can follow a right one.
    graded = next((attempt for attempt in tries if attempt.correct), tries[-1] if tries else None)
    locked = sheet.closed or bool(graded and graded.correct)
    draft = None if locked else record.drafts.get((sheet.key, question.id))
    written = draft if draft and not draft.is_spent else graded
    whole = written.given if written else ()
    answer = tuple(text[:_MAX_SHOWN_LENGTH] for text in whole)
    shown = question.in_dialect(written.dialect if written and answer else reader_dialect)
    return Entry(
        shown,
        answer,
        shown.fingerprint(answer),
        len(tries),
        GradedAnswer(graded.given, graded.dialect, graded.correct) if graded else None,
        locked,
        is_cut=answer != whole,
        right_in_import=not locked
        and sheet.source == Attempt.Source.CHECKPOINT
        and any(attempt.correct for attempt in sheet.history(record, question)),
    )
