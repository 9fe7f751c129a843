"""A sheet as HTML."""

from contextlib import suppress
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.learners.identity import learner_seed
from courseapp.quizzes.drafts import current_draft
from courseapp.quizzes.exhibits import passage_title
from courseapp.quizzes.kinds.base import Answer, Note, Unreadable, digest, paragraphs
from courseapp.quizzes.record import Record
from courseapp.quizzes.sheets import Entry, Sheet, entries

# The query parameter that names the sheet just submitted without JavaScript.
SUBMITTED = "checked"
_LONGEST_CACHED_ANSWER = 600


def render_saved(request: HttpRequest, sheet: Sheet, record: Record) -> SafeString:
    """As the learner left it."""
    draft = current_draft(sheet, record)
    submitted = request.GET.get(SUBMITTED) == sheet.key
    in_fields, revision = (draft.given, draft.revision) if draft else ({}, 0)
    return render_sheet(request, sheet, record, in_fields, revision, submitted=submitted)


def render_sheet(
    request: HttpRequest,
    sheet: Sheet,
    record: Record,
    in_fields: dict[str, Answer],
    revision: int,
    *,
    submitted: bool,
) -> SafeString:
    seed = learner_seed(request)
    shown = entries(sheet, record, in_fields, submitted=submitted)
    context = {
        "sheet": sheet,
        "questions": SafeString(
            "".join(
                _question(entry, number, len(shown), seed) for number, entry in enumerate(shown, 1)
            )
        ),
        "csrf_token": get_token(request),
        "turn": sheet.turn(record),
        "revision": revision,
        # Keeps one learner's unsent typing from the next person at that browser.
        "owner": digest(seed, "drafts")[:12],
        **_tally(shown),
    }
    return SafeString(render_to_string("quizzes/sheet.html", context))


def _tally(shown: list[Entry]) -> dict[str, Any]:
    return {
        "total": len(shown),
        "right": sum(entry.correct for entry in shown),
        "first_try": sum(entry.correct and entry.tries == 1 for entry in shown),
        "tried": any(entry.tries for entry in shown),
        "gaps": sum(bool(entry.problem) for entry in shown),
        "done": all(entry.locked for entry in shown),
    }


def _question(entry: Entry, number: int, total: int, seed: str) -> str:
    typed = sum(map(len, (*entry.answer, *(entry.graded or ()))))
    render = _render if settings.DEBUG or typed > _LONGEST_CACHED_ANSWER else _render_cached
    return render(entry, entry.question.arrange(seed), number, total)


def _render(entry: Entry, arrangement: tuple[str, ...], number: int, total: int) -> str:
    question = entry.question
    closing = question.explanation if entry.correct else question.hint
    context = {
        "entry": entry,
        "question": question,
        "id": question.field,
        "number": number,
        "total": total,
        "prompt": paragraphs(question.prompt),
        "notes": _notes(entry),
        "passage": passage_title(question),
        "closing": paragraphs(closing),
        **question.controls(arrangement, entry.answer),
    }
    return render_to_string("quizzes/question.html", context)


# A question has few orders and few likely answers, so learners share most renderings.
_render_cached = lru_cache(maxsize=4096)(_render)


def _notes(entry: Entry) -> tuple[Note, ...]:
    if entry.graded is None:
        return ()
    with suppress(Unreadable):
        verdict = entry.question.grade(entry.graded)
        if verdict.correct == entry.correct:
            return verdict.notes
    return (Note("This question has been edited since you answered it.", right=entry.correct),)
