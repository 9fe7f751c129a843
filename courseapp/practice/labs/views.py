from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.practice.labs import traffic
from courseapp.practice.labs.content import Lab, load_labs
from courseapp.practice.labs.display import progress_of
from courseapp.practice.labs.models import Bench, new_token
from courseapp.practice.mock_api import http
from courseapp.web.http import HtmxRequest
from courseapp.web.learners.achievements import earned
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.models import Achievement
from courseapp.web.ui.dialect_choice import current_dialect


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    passed = earned(current_learner(request), Achievement.Kind.LAB)
    return render(request, "labs/home.html", {"labs": load_labs().values(), "passed": passed})


@require_safe
def lab_page(request: HttpRequest, slug: str) -> HttpResponse:
    lab, bench = _find(request, slug)
    context = _context(request, lab, bench)
    dialect, base_url = context["dialect"], _base_url(request, bench)
    context |= {
        "earned": slug in earned(current_learner(request), Achievement.Kind.LAB),
        "base_url": base_url,
        "sdk": dialect.base_url_setting if base_url else None,
        "path": dialect.url_path("mock", stream=lab.streamed),
        "note": lab.notes.get(dialect.id),
    }
    return render(request, "labs/lab.html", context)


@require_safe
def live(request: HttpRequest, slug: str) -> HttpResponse:
    """Polled by the page. It answers 204 until something has changed."""
    lab, bench = _find(request, slug)
    if bench is None:
        # Progress was reset, or the learner signed out, in another tab.
        return HttpResponseClientRefresh()
    if request.GET.get("seen") == bench.version:
        return HttpResponse(status=204)
    return render(request, "labs/live.html#update", _context(request, lab, bench))


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    lab, _ = _find(request, slug)
    Bench.objects.get_or_create(learner=ensure_learner(request), lab=lab.slug)
    return redirect(reverse("labs:lab", args=[slug], fragment="connect"))


@require_POST
def replace_token(request: HttpRequest, slug: str) -> HttpResponse:
    _, bench = _find(request, slug)
    # The form names the token to retire, so a second click does not retire the new one.
    if bench and request.POST.get("token") == bench.token:
        same = Bench.objects.filter(pk=bench.pk, token=bench.token)
        same.update(token=new_token(), updated_at=timezone.now())
    return redirect(reverse("labs:lab", args=[slug], fragment="connect"))


@require_safe
def download(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    lab, bench = _find(request, slug)
    disposition = f'attachment; filename="lab{lab.number}_{name}.py"'
    return HttpResponse(
        lab.program(name, _base_url(request, bench)),
        content_type="text/x-python; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )


@require_safe
@vary_on_headers("HX-Request")
def solution(request: HtmxRequest, slug: str) -> HttpResponse:
    lab, bench = _find(request, slug)
    context = {"lab": lab, "source": lab.program("solution", _base_url(request, bench))}
    part = "#solution" if request.htmx else ""
    return render(request, f"labs/solution.html{part}", context)


@csrf_exempt
def api(request: HttpRequest, token: str, path: str) -> HttpResponse:
    """A provider, to whoever holds the token. It reads no cookie and sets none."""
    path = f"/{path}"
    if not Bench.objects.filter(token=token, lab__in=load_labs()).exists():
        return http.refuse(path, traffic.UNKNOWN_URL)

    def note(refusal: Refusal, dialect: Dialect) -> None:
        traffic.turn_away(token, refusal)

    return http.serve(request, path, partial(traffic.answer, token), note)


def _find(request: HttpRequest, slug: str) -> tuple[Lab, Bench | None]:
    """A bench is only ever reached through its own learner."""
    if (lab := load_labs().get(slug)) is None:
        raise Http404("No such lab.")
    learner = current_learner(request)
    return lab, learner.benches.filter(lab=slug).first() if learner else None


def _context(request: HttpRequest, lab: Lab, bench: Bench | None) -> dict[str, Any]:
    dialect = current_dialect(request)
    following = next((each for each in load_labs().values() if each.number > lab.number), None)
    context = {"lab": lab, "bench": bench, "dialect": dialect, "following": following}
    return context | progress_of(lab, bench, dialect)


def _base_url(request: HttpRequest, bench: Bench | None) -> str | None:
    if bench is None:
        return None
    return request.build_absolute_uri(reverse("labs:api", args=[bench.token, ""])).rstrip("/")
