"""A sheet as HTML."""

from contextlib import suppress
from typing import NamedTuple

from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.learn.quizzes.csrf import csrf_field
from courseapp.learn.quizzes.drafts import current_draft
from courseapp.learn.quizzes.exhibits import exhibit, passage_title
from courseapp.learn.quizzes.frames import SLOT, fill, shared
from courseapp.learn.quizzes.kinds.base import Answer, Note, Unreadable, digest, paragraphs
from courseapp.learn.quizzes.models import Attempt
from courseapp.learn.quizzes.record import Record
from courseapp.learn.quizzes.sheets import Entry, Sheet, entries
from courseapp.web.learners.identity import learner_seed

# The query parameter that names the sheet just submitted without JavaScript.
SUBMITTED = "checked"
_LONGEST_SHARED_ANSWER = 2000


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
    questions = (_question(each, number, len(shown), seed) for number, each in enumerate(shown, 1))
    tally = _Tally.of(shown)
    # Only a checkpoint is the same sheet for everyone.
    common = sheet.source == Attempt.Source.CHECKPOINT
    frame = shared(_frame, sheet, tally) if common else _frame(sheet, tally)
    # The owner keeps one learner's unsent typing from the next person at that browser.
    hidden = (
        f'{csrf_field(request)}<input type="hidden" name="turn" value="{sheet.turn(record):d}">'
        f'<input type="hidden" name="revision" data-saved="{revision:d}"'
        f' data-owner="{digest(seed, "drafts")[:12]}">'
    )
    return fill(frame, "".join(questions), hidden)


class _Tally(NamedTuple):
    total: int
    right: int
    first_try: int
    tried: bool
    gaps: int
    done: bool

    @classmethod
    def of(cls, shown: list[Entry]) -> "_Tally":
        return cls(
            total=len(shown),
            right=sum(entry.correct for entry in shown),
            first_try=sum(entry.correct and entry.tries == 1 for entry in shown),
            tried=any(entry.tries for entry in shown),
            gaps=sum(bool(entry.problem) for entry in shown),
            done=all(entry.locked for entry in shown),
        )


def _frame(sheet: Sheet, tally: _Tally) -> str:
    return render_to_string("quizzes/sheet.html", {"sheet": sheet, "slot": SLOT, **tally._asdict()})


def _question(entry: Entry, number: int, total: int, seed: str) -> str:
    """A question has few orders and few likely answers, so learners share most renderings."""
    arguments = (entry, entry.question.arrange(seed), number, total)
    typed = sum(map(len, (*entry.answer, *(entry.graded or ()))))
    return _render(*arguments) if typed > _LONGEST_SHARED_ANSWER else shared(_render, *arguments)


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
        "exhibit": exhibit(question),
        "notes": _notes(entry),
        "passage": passage_title(question),
        "closing": paragraphs(closing),
        **question.controls(arrangement, entry.answer),
    }
    return render_to_string("quizzes/question.html", context)


def _notes(entry: Entry) -> tuple[Note, ...]:
    if entry.graded is None:
        return ()
    with suppress(Unreadable):
        verdict = entry.question.grade(entry.graded)
        if verdict.correct == entry.correct:
            return verdict.notes
    return (Note("This question has been edited since you answered it.", right=entry.correct),)
