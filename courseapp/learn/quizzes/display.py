"""What the templates show of a sheet."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.learn.course.lessons import Lesson
from courseapp.learn.course.rendering import Slot
from courseapp.learn.quizzes.activities import Prediction
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.entries import Entry, entries
from courseapp.learn.quizzes.exhibits import exhibit, passage_title
from courseapp.learn.quizzes.grading import Submission
from courseapp.learn.quizzes.kinds.base import Note, UnreadableAnswerError, paragraphs
from courseapp.learn.quizzes.record import Record, record_of
from courseapp.learn.quizzes.sheets import Sheet
from courseapp.web.learners.identity import learner_seed
from courseapp.web.learners.owners import owner_mark
from courseapp.web.ui.dialect_choice import reader_dialect

# The query parameter that names the sheet just submitted without JavaScript.
SUBMITTED = "checked"
_OUTDATED = "This is the answer that you gave in another tab. The one on this page was older."


def activity_context(request: HttpRequest, lesson: Lesson, slot: Slot) -> dict[str, Any]:
    """Build the context of quizzes/activity.html."""
    activity = catalogue().activities[lesson.slug].get(slot.id)
    tries, reader = record_of(request).tries[slot.id], reader_dialect(request)
    context = {"lesson": lesson, "slot": slot, "activity": activity, "reader": reader}
    context["attempt"] = tries[0] if tries else None
    if isinstance(activity, Prediction):
        context |= activity.controls(activity.arrange(learner_seed(request)), ())
    elif activity and slot.snippet:
        source = slot.snippet.source_in(reader.id)
        context |= {"solution": activity.solve(source), "diff": activity.render_diff(source)}
    return context


def sheet_context(
    request: HttpRequest, sheet: Sheet, record: Record, submission: Submission | None = None
) -> dict[str, Any]:
    """Build the context of quizzes/sheet.html."""
    reader = reader_dialect(request)
    shown = entries(sheet, record, reader.id)
    if submission or request.GET.get(SUBMITTED) == sheet.key:
        shown = [_with_problem(entry, submission) for entry in shown]
    return {
        "sheet": sheet,
        "entries": shown,
        "reader": reader,
        "seed": learner_seed(request),
        # It keeps one learner's unsent typing from the next person at that browser.
        "owner": owner_mark(request),
        "total": len(shown),
        "right": sum(entry.correct for entry in shown),
        "first_try": sum(entry.correct and entry.tries == 1 for entry in shown),
        "tries": sum(entry.tries for entry in shown),
        "outdated": len(submission.outdated) if submission else 0,
        "gaps": sum(entry.problem not in ("", _OUTDATED) for entry in shown),
        "done": all(entry.locked for entry in shown),
    }


def render_question(
    entry: Entry, order: tuple[str, ...], reader: Dialect, number: int, total: int, is_exam: bool
) -> str:
    """Render a question from these arguments alone, since the result is cached."""
    question = entry.question
    context = {
        "entry": entry,
        "reader": reader,
        "number": number,
        "total": total,
        "is_exam": is_exam,
        "question": question,
        "id": question.field,
        "prompt": paragraphs(question.prompt),
        "exhibit": exhibit(question),
        "dialect": DIALECTS.get(question.dialect_id),
        "has_readers_dialect": question.in_dialect(reader.id).dialect_id == reader.id,
        "notes": _notes(entry),
        "passage": passage_title(question),
        "closing": question.prose(question.explanation if entry.correct else question.hint),
        **question.controls(order, entry.answer),
    }
    return render_to_string("quizzes/question.html", context)


def _with_problem(entry: Entry, submission: Submission | None) -> Entry:
    if submission and (sent := submission.too_long.get(entry.question.id)) and not entry.locked:
        entry = replace(entry, question=sent.question, answer=sent.answer)
    if entry.locked or entry.is_graded:
        return entry
    if submission and entry.question.id in submission.outdated:
        return replace(entry, problem=_OUTDATED)
    try:
        entry.question.grade(entry.answer)
    except UnreadableAnswerError as error:
        return replace(entry, problem=str(error))
    return entry


def _notes(entry: Entry) -> tuple[Note, ...]:
    if entry.graded is None:
        return ()
    with suppress(UnreadableAnswerError):
        verdict = entry.question.in_dialect(entry.graded.dialect).grade(entry.graded.given)
        if verdict.correct == entry.correct:
            return verdict.notes
    return (Note("This question has been edited since you answered it.", right=entry.correct),)
