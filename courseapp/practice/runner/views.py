import json
import re
import secrets
from pathlib import PurePath
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from courseapp.practice.runner import runtime
from courseapp.practice.runner.drafts import list_drafts, save_draft
from courseapp.practice.runner.models import KEY_PATTERN, MAX_SOURCE_LENGTH
from courseapp.practice.runner.policy import FILES, worker_policy
from courseapp.practice.runner.recorded import read_captures, request_number
from courseapp.web.learners.drafts import Stamp, fingerprint
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.exchanges import read_exchanges, render_exchanges

_DRAFTS_PER_PAGE = 10
_CONTENT_TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}
_cached_for_good = cache_control(public=True, max_age=365 * 24 * 60 * 60, immutable=True)


@require_safe
def python_worker(request: HttpRequest) -> HttpResponse:
    setup = {
        "folder": f"{FILES}{runtime.pins().version}/",
        "abi": runtime.pins().abi,
        "modules": reverse("runner:modules", args=[runtime.own_modules()[0]]),
        "isBeingFetched": runtime.is_being_fetched(),
        "groups": runtime.sizes(),
    }
    return _worker(request, "python", setup)


@require_safe
def javascript_worker(request: HttpRequest) -> HttpResponse:
    return _worker(request, "javascript", {})


@require_safe
@_cached_for_good
@vary_on_headers("Accept-Encoding")
def runtime_file(request: HttpRequest, version: str, name: str) -> FileResponse:
    pins = runtime.pins()
    if version != pins.version or name not in pins.hashes or not runtime.stored(name).exists():
        raise Http404
    content_type = _CONTENT_TYPES.get(PurePath(name).suffix, "application/zip")
    is_gzipped = re.search(r"\bgzip\b", request.headers.get("Accept-Encoding", ""))
    file = runtime.compressed(name) if is_gzipped else runtime.stored(name)
    headers = {"Content-Encoding": "gzip"} if is_gzipped else {}
    return FileResponse(file.open("rb"), content_type=content_type, filename=name, headers=headers)


@require_safe
@_cached_for_good
def own_modules(request: HttpRequest, version: str) -> HttpResponse:
    current, archive = runtime.own_modules()
    if version != current:
        raise Http404
    return HttpResponse(archive, content_type="application/zip")


# It stores nothing and reads no cookie.
@csrf_exempt
@require_POST
def exchanges(request: HttpRequest) -> HttpResponse:
    """Draw the requests that a run made."""
    # No form on another site can send this type.
    body = request.body if request.content_type == "application/json" else b""
    try:
        captures = read_captures(body)
    except ValueError as error:
        return HttpResponse(str(error), "text/plain; charset=utf-8", status=400)
    id = f"run-{secrets.token_hex(4)}"
    shown = read_exchanges(captures, first=request_number(captures[0]))
    return HttpResponse(render_exchanges(shown, id=id, label="Its requests"))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@owner_only
def drafts(request: HttpRequest) -> HttpResponse:
    """List the learner's code, or save one piece and reply with its fingerprint."""
    if request.method != "POST":
        return JsonResponse(list_drafts(request))
    key, source = request.POST.get("key", ""), request.POST.get("source", "")
    if not re.fullmatch(KEY_PATTERN, key):
        return HttpResponse("No code has that key.", "text/plain", status=400)
    if len(source) > MAX_SOURCE_LENGTH:
        refusal = f"Not saved: code may be up to {MAX_SOURCE_LENGTH:,} characters long."
        return HttpResponse(refusal, "text/plain", status=413)
    stamp, overwrite = Stamp.read(request.POST, "seen"), "overwrite" in request.POST
    is_saved = save_draft(ensure_learner(request), key, source, stamp, overwrite=overwrite)
    return HttpResponse(fingerprint(source), "text/plain", status=200 if is_saved else 409)


@never_cache
@require_safe
def saved_code(request: HttpRequest) -> HttpResponse:
    """Show all the learner's code, since a snippet that its author changes starts afresh."""
    learner = current_learner(request)
    saved = learner.code_drafts.exclude(source="").order_by("-saved_at") if learner else ()
    page = Paginator(saved, _DRAFTS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "runner/code.html", {"page": page})


def _worker(request: HttpRequest, language: str, setup: dict[str, Any]) -> HttpResponse:
    context = {"module": f"js/runner/{language}.js", "setup": json.dumps(setup)}
    response = render(request, "runner/worker.js", context, content_type="text/javascript")
    response["Content-Security-Policy"] = worker_policy(request, python=language == "python")
    response["Cache-Control"] = "no-store"
    return response
