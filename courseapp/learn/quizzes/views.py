from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from courseapp.learn.course.lessons import find_text, load_lessons
from courseapp.learn.course.pages import lesson_body
from courseapp.learn.quizzes import exam
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.display import SUBMITTED, activity_context, sheet_context
from courseapp.learn.quizzes.drafts import Outcome, SentAnswer, autosave
from courseapp.learn.quizzes.entries import entries
from courseapp.learn.quizzes.grading import Submission
from courseapp.learn.quizzes.kinds.base import TOO_LONG, is_too_long
from courseapp.learn.quizzes.record import Record, record_of
from courseapp.learn.quizzes.review import due_after, review_queue
from courseapp.learn.quizzes.scores import best_sitting, lesson_score, pass_mark
from courseapp.learn.quizzes.sheets import Sheet, find_sheet
from courseapp.web.http import HtmxRequest
from courseapp.web.learners.identity import ensure_learner
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.dialect_choice import reader_dialect

_STATUS = {Outcome.SAVED: 200, Outcome.CONFLICT: 409, Outcome.CLOSED: 410}


@require_POST
@owner_only
def answer(request: HtmxRequest, key: str) -> HttpResponse:
    record, sheet = _own_sheet(request, key)
    submission, later = Submission(sheet, record, request.POST), "later" in request.POST
    if not sheet.closed and (record.learner or not submission.is_blank):
        learner = record.learner = ensure_learner(request)
        if later:
            submission.save_for_later(learner)
        elif sheet.sitting:
            submission.hand_in(learner, sheet.sitting, with_gaps="with-gaps" in request.POST)
        else:
            submission.check(learner)
    if sheet.closed:
        return HttpResponseClientRedirect(sheet.page) if request.htmx else redirect(sheet.page)
    if request.htmx:
        context = sheet_context(request, sheet, record, submission)
        return trigger_client_event(render(request, "quizzes/sheet.html", context), "answered")
    if submission.too_long or (submission.outdated and not later):
        # A redirect would drop what was not stored, or the reason why nothing was graded.
        context = sheet_context(request, sheet, record, submission)
        return render(request, "quizzes/unfinished.html", context)
    query = "" if later else f"?{SUBMITTED}={sheet.key}"
    return redirect(f"{sheet.page}{query}#{sheet.anchor}")


@require_POST
@owner_only
def draft(request: HttpRequest, key: str) -> HttpResponse:
    """Save one question's answer, and reply with its fingerprint."""
    record, sheet = _own_sheet(request, key)
    by_field = {question.field: question for question in sheet.questions}
    if not (question := by_field.get(request.POST.get("question", ""))):
        return HttpResponse("This form has no such question.", "text/plain", status=400)
    sent, outcome = SentAnswer.read(question, request.POST), Outcome.SAVED
    if is_too_long(sent.answer):
        return HttpResponse(TOO_LONG, "text/plain", status=413)
    if record.learner or sent.answer:
        overwrite = "overwrite" in request.POST
        outcome = autosave(ensure_learner(request), sheet, sent, overwrite=overwrite)
    return HttpResponse(sent.fingerprint, "text/plain", status=_STATUS[outcome])


@require_POST
@owner_only
def activity(request: HtmxRequest, slug: str, id: str) -> HttpResponse:
    """Take a prediction, or check a run against an experiment. Only the first is stored."""
    lesson, found = find_text(slug), catalogue().activities.get(slug, {}).get(id)
    if lesson is None or found is None:
        raise Http404
    record, answer = record_of(request), found.answer_in(request.POST)
    if answer is not None and not record.tries[id]:
        learner = record.learner = ensure_learner(request)
        record.add([found.attempt(learner, answer)])
    if not request.htmx:
        return redirect(f"{lesson.url}#{id}")
    slot = lesson_body(lesson, reader_dialect(request)).renderer.slots[id]
    context = activity_context(request, lesson, slot) | {"is_missed": answer is None}
    return render(request, f"quizzes/activity.html#{found.source}", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def exam_home(request: HttpRequest) -> HttpResponse:
    record, length = record_of(request), exam.exam_length()
    if request.method == "POST" and length:
        started = exam.start_sitting(ensure_learner(request), record.sittings)
        return redirect("quizzes:sitting", started.token)
    context = {
        "length": length,
        "needed": pass_mark(length),
        "open": exam.open_sitting(record.sittings),
        "best": best_sitting(record.sittings),
        "marked": [sitting for sitting in reversed(record.sittings) if sitting.finished_at],
        "unpassed": [
            lesson for lesson in load_lessons() if not lesson_score(record, lesson.slug).passed
        ],
    }
    return render(request, "quizzes/exam.html", context)


@never_cache
@require_safe
def sitting(request: HttpRequest, token: str) -> HttpResponse:
    record, sheet = _own_sheet(request, f"exam.{token}")
    total = sheet.sitting.total if sheet.sitting and sheet.closed else len(sheet.questions)
    context = {
        "sitting": sheet.sitting,
        "out_of": total,
        "needed": pass_mark(total),
        "missed": [
            (number, entry.question)
            for number, entry in enumerate(entries(sheet, record), 1)
            if sheet.closed and not entry.correct
        ],
        **sheet_context(request, sheet, record),
    }
    return render(request, "quizzes/sitting.html", context)


@never_cache
@require_safe
def review(request: HttpRequest) -> HttpResponse:
    queue = review_queue(record_of(request))
    context = {"queue": queue, "due": [review for review in queue if review.is_due]}
    return render(request, "quizzes/review.html", context)


@never_cache
@require_safe
def review_question(request: HttpRequest, field: str) -> HttpResponse:
    record, sheet = _own_sheet(request, f"review.{field}")
    due = due_after(review_queue(record), sheet.questions[0])
    context = {"due": due, **sheet_context(request, sheet, record)}
    return render(request, "quizzes/review_question.html", context)


def _own_sheet(request: HttpRequest, key: str) -> tuple[Record, Sheet]:
    record = record_of(request)
    sheet = find_sheet(record, key)
    if sheet is None:
        raise Http404
    return record, sheet
