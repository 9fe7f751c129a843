from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from courseapp.practice.labs import traffic
from courseapp.practice.labs.content import LANGUAGES, URL_PLACEHOLDER, Lab, load_labs
from courseapp.practice.labs.display import progress_of
from courseapp.practice.labs.models import LabEndpoint
from courseapp.practice.mock_api import http
from courseapp.practice.traffic.endpoints import UNKNOWN_URL, nothing_to_draw
from courseapp.web.http import HtmxRequest, attachment
from courseapp.web.learners.achievements import earned
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.models import Achievement
from courseapp.web.ui.dialect_choice import current_dialect


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    passed = earned(current_learner(request), Achievement.Kind.LAB)
    return render(request, "labs/home.html", {"labs": load_labs().values(), "passed": passed})


@require_safe
@never_cache
def lab_page(request: HttpRequest, slug: str) -> HttpResponse:
    lab, endpoint = _find(request, slug)
    context = _context(request, lab, endpoint)
    dialect, base_url = context["dialect"], _base_url(request, endpoint)
    passed = earned(current_learner(request), Achievement.Kind.LAB)
    context |= {
        "earned": slug in passed,
        "imported": slug in passed.imported,
        "base_url": base_url,
        "sdk": dialect.base_url_setting if base_url else None,
        "path": dialect.url_path("mock", stream=lab.streamed),
        "note": lab.notes.get(dialect.id),
        "starters": lab.programs("starter", dialect.id),
        "hints": lab.hints_in(dialect.id),
        "placeholder": URL_PLACEHOLDER,
    }
    return render(request, "labs/lab.html", context)


@require_safe
def live(request: HttpRequest, slug: str) -> HttpResponse:
    """Answer the page's poll: 204 until something has changed, and then the new parts."""
    lab, endpoint = _find(request, slug)
    idle = nothing_to_draw(request, endpoint)
    return idle or render(request, "labs/live.html#update", _context(request, lab, endpoint))


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    lab, _ = _find(request, slug)
    LabEndpoint.objects.open(ensure_learner(request), lab=lab.slug)
    return redirect(reverse("labs:lab", args=[slug], fragment="connect"))


@require_POST
def replace_token(request: HttpRequest, slug: str) -> HttpResponse:
    lab, _ = _find(request, slug)
    own = LabEndpoint.objects.of(current_learner(request), lab=lab.slug)
    own.replace_tokens(request.POST.get("token", ""))
    return redirect(reverse("labs:lab", args=[slug], fragment="connect"))


@require_safe
def download(request: HttpRequest, slug: str, file: str) -> HttpResponse:
    lab, endpoint = _find(request, slug)
    return attachment(
        f"lab{lab.number}_{file}",
        lab.program(file, current_dialect(request).id, _base_url(request, endpoint)),
        content_type=f"{LANGUAGES[file.partition('.')[2]].content_type}; charset=utf-8",
    )


@require_safe
@vary_on_headers("HX-Request")
def solution(request: HtmxRequest, slug: str) -> HttpResponse:
    lab, endpoint = _find(request, slug)
    solutions = lab.programs("solution", current_dialect(request).id, _base_url(request, endpoint))
    context = {"lab": lab, "solutions": solutions}
    part = "#solution" if request.htmx else ""
    return render(request, f"labs/solution.html{part}", context)


@csrf_exempt
def api(request: HttpRequest, token: str, path: str) -> HttpResponseBase:
    """Answer as a provider to whoever holds the token. It reads no cookie and sets none."""
    if (endpoint := LabEndpoint.objects.filter(token=token, lab__in=load_labs()).first()) is None:
        return http.refuse(f"/{path}", UNKNOWN_URL)
    return http.send(traffic.serve(endpoint, http.incoming(request, f"/{path}")))


def _find(request: HttpRequest, slug: str) -> tuple[Lab, LabEndpoint | None]:
    """Return the lab, and the learner's own endpoint for it."""
    if (lab := load_labs().get(slug)) is None:
        raise Http404("No such lab.")
    learner = current_learner(request)
    return lab, LabEndpoint.objects.of(learner, lab=slug).first()


def _context(request: HttpRequest, lab: Lab, endpoint: LabEndpoint | None) -> dict[str, Any]:
    dialect = current_dialect(request)
    context = {"lab": lab, "endpoint": endpoint, "dialect": dialect}
    return context | progress_of(lab, endpoint, dialect)


def _base_url(request: HttpRequest, endpoint: LabEndpoint | None) -> str | None:
    return endpoint.base_url(request) if endpoint else None
