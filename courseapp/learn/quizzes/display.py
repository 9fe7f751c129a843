"""What the templates show of a sheet."""

from contextlib import suppress
from typing import Any

from django.http import HttpRequest

from courseapp.learn.quizzes.drafts import current_draft
from courseapp.learn.quizzes.exhibits import exhibit, passage_title
from courseapp.learn.quizzes.kinds.base import Answer, Note, Unreadable, digest, paragraphs
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Entry, Sheet, entries
from courseapp.web.learners.identity import learner_seed

# The query parameter that names the sheet just submitted without JavaScript.
SUBMITTED = "checked"


def saved_context(request: HttpRequest, sheet: Sheet, record: Record) -> dict[str, Any]:
    """The context of quizzes/sheet.html, as the learner left the sheet."""
    draft = current_draft(sheet, record)
    submitted = request.GET.get(SUBMITTED) == sheet.key
    in_fields, revision = (draft.given, draft.revision) if draft else ({}, 0)
    return sheet_context(request, sheet, record, in_fields, revision, submitted=submitted)


def sheet_context(
    request: HttpRequest,
    sheet: Sheet,
    record: Record,
    in_fields: dict[str, Answer],
    revision: int,
    *,
    submitted: bool,
) -> dict[str, Any]:
    seed = learner_seed(request)
    shown = entries(sheet, record, in_fields, submitted=submitted)
    return {
        "sheet": sheet,
        "entries": shown,
        "seed": seed,
        "turn": sheet.turn(record),
        "revision": revision,
        # It keeps one learner's unsent typing from the next person at that browser.
        "owner": digest(seed, "drafts")[:12],
        "total": len(shown),
        "right": sum(entry.correct for entry in shown),
        "first_try": sum(entry.correct and entry.tries == 1 for entry in shown),
        "tried": any(entry.tries for entry in shown),
        "gaps": sum(bool(entry.problem) for entry in shown),
        "done": all(entry.locked for entry in shown),
    }


def question_context(entry: Entry, seed: str, number: int, total: int) -> dict[str, Any]:
    question = entry.question
    return {
        "entry": entry,
        "question": question,
        "id": question.field,
        "number": number,
        "total": total,
        "prompt": paragraphs(question.prompt),
        "exhibit": exhibit(question),
        "notes": _notes(entry),
        "passage": passage_title(question),
        "closing": paragraphs(question.explanation if entry.correct else question.hint),
        **question.controls(question.arrange(seed), entry.answer),
    }


def _notes(entry: Entry) -> tuple[Note, ...]:
    if entry.graded is None:
        return ()
    with suppress(Unreadable):
        verdict = entry.question.grade(entry.graded)
        if verdict.correct == entry.correct:
            return verdict.notes
    return (Note("This question has been edited since you answered it.", right=entry.correct),)
