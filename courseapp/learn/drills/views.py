from random import Random

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from courseapp.engine.providers import DIALECTS
from courseapp.learn.drills.display import question_context, solution_context
from courseapp.learn.drills.forms import DiagnosisForm
from courseapp.learn.drills.generating import LEVELS, SEEDS, SHORT, Drill, make_drill
from courseapp.learn.drills.lesson_drills import lesson_drills
from courseapp.learn.drills.record import next_seed
from courseapp.web.http import posted
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.dialect_choice import current_dialect


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    context = {
        "levels": LEVELS.values(),
        "dialects": DIALECTS.values(),
        "current": current_dialect(request),
    }
    return render(request, "drills/home.html", context)


@require_safe
@never_cache
def next_drill(request: HttpRequest) -> HttpResponse:
    """Redirect to a new drill, in the dialect named by `in` or else in any."""
    dice = Random()
    level = LEVELS.get(request.GET.get("level", ""), SHORT)
    chosen = DIALECTS.get(request.GET.get("in", ""))
    dialect = chosen or dice.choice(list(DIALECTS.values()))
    seed = next_seed(current_learner(request), level, dialect, dice)
    url = reverse("drills:drill", args=[level.id, dialect.id, seed])
    return redirect(url if chosen else f"{url}?mixed")


@require_http_methods(["GET", "HEAD", "POST"])
@owner_only
def drill(request: HttpRequest, level: str, dialect: str, seed: int) -> HttpResponse:
    if level not in LEVELS or dialect not in DIALECTS or seed not in SEEDS:
        raise Http404
    found = make_drill(LEVELS[level], DIALECTS[dialect], seed)
    form = DiagnosisForm(found, posted(request))
    if form.is_valid():
        attempts = ensure_learner(request).drill_attempts
        # In another release the seed may have made another drill.
        attempts.filter(**_identity(found)).exclude(kind=found.kind.id).delete()
        attempts.get_or_create(
            **_identity(found),
            defaults={"kind": found.kind.id, "correct": form.is_correct(), **form.cleaned_data},
        )
        return redirect(request.get_full_path())
    context = question_context(found) | {"form": form} | _next_link(request, found)
    learner = current_learner(request)
    this_drill = _identity(found) | {"kind": found.kind.id}
    if learner and (attempt := learner.drill_attempts.filter(**this_drill).first()):
        context |= solution_context(found, attempt)
    return render(request, "drills/drill.html", context, status=400 if form.errors else 200)


def _next_link(request: HttpRequest, drill: Drill) -> dict[str, str]:
    """Lead to a new drill, or from one of a lesson's to the rest of them and then back to it."""
    slug = request.GET.get("lesson", "")
    offered = lesson_drills(slug, drill.dialect, current_learner(request))
    urls = [other.url for other, _ in offered]
    if drill.url not in urls:
        dialect = {} if "mixed" in request.GET else {"in": drill.dialect.id}
        return {"next_url": reverse("drills:next", query={"level": drill.level.id} | dialect)}
    for other, is_correct in offered[urls.index(drill.url) + 1 :]:
        if is_correct is None:
            return {"next_url": f"{other.url}?lesson={slug}"}
    lesson_url = reverse("course:lesson", args=[slug], fragment="drills")
    return {"next_url": lesson_url, "next_label": "Back to the lesson"}


def _identity(drill: Drill) -> dict[str, object]:
    return {"level": drill.level.id, "dialect": drill.dialect.id, "seed": drill.seed}
