from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from courseapp.learn.course.lessons import Lesson, find_lesson, load_lessons
from courseapp.learn.progress.certificates import (
    NameForm,
    exercises_done,
    issue,
    own_certificate,
    with_best_mark,
)
from courseapp.learn.progress.models import Certificate
from courseapp.learn.progress.reading import note_reading, section_number
from courseapp.learn.progress.showcase import round_trip
from courseapp.learn.progress.standing import LessonStanding, Standing
from courseapp.learn.quizzes.exam import exam_length
from courseapp.learn.quizzes.record import record_of
from courseapp.web.http import posted
from courseapp.web.learners.identity import ensure_learner
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.dialect_choice import current_dialect


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "standing": Standing(record_of(request)),
        "diagram": round_trip(current_dialect(request)),
        "exam_length": exam_length(),
        "minutes": sum(lesson.minutes for lesson in load_lessons()),
    }
    return render(request, "progress/home.html", context)


@never_cache
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    return render(request, "progress/overview.html", {"standing": Standing(record_of(request))})


@require_safe
def lesson_score(request: HttpRequest, slug: str) -> HttpResponse:
    standing = LessonStanding(_lesson(slug), record_of(request))
    return render(request, "progress/lesson_score.html", {"standing": standing})


@require_POST
@owner_only
def reading(request: HttpRequest, slug: str) -> HttpResponse:
    lesson, place = _lesson(slug), request.POST.get("place", "")
    if not section_number(lesson, place):
        return HttpResponse("This lesson has no such section.", "text/plain", status=400)
    note_reading(ensure_learner(request), lesson, place, finished="finished" in request.POST)
    if "return" in request.POST:
        return redirect(f"{reverse('progress:overview')}#lesson-{slug}")
    return HttpResponse(status=204)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@owner_only
def certificate(request: HttpRequest) -> HttpResponse:
    standing = Standing(record_of(request))
    learner, exam = standing.record.learner, standing.earned_exam
    own = own_certificate(learner)
    form = NameForm(posted(request), initial={"name": own.name if own else ""}, label_suffix="")
    if not form.is_bound:
        status = 200
    elif not (learner and (own or standing.earns_certificate)):
        status = 403
    elif not form.is_valid():
        status = 400
    else:
        if own:
            learner.certificates.update(name=form.cleaned_data["name"])
        elif exam:
            issue(learner, form.cleaned_data["name"], exam)
        return redirect("progress:certificate")
    context = {"standing": standing, "form": form}
    context |= _certificate_context(request, own)
    return render(request, "progress/certificate.html", context, status=status)


@require_safe
@never_cache
def verify(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Certificate, token=token)
    return render(request, "progress/verify.html", _certificate_context(request, found))


def _certificate_context(request: HttpRequest, found: Certificate | None) -> dict[str, object]:
    link = request.build_absolute_uri(found.get_absolute_url()) if found else ""
    exercises = exercises_done(found.learner_id) if found else []
    return {"certificate": found and with_best_mark(found), "link": link, "exercises": exercises}


def _lesson(slug: str) -> Lesson:
    lesson = find_lesson(slug)
    if lesson is None:
        raise Http404
    return lesson
