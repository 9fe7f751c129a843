"""Turns a submitted sheet into attempts."""

import json
from contextlib import suppress

from django.db import transaction
from django.http import QueryDict
from django.utils import timezone

from courseapp.learn.quizzes import drafts
from courseapp.learn.quizzes.drafts import SentAnswer
from courseapp.learn.quizzes.entries import entry_of
from courseapp.learn.quizzes.kinds.base import Grade, UnreadableAnswerError, digest, is_too_long
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.scores import pass_mark
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.models import Learner


class Submission:
    """A whole form. It is graded on creation, so that no database lock is held meanwhile."""

    def __init__(self, sheet: Sheet, record: Record, form: QueryDict) -> None:
        self.sheet, self.record = sheet, record
        self.answers: list[SentAnswer] = []
        # Ids of questions that this page left alone and another has changed. That one's answer
        # stands, and is not graded until the learner has seen it here.
        self.outdated: set[str] = set()
        # By question id: answers that are not stored, and so must be sent back to the page.
        self.too_long: dict[str, SentAnswer] = {}
        self.verdicts: dict[SentAnswer, Grade] = {}
        for question in sheet.questions:
            if not entry_of(sheet, record, question).locked:
                self._take(SentAnswer.read(question, form))

    @property
    def is_blank(self) -> bool:
        return not any(sent.answer for sent in self.answers)

    @transaction.atomic
    def save_for_later(self, learner: Learner) -> None:
        learner.lock()
        unmarked = (drafts.new_draft(learner, self.sheet, sent) for sent in self.answers)
        drafts.store_drafts(self.record, unmarked)

    @transaction.atomic
    def check(self, learner: Learner) -> None:
        """Record each readable answer as a try, and keep the others as drafts."""
        learner.lock()
        self.record.add(
            [self._attempt(learner, sent) for sent in self.verdicts if self._is_new(sent)]
        )
        drafts.store_drafts(
            self.record,
            [
                drafts.new_draft(learner, self.sheet, sent, spent=sent in self.verdicts)
                for sent in self.answers
            ],
        )

    def hand_in(self, learner: Learner, sitting: Sitting, *, with_gaps: bool) -> None:
        """Mark the whole sitting, once; or, if it has gaps that were not meant, none of it."""
        total = len(self.sheet.questions)
        if self.outdated or (len(self.verdicts) < total and not with_gaps):
            self.save_for_later(learner)
            return
        right = sum(verdict.correct for verdict in self.verdicts.values())
        with transaction.atomic():
            learner.lock()
            if Sitting.objects.filter(pk=sitting.pk, finished_at=None).update(
                finished_at=timezone.now(),
                right=right,
                total=total,
                passed=total > 0 and right >= pass_mark(total),
            ):
                self.record.add([self._attempt(learner, sent) for sent in self.verdicts])
                learner.drafts.filter(sheet=self.sheet.key).delete()
        sitting.refresh_from_db()

    def _take(self, sent: SentAnswer) -> None:
        if sent.fingerprint == sent.stamp.seen and drafts.clashes(self.sheet, self.record, sent):
            self.outdated.add(sent.question.id)
        elif is_too_long(sent.answer):
            self.too_long[sent.question.id] = sent
        else:
            self.answers.append(sent)
            with suppress(UnreadableAnswerError):
                self.verdicts[sent] = sent.question.grade(sent.answer)

    def _is_new(self, sent: SentAnswer) -> bool:
        """Return whether it counts as a try. The same wrong answer sent again does not."""
        last = entry_of(self.sheet, self.record, sent.question).graded
        if last is None or self.verdicts[sent].correct:
            return True
        return (sent.question.in_dialect(last.dialect), last.given) != (sent.question, sent.answer)

    def _attempt(self, learner: Learner, sent: SentAnswer) -> Attempt:
        verdict = self.verdicts[sent]
        earlier = len(self.sheet.history(self.record, sent.question))
        return Attempt(
            learner=learner,
            question=sent.question.id,
            source=self.sheet.source,
            sitting=self.sheet.sitting,
            answer=json.dumps(sent.answer),
            dialect=sent.question.dialect_id,
            correct=verdict.correct,
            mistakes=" ".join(verdict.mistakes),
            token=digest(learner.key, self.sheet.key, earlier, sent.answer),
        )
