"""Answers not yet graded, saved a question at a time."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from django.db import transaction
from django.http import QueryDict

from courseapp.learn.quizzes.entries import entry_of
from courseapp.learn.quizzes.kinds.base import Answer, Question
from courseapp.learn.quizzes.models import Draft
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.drafts import Stamp
from courseapp.web.learners.models import Learner


@dataclass(frozen=True)
class SentAnswer:
    """One question's fields, as a page sent them."""

    # In the dialect that the page showed it in.
    question: Question
    answer: Answer
    stamp: Stamp

    @classmethod
    def read(cls, question: Question, form: QueryDict) -> "SentAnswer":
        shown = question.in_dialect(form.get(f"{question.field}-dialect", ""))
        answer = shown.read(form.getlist(question.field))
        return cls(shown, answer, Stamp.read(form, f"{question.field}-seen"))

    @property
    def fingerprint(self) -> str:
        return self.question.fingerprint(self.answer)


class Outcome(Enum):
    SAVED = auto()
    # Another page has stored a different answer, which this one has not seen.
    CONFLICT = auto()
    # The question is right already, or its exam has been handed in.
    CLOSED = auto()


def clashes(sheet: Sheet, record: Record, sent: SentAnswer) -> bool:
    """Say whether storing it would replace an answer that its page has never shown."""
    stored = entry_of(sheet, record, sent.question).stored
    draft = record.drafts.get((sheet.key, sent.question.id))
    return sent.stamp.clashes(draft, stored=stored, sent=sent.fingerprint)


@transaction.atomic
def autosave(learner: Learner, sheet: Sheet, sent: SentAnswer, *, overwrite: bool) -> Outcome:
    learner.lock()
    record = Record(learner)
    if entry_of(sheet, record, sent.question).locked:
        return Outcome.CLOSED
    if clashes(sheet, record, sent) and not overwrite:
        return Outcome.CONFLICT
    # A save can be overtaken by a later one, or by the submission.
    if not sent.stamp.is_overtaken_by(record.drafts.get((sheet.key, sent.question.id))):
        store_drafts(record, [new_draft(learner, sheet, sent)])
    return Outcome.SAVED


def new_draft(learner: Learner, sheet: Sheet, sent: SentAnswer, *, spent: bool = False) -> Draft:
    return Draft(
        learner=learner,
        sheet=sheet.key,
        question=sent.question.id,
        answer="" if spent else json.dumps(sent.answer),
        dialect=sent.question.dialect_id,
        page=sent.stamp.page,
        revision=sent.stamp.revision,
    )


def store_drafts(record: Record, drafts: Iterable[Draft]) -> None:
    stored = Draft.objects.bulk_create(
        drafts,
        update_conflicts=True,
        unique_fields=["learner", "sheet", "question"],
        update_fields=["answer", "dialect", "page", "revision", "saved_at"],
    )
    record.drafts.update({(draft.sheet, draft.question): draft for draft in stored})
