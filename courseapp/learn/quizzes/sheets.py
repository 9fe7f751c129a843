"""A sheet is questions answered in one form: a checkpoint, an exam sitting or a review."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from django.urls import reverse
from django.utils import timezone

from courseapp.engine.content.cache import built_once
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.kinds.base import Answer, Question, Unreadable
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import ROUND, review_url, was_missed

# So many wrong tries, and a typed question offers its answer.
_TRIES_UNTIL_STUCK = 3


@dataclass(frozen=True, eq=False)
class Sheet:
    # Names it in URLs and drafts.
    key: str
    source: Attempt.Source
    title: str
    questions: tuple[Question, ...]
    page: str
    anchor: str = "sheet"
    sitting: Sitting | None = None
    # Tries before this belong to an earlier review.
    since: datetime | None = None

    @cached_property
    def action(self) -> str:
        return reverse("quizzes:answer", args=[self.key])

    @cached_property
    def draft_action(self) -> str:
        return reverse("quizzes:draft", args=[self.key])

    @property
    def closed(self) -> bool:
        return bool(self.sitting and self.sitting.finished_at)

    def history(self, record: Record, question: Question) -> list[Attempt]:
        sitting_id = self.sitting.pk if self.sitting else None
        return [
            each
            for each in record.tries[question.id]
            if each.source == self.source and each.sitting_id == sitting_id
        ]

    def tries(self, record: Record, question: Question) -> list[Attempt]:
        """Those that decide what is shown. Imported ones leave a question open, to be earned."""
        return [
            each
            for each in self.history(record, question)
            if (self.closed or not each.imported)
            and (not self.since or each.created_at >= self.since)
        ]

    def turn(self, record: Record) -> int:
        """Grows with every attempt, and so dates a draft."""
        return sum(len(self.history(record, question)) for question in self.questions)


class Entry(NamedTuple):
    """How one question stands on a sheet."""

    question: Question
    # What its fields hold.
    answer: Answer = ()
    tries: int = 0
    # The answer that the feedback is about, and the grade that it was given at the time.
    graded: Answer | None = None
    correct: bool = False
    locked: bool = False
    right_in_import: bool = False
    # Why the answer in the fields could not be graded.
    problem: str = ""
    in_exam: bool = False

    @property
    def stuck(self) -> bool:
        return self.tries >= _TRIES_UNTIL_STUCK and not self.locked


@built_once
def checkpoint_sheet(checkpoint: Checkpoint) -> Sheet:
    return Sheet(
        key=f"lesson.{checkpoint.lesson.slug}.{checkpoint.id}",
        source=Attempt.Source.CHECKPOINT,
        title=checkpoint.title,
        questions=checkpoint.questions,
        page=checkpoint.lesson.url,
        anchor=checkpoint.anchor,
    )


def exam_sheet(sitting: Sitting) -> Sheet:
    known = catalogue().questions
    return Sheet(
        key=f"exam.{sitting.token}",
        source=Attempt.Source.EXAM,
        title="Your answers",
        questions=tuple(known[id] for id in sitting.questions.split() if id in known),
        page=reverse("quizzes:sitting", args=[sitting.token]),
        sitting=sitting,
    )


def review_sheet(question: Question) -> Sheet:
    return Sheet(
        key=f"review.{question.field}",
        source=Attempt.Source.REVIEW,
        title="A question that you missed",
        questions=(question,),
        page=review_url(question),
        since=timezone.now() - ROUND,
    )


def find_sheet(record: Record, key: str) -> Sheet | None:
    """The sheet, if it is this learner's to answer."""
    match key.split("."):
        case ["lesson", slug, id] if checkpoint := catalogue().checkpoints.get(slug, {}).get(id):
            return checkpoint_sheet(checkpoint)
        case ["exam", token]:
            return next((exam_sheet(each) for each in record.sittings if each.token == token), None)
        case ["review", field]:
            for question in catalogue().questions.values():
                if question.field == field and was_missed(record, question):
                    return review_sheet(question)
    return None


def entries(
    sheet: Sheet, record: Record, in_fields: dict[str, Answer], *, submitted: bool
) -> list[Entry]:
    return [
        _entry(sheet, record, question, in_fields.get(question.id), submitted)
        for question in sheet.questions
    ]


def _entry(
    sheet: Sheet, record: Record, question: Question, in_fields: Answer | None, submitted: bool
) -> Entry:
    tries = sheet.tries(record, question)
    # After a merge, a wrong try can follow a right one.
    shown = next((each for each in tries if each.correct), tries[-1] if tries else None)
    graded = shown.given if shown else None
    correct = bool(shown and shown.correct)
    if correct or sheet.closed:
        return Entry(question, graded or (), len(tries), graded, correct, locked=True)
    answer = (graded or ()) if in_fields is None else in_fields
    return Entry(
        question,
        answer,
        len(tries),
        graded,
        right_in_import=sheet.source == Attempt.Source.CHECKPOINT
        and any(each.correct for each in sheet.history(record, question)),
        problem=_problem(question, answer) if submitted and answer != graded else "",
        in_exam=bool(sheet.sitting),
    )


def _problem(question: Question, answer: Answer) -> str:
    try:
        question.grade(answer)
    except Unreadable as error:
        return str(error)
    return ""
