"""Answers not yet graded. A draft survives a reload, and never replaces anything newer."""

import json
from typing import Any

from django.utils import timezone

from courseapp.learn.quizzes.kinds.base import Answer
from courseapp.learn.quizzes.models import Draft
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.models import Learner

# A device whose clock runs fast can shut out another's drafts for no longer than this.
_CLOCK_LEEWAY_MS = 60_000


def current_draft(sheet: Sheet, record: Record) -> Draft | None:
    draft = record.drafts.get(sheet.key)
    return draft if draft and draft.turn == sheet.turn(record) else None


def revision_from(posted: str) -> int:
    """The browser's time of typing, or ours where it has no script to say."""
    now = int(timezone.now().timestamp() * 1000)
    readable = posted.isascii() and posted.isdigit() and len(posted) < 20
    return min(int(posted), now + _CLOCK_LEEWAY_MS) if readable else now


def autosave(
    learner: Learner, sheet: Sheet, answers: dict[str, Answer], turn: int, revision: int
) -> None:
    values = _values(answers, turn, revision)
    older = Draft.objects.filter(learner=learner, sheet=sheet.key, revision__lt=revision)
    if not older.update(**values):
        draft = Draft(learner=learner, sheet=sheet.key, **values)
        Draft.objects.bulk_create([draft], ignore_conflicts=True)
        # An earlier save may have made the row between the two statements above.
        older.update(**values)


def keep_submitted(
    learner: Learner, sheet: Sheet, answers: dict[str, Answer], turn: int, revision: int
) -> None:
    """What was submitted but not graded. It beats any autosave."""
    values = _values(answers, turn, revision)
    Draft.objects.bulk_create(
        [Draft(learner=learner, sheet=sheet.key, **values)],
        update_conflicts=True,
        unique_fields=["learner", "sheet"],
        update_fields=list(values),
    )


def _values(answers: dict[str, Answer], turn: int, revision: int) -> dict[str, Any]:
    return {
        "answers": json.dumps(answers),
        "turn": turn,
        "revision": revision,
        "saved_at": timezone.now(),
    }
