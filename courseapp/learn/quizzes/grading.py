"""Turns a submitted sheet into attempts."""

import json
from contextlib import suppress

from django.db import transaction
from django.http import QueryDict
from django.utils import timezone

from courseapp.learn.quizzes.drafts import keep_submitted
from courseapp.learn.quizzes.kinds.base import Answer, Question, Unreadable, Verdict, digest
from courseapp.learn.quizzes.models import Attempt, Sitting
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.scores import pass_mark
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.models import Learner


def read_answers(sheet: Sheet, record: Record, form: QueryDict) -> dict[str, Answer]:
    """By question id, for the questions that are still open."""
    return {
        question.id: question.read(form.getlist(question.field))
        for question in sheet.questions
        if not sheet.closed and not any(each.correct for each in sheet.tries(record, question))
    }


class Submission:
    """Grades on creation, so that no database lock is held meanwhile."""

    def __init__(
        self, sheet: Sheet, record: Record, answers: dict[str, Answer], revision: int
    ) -> None:
        self.sheet, self.record, self.answers, self.revision = sheet, record, answers, revision
        self.verdicts: dict[Question, Verdict] = {}
        for question in sheet.questions:
            if question.id in answers:
                with suppress(Unreadable):
                    self.verdicts[question] = question.grade(answers[question.id])

    def check(self, learner: Learner) -> None:
        """Record each readable answer as a try, and keep the others as a draft."""
        attempts = [self._attempt(learner, each) for each in self.verdicts if self._is_new(each)]
        worth_keeping = any(
            self.answers[question.id] or self.sheet.tries(self.record, question)
            for question in self.sheet.questions
            if question.id in self.answers and question not in self.verdicts
        )
        with transaction.atomic():
            self.record.add(attempts)
            # Without a new attempt to supersede it, an older draft would come back.
            if worth_keeping or not attempts:
                self._keep(learner)

    def hand_in(self, learner: Learner, sitting: Sitting, *, with_gaps: bool) -> None:
        """Mark the whole sitting, once; or, if it has gaps that were not meant, none of it."""
        total = len(self.sheet.questions)
        if len(self.verdicts) < total and not with_gaps:
            self._keep(learner)
            return
        right = sum(verdict.correct for verdict in self.verdicts.values())
        with transaction.atomic():
            if Sitting.objects.filter(pk=sitting.pk, finished_at=None).update(
                finished_at=timezone.now(),
                right=right,
                total=total,
                passed=total > 0 and right >= pass_mark(total),
            ):
                self.record.add([self._attempt(learner, each) for each in self.verdicts])
                learner.drafts.filter(sheet=self.sheet.key).delete()
        sitting.refresh_from_db()

    def _is_new(self, question: Question) -> bool:
        """The same wrong answer again is a double click, a resend, or a question left alone."""
        tries = self.sheet.tries(self.record, question)
        repeated = bool(tries) and tries[-1].given == self.answers[question.id]
        return self.verdicts[question].correct or not repeated

    def _attempt(self, learner: Learner, question: Question) -> Attempt:
        answer, verdict = self.answers[question.id], self.verdicts[question]
        earlier = len(self.sheet.history(self.record, question))
        return Attempt(
            learner=learner,
            question=question.id,
            source=self.sheet.source,
            sitting=self.sheet.sitting,
            answer=json.dumps(answer),
            correct=verdict.correct,
            mistakes=" ".join(verdict.mistakes),
            token=digest(learner.key, self.sheet.key, earlier, answer),
        )

    def _keep(self, learner: Learner) -> None:
        turn = self.sheet.turn(self.record)
        keep_submitted(learner, self.sheet, self.answers, turn, self.revision)
