"""The inspector's one page. What is pasted lives only in memory, for the length of the request."""

from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from courseapp.engine.inspection.examples import EXAMPLES, example_text
from courseapp.engine.inspection.inspection import Inspection, inspect
from courseapp.engine.inspection.reading import Unreadable, as_text
from courseapp.engine.providers import DIALECTS
from courseapp.practice.inspector.report import Report
from courseapp.web.http import HtmxRequest

_LARGEST_HANDED_BACK = 16 * 1024 * 1024


# The CSRF check reads the body, so it has to wait until the upload handlers are set.
@csrf_exempt
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HtmxRequest) -> HttpResponse:
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and int(length[:20]) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        return _page(request, {"problem": _too_large(), "text": _typed_text(request)}, status=413)
    # Django's other handler would put an upload in a temporary file.
    request.upload_handlers = [MemoryFileUploadHandler(request)]
    return _respond(request)


@csrf_protect
def _respond(request: HtmxRequest) -> HttpResponse:
    if request.method == "POST":
        upload = request.FILES.get("file")
        return _inspected(request, upload.read() if upload else request.POST.get("text", ""))
    slug = request.GET.get("example")
    if slug is None:
        return _page(request, {})
    if slug not in EXAMPLES:
        raise Http404
    return _inspected(request, example_text(slug))


def _inspected(request: HtmxRequest, source: str | bytes) -> HttpResponse:
    named = DIALECTS.get(request.POST.get("dialect", ""))
    context: dict[str, Any] = {"named": named}
    try:
        context["text"] = text = as_text(source)
        # The form on the page lacks the text of a file or an example, so it is sent again.
        context["refill"] = isinstance(source, bytes) or request.method != "POST"
        outcome = inspect(text, named)
    except Unreadable as error:
        return _page(request, {**context, "problem": str(error)}, status=422)
    if not isinstance(outcome, Inspection):
        return _page(request, {**context, "matches": outcome})
    target = DIALECTS.get(request.POST.get("to", ""))
    report = Report(outcome, target, convert_repaired=not target or "repaired" in request.POST)
    return _page(request, {**context, "report": report})


def _page(request: HtmxRequest, context: dict[str, Any], status: int = 200) -> HttpResponse:
    fragment = bool(request.htmx)
    shared = {
        "dialects": DIALECTS.values(),
        "examples": EXAMPLES,
        "limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "too_large": _too_large(),
    }
    template = "inspector/home.html#update" if fragment else "inspector/home.html"
    return render(request, template, shared | context, status=status)


def _typed_text(request: HtmxRequest) -> str:
    """The paste in a form that is too large for Django to parse, so that it can be handed back."""
    boundary = (request.content_params or {}).get("boundary", "")
    _, _, rest = request.read(_LARGEST_HANDED_BACK).partition(b'; name="text"\r\n\r\n')
    text, is_whole, _ = rest.partition(f"\r\n--{boundary}".encode(errors="replace"))
    return text.decode(errors="replace") if is_whole else ""


def _too_large() -> str:
    limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return f"This page takes up to {limit}. For more, run `courseapp inspect FILE` in a terminal."
