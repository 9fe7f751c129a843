"""Answers not yet graded, saved a question at a time.

A page says which answer it last saw stored, so one that is out of date can be told from one that
has something new to say.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from django.db import transaction
from django.http import QueryDict

from courseapp.learn.quizzes.entries import entry_of
from courseapp.learn.quizzes.kinds.base import Answer, Question, digest
from courseapp.learn.quizzes.models import Draft
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.models import Learner


@dataclass(frozen=True)
class SentAnswer:
    """One question's fields, as a page sent them."""

    # In the dialect that the page showed it in.
    question: Question
    answer: Answer
    # The fingerprint of the answer that the page last knew to be stored.
    seen: str = ""
    # A script names each load of a page, and numbers its edits. Without one, both are empty.
    page: str = ""
    revision: int = 0

    @classmethod
    def read(cls, question: Question, form: QueryDict) -> "SentAnswer":
        shown = question.in_dialect(form.get(f"{question.field}-dialect", ""))
        page, revision = form.get("page", ""), form.get("revision", "")
        return cls(
            shown,
            shown.read(form.getlist(question.field)),
            form.get(f"{question.field}-seen", ""),
            digest(page) if page else "",
            int(revision) if revision.isdecimal() and len(revision) < 16 else 0,
        )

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
    """Whether storing it would replace an answer that its page has never shown."""
    stored = entry_of(sheet, record, sent.question).stored
    return stored not in ("", sent.seen, sent.fingerprint) and not _own_draft(sheet, record, sent)


@transaction.atomic
def autosave(learner: Learner, sheet: Sheet, sent: SentAnswer, *, overwrite: bool) -> Outcome:
    lock_drafts(learner)
    record = Record(learner)
    if entry_of(sheet, record, sent.question).locked:
        return Outcome.CLOSED
    if clashes(sheet, record, sent) and not overwrite:
        return Outcome.CONFLICT
    own = _own_draft(sheet, record, sent)
    # A save can be overtaken by a later one, or by the submission.
    if not own or own.revision < sent.revision:
        store_drafts(record, [new_draft(learner, sheet, sent)])
    return Outcome.SAVED


def lock_drafts(learner: Learner) -> None:
    """Make other writers of the learner's drafts wait for this transaction."""
    Learner.objects.select_for_update().filter(pk=learner.pk).exists()


def new_draft(learner: Learner, sheet: Sheet, sent: SentAnswer, *, spent: bool = False) -> Draft:
    return Draft(
        learner=learner,
        sheet=sheet.key,
        question=sent.question.id,
        answer="" if spent else json.dumps(sent.answer),
        dialect=sent.question.dialect_id,
        page=sent.page,
        revision=sent.revision,
    )


def store_drafts(record: Record, drafts: Iterable[Draft]) -> None:
    stored = Draft.objects.bulk_create(
        drafts,
        update_conflicts=True,
        unique_fields=["learner", "sheet", "question"],
        update_fields=["answer", "dialect", "page", "revision", "saved_at"],
    )
    record.drafts.update({(each.sheet, each.question): each for each in stored})


def _own_draft(sheet: Sheet, record: Record, sent: SentAnswer) -> Draft | None:
    """The stored draft, if the same page wrote it."""
    draft = record.drafts.get((sheet.key, sent.question.id))
    return draft if draft and sent.page and draft.page == sent.page else None
