from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe
from django.views.decorators.vary import vary_on_headers

from courseapp.engine.content.files import ContentError
from courseapp.engine.runtime.scenarios import load_scenarios
from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.lessons import Lesson, find_lesson, find_text, load_notes
from courseapp.learn.course.pages import lesson_context
from courseapp.learn.course.reference import glossary_body, reference_body
from courseapp.learn.course.search import search
from courseapp.web.figures.review import review_context
from courseapp.web.http import HtmxRequest
from courseapp.web.ui.chips import printable
from courseapp.web.ui.choices import current_choice
from courseapp.web.ui.dialect_choice import current_dialect, reader_dialect

View = Callable[..., HttpResponse]
# A provider's message is at the end of a traceback, so that is the end to keep.
MAX_QUERY_LENGTH = 20_000


def shows_mistakes(view: View) -> View:
    """Make a view answer, in development, with the file and line of a mistake in the content."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: str) -> HttpResponse:
        try:
            return view(request, **kwargs)
        except ContentError as error:
            if not settings.DEBUG:
                raise
            return render(request, "course/mistakes.html", {"problems": error.problems}, status=500)

    return wrapper


@require_safe
@shows_mistakes
@never_cache
def lesson(request: HtmxRequest, slug: str) -> HttpResponse:
    return _read(request, find_lesson(slug), "course/lesson.html")


@require_safe
@shows_mistakes
@never_cache
def note(request: HtmxRequest, slug: str) -> HttpResponse:
    found = find_text(slug)
    return _read(request, found if found in load_notes() else None, "course/field_note.html")


@require_safe
@vary_on_headers("HX-Request")
def review(request: HtmxRequest, scenario: str) -> HttpResponse:
    """Act on the reader's decision in a `review` figure. Nothing is stored."""
    sent = request.GET.get("decision", ""), request.GET.get("detail", "")
    is_known = scenario in load_scenarios()
    if not (is_known and (context := review_context(scenario, reader_dialect(request), *sent))):
        raise Http404
    template = "figures/review.html#outcome" if request.htmx else "course/review.html"
    return render(request, template, context)


@require_safe
@shows_mistakes
@never_cache
def notes(request: HttpRequest) -> HttpResponse:
    return render(request, "course/field_notes.html", {"notes": load_notes()})


@require_safe
@shows_mistakes
def glossary(request: HttpRequest) -> HttpResponse:
    return render(request, "course/glossary.html", {"body": glossary_body()})


@require_safe
@shows_mistakes
@never_cache
def reference(request: HttpRequest) -> HttpResponse:
    return render(request, "course/reference.html", {"body": reference_body()})


# A search changes nothing. It may be a POST because a traceback can outgrow a URL, and may hold
# things that should stay out of logs.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
@shows_mistakes
@vary_on_headers("HX-Target")
def search_page(request: HtmxRequest) -> HttpResponse:
    query = request.POST.get("q") or request.GET.get("q", "")
    query = printable(query.strip()[-MAX_QUERY_LENGTH:].replace("\0", ""))
    parts = {"suggestions": "#suggestions", "results": "#results"}
    part = parts.get(request.htmx.target or "", "")
    results = search(query, limit=5 if part == "#suggestions" else 20)
    return render(request, f"course/search.html{part}", {"query": query, "results": results})


def _read(request: HtmxRequest, text: Lesson | None, page: str) -> HttpResponse:
    """Render a lesson or a note. A stored copy would show stale checkpoints on Back."""
    if text is None:
        raise Http404
    entries = load_entries().get(text.slug, {})
    entry = entries.get(current_choice(request, "framework", entries) or next(iter(entries), ""))
    if entry and request.htmx.target == "framework-entry":
        page = "course/framework_entry.html"
    template = "course/dialect_change.html" if request.htmx.boosted else page
    context = lesson_context(text, current_dialect(request))
    return render(request, template, context | {"framework_entry": entry})
