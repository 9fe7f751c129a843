"""A sheet is questions answered in one form: a checkpoint, an exam sitting or a review."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from courseapp.engine.content.cache import built_once
from courseapp.learn.quizzes.catalogue import Checkpoint, catalogue
from courseapp.learn.quizzes.kinds.base import Question
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.review import ROUND, review_url, was_missed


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
            attempt
            for attempt in record.tries[question.id]
            if attempt.source == self.source and attempt.sitting_id == sitting_id
        ]

    def tries(self, record: Record, question: Question) -> list[Attempt]:
        """List the attempts that decide what is shown. Imported ones leave a question open."""
        return [
            attempt
            for attempt in self.history(record, question)
            if (self.closed or not attempt.imported)
            and (not self.since or attempt.created_at >= self.since)
        ]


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
    # An imported sitting could name a question twice.
    known, ids = catalogue().questions, dict.fromkeys(sitting.questions.split())
    return Sheet(
        key=f"exam.{sitting.token}",
        source=Attempt.Source.EXAM,
        title="Your answers",
        questions=tuple(known[id] for id in ids if id in known),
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
    """Return the sheet, if it is this learner's to answer."""
    match key.split("."):
        case ["lesson", slug, id] if checkpoint := catalogue().checkpoints.get(slug, {}).get(id):
            return checkpoint_sheet(checkpoint)
        case ["exam", token]:
            return next(
                (exam_sheet(sitting) for sitting in record.sittings if sitting.token == token), None
            )
        case ["review", field]:
            for question in catalogue().questions.values():
                if question.field == field and was_missed(record, question):
                    return review_sheet(question)
    return None
