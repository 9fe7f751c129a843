"""The inspector's one page. What is pasted lives only in memory, for the length of the request."""

from typing import Any

from django.conf import settings
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import filesizeformat
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from courseapp.engine.inspection.diff import pretty
from courseapp.engine.inspection.error_messages import Diagnosis
from courseapp.engine.inspection.examples import EXAMPLES, example_text
from courseapp.engine.inspection.inspection import Outcome, inspect
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.reading import UnknownInput, UnreadableInput, as_text
from courseapp.engine.inspection.symptoms import SYMPTOMS
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.practice.inspector.report import Report, Rewrite
from courseapp.web.http import HtmxRequest, attachment
from courseapp.web.learners.handover import last_handover

_MAX_HANDED_BACK_BYTES = 16 * 1024 * 1024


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
    form = request.POST
    if not request.htmx and form.get("handover") not in (None, last_handover(request)):
        # Back has sent a paste again, and its owner has left this browser since.
        return redirect("inspector:home")
    named, server = DIALECTS.get(form.get("dialect", "")), SERVERS.get(form.get("server", ""))
    context: dict[str, Any] = {"named": named, "server": server, "text": form.get("text", "")}
    if (slug := _example(request)) is not None:
        # An example is shown beside the paste, and never takes its place.
        text = example_text(slug)
        return _show(request, inspect(text), context | {"example": slug, "example_text": text})
    if request.method != "POST":
        return _page(request, context)
    upload = request.FILES.get("file")
    try:
        text = as_text(upload.read() if upload else context["text"])
        # The form on the page lacks a file's text, so it is sent again.
        context |= {"text": text, "refill": bool(upload)}
        outcome = inspect(text, named, server, _exchange_number(request))
    except UnreadableInput as error:
        context |= {"problem": error, "is_unknown": isinstance(error, UnknownInput)}
        return _page(request, context, status=422)
    return _show(request, outcome, context)


def _is_from_report(request: HtmxRequest) -> bool:
    return "to" in request.POST or "download" in request.POST


def _exchange_number(request: HtmxRequest) -> int:
    """Return the exchange that was chosen, or is being converted; 0 leaves the choice open."""
    number = request.POST.get("shown" if _is_from_report(request) else "exchange", "")
    return int(number[:9]) if number.isdecimal() else 0


def _example(request: HtmxRequest) -> str | None:
    """Return the example that was asked for, or the one whose report's button was pressed."""
    slug = (request.POST if _is_from_report(request) else request.GET).get("example")
    if slug is not None and slug not in EXAMPLES:
        raise Http404
    return slug


def _show(request: HtmxRequest, outcome: Outcome, context: dict[str, Any]) -> HttpResponse:
    if isinstance(outcome, Diagnosis):
        return _page(request, context | {"diagnosis": outcome})
    if isinstance(outcome, Inspection) and not outcome.unread:
        download = request.POST.get("download", "")
        target = DIALECTS.get(download or request.POST.get("to", ""))
        rewrite = Rewrite(outcome, target, from_repaired=not target or "repaired" in request.POST)
        if download:
            return _download(rewrite)
        context["rewrite"] = rewrite
    return _page(request, context | {"report": Report(outcome)})


def _download(rewrite: Rewrite) -> HttpResponse:
    name = rewrite.target.id if rewrite.target else "repaired"
    value = rewrite.conversion.body if rewrite.conversion else rewrite.repaired_value
    return attachment(f"{name}.json", pretty(value), "application/json")


def _page(request: HtmxRequest, context: dict[str, Any], status: int = 200) -> HttpResponse:
    shared = {
        "dialects": DIALECTS.values(),
        "servers": SERVERS.values(),
        "examples": EXAMPLES,
        "symptoms": SYMPTOMS,
        "limit": settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        "too_large": _too_large(),
    }
    template = "inspector/home.html#update" if request.htmx else "inspector/home.html"
    return render(request, template, shared | context, status=status)


def _typed_text(request: HtmxRequest) -> str:
    """Return the paste from a form that is too large for Django to parse."""
    boundary = (request.content_params or {}).get("boundary", "")
    _, _, rest = request.read(_MAX_HANDED_BACK_BYTES).partition(b'; name="text"\r\n\r\n')
    text, is_whole, _ = rest.partition(f"\r\n--{boundary}".encode(errors="replace"))
    return text.decode(errors="replace") if is_whole else ""


def _too_large() -> str:
    limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return f"This page takes up to {limit}. For more, run `courseapp inspect FILE` in a terminal."
