from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from courseapp.learn.course.lessons import load_lessons
from courseapp.learn.quizzes import drafts, exam
from courseapp.learn.quizzes.display import SUBMITTED, saved_context, sheet_context
from courseapp.learn.quizzes.grading import Submission, read_answers
from courseapp.learn.quizzes.record import Record, record_of
from courseapp.learn.quizzes.review import review_queue
from courseapp.learn.quizzes.scores import best_sitting, lesson_score, pass_mark
from courseapp.learn.quizzes.sheets import Sheet, entries, find_sheet
from courseapp.web.http import HtmxRequest
from courseapp.web.learners.identity import ensure_learner


@require_POST
def answer(request: HtmxRequest, key: str) -> HttpResponse:
    record, sheet = _own_sheet(request, key)
    answers = read_answers(sheet, record, request.POST)
    revision = drafts.revision_from(request.POST.get("revision", ""))
    if answers and (record.learner or any(answers.values())):
        learner = record.learner = ensure_learner(request)
        submission = Submission(sheet, record, answers, revision)
        if sheet.sitting:
            submission.hand_in(learner, sheet.sitting, with_gaps="with-gaps" in request.POST)
        else:
            submission.check(learner)
    if sheet.closed:
        return HttpResponseClientRedirect(sheet.page) if request.htmx else redirect(sheet.page)
    if not request.htmx:
        return redirect(f"{sheet.page}?{SUBMITTED}={sheet.key}#{sheet.anchor}")
    context = sheet_context(request, sheet, record, answers, revision, submitted=True)
    return trigger_client_event(render(request, "quizzes/sheet.html", context), "answered")


@require_POST
def draft(request: HttpRequest, key: str) -> HttpResponse:
    record, sheet = _own_sheet(request, key)
    turn = sheet.turn(record)
    stale = sheet.closed or request.POST.get("turn") != str(turn)
    answers = read_answers(sheet, record, request.POST)
    if not stale and (record.learner or any(answers.values())):
        revision = drafts.revision_from(request.POST.get("revision", ""))
        drafts.autosave(ensure_learner(request), sheet, answers, turn, revision)
    if "return" in request.POST:
        return redirect(f"{sheet.page}#{sheet.anchor}")
    return HttpResponse(status=409 if stale else 204)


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
        "marked": [each for each in reversed(record.sittings) if each.finished_at],
        "unpassed": [each for each in load_lessons() if not lesson_score(record, each.slug).passed],
    }
    return render(request, "quizzes/exam.html", context)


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
            for number, entry in enumerate(entries(sheet, record, {}, submitted=False), 1)
            if sheet.closed and not entry.correct
        ],
        **saved_context(request, sheet, record),
    }
    return render(request, "quizzes/sitting.html", context)


@require_safe
def review(request: HttpRequest) -> HttpResponse:
    queue = review_queue(record_of(request))
    context = {"queue": queue, "due": [each for each in queue if each.is_due]}
    return render(request, "quizzes/review.html", context)


@require_safe
def review_question(request: HttpRequest, field: str) -> HttpResponse:
    record, sheet = _own_sheet(request, f"review.{field}")
    others = [each for each in review_queue(record) if each.question not in sheet.questions]
    context = {
        **saved_context(request, sheet, record),
        "due": [each for each in others if each.is_due],
    }
    return render(request, "quizzes/review_question.html", context)


def _own_sheet(request: HttpRequest, key: str) -> tuple[Record, Sheet]:
    record = record_of(request)
    sheet = find_sheet(record, key)
    if sheet is None:
        raise Http404
    return record, sheet
