from typing import Any
from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_list_or_404, get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from courseapp.engine.wire.findings import Refusal
from courseapp.practice.mock_api import http
from courseapp.practice.traffic import display, journal, replay, script, snippets, upstreams
from courseapp.practice.traffic.endpoints import UNKNOWN_URL, nothing_to_draw
from courseapp.practice.traffic.forms import StepForm
from courseapp.practice.traffic.models import JournalEntry, TrafficEndpoint
from courseapp.practice.traffic.relay import Relay
from courseapp.web.http import HtmxRequest, attachment
from courseapp.web.learners.identity import current_learner, ensure_learner
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.choices import FRAMEWORK_LABELS, current_choice
from courseapp.web.ui.dialect_choice import current_dialect
from courseapp.web.ui.exchanges import ShownExchange, read_exchanges

# A larger request would swell the page, so it is offered as a file and not to the inspector.
_MAX_INSPECTED_BYTES = 512 * 1024
_TEXT = "text/plain; charset=utf-8"


@require_safe
@never_cache
def home(request: HtmxRequest) -> HttpResponse:
    endpoint = _own_endpoint(request)
    if endpoint and request.htmx.target == "snippet":
        return render(request, "traffic/snippet.html", _snippet(request, endpoint))
    return _page(request, endpoint, StepForm())


@require_safe
@never_cache
def live(request: HttpRequest) -> HttpResponse:
    """Render the parts of the page that follow the traffic."""
    endpoint = _own_endpoint(request)
    if idle := nothing_to_draw(request, endpoint):
        return idle
    assert endpoint is not None
    return render(request, "traffic/live.html#update", _journal(request, endpoint))


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    TrafficEndpoint.objects.open(ensure_learner(request))
    return redirect("traffic:home")


@require_POST
def replace_token(request: HttpRequest) -> HttpResponse:
    own = TrafficEndpoint.objects.of(current_learner(request))
    own.replace_tokens(request.POST.get("token", ""))
    return redirect("traffic:home")


@require_POST
@owner_only
def add_step(request: HtmxRequest) -> HttpResponse:
    form = StepForm(request.POST)
    endpoint = _endpoint_or_404(request)
    if form.is_valid():
        try:
            script.add(endpoint, form.cue(), parallel=form.cleaned_data["parallel"])
        except script.FullError as error:
            form.add_error(None, str(error))
    if form.errors:
        return _script(request, endpoint, form, status=422)
    return _script(request, endpoint, StepForm(initial={"kind": form.cleaned_data["kind"]}))


@require_POST
def remove_steps(request: HtmxRequest) -> HttpResponse:
    endpoint = _endpoint_or_404(request)
    named = request.POST.get("steps", "").split()
    queue = script.steps(endpoint.learner_id)
    queue.filter(pk__in=[step.pk for step in queue if str(step.pk) in named]).delete()
    endpoint.touch()
    if request.htmx:
        return render(request, "traffic/script.html#queue", {"steps": queue.all()})
    return redirect(reverse("traffic:home", query=request.GET, fragment="script"))


@require_POST
@owner_only
def clear(request: HttpRequest) -> HttpResponse:
    if endpoint := _own_endpoint(request):
        JournalEntry.objects.filter(endpoint__learner=endpoint.learner_id).delete()
        endpoint.touch()
    return redirect("traffic:home")


@require_safe
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    learner = current_learner(request)
    return JsonResponse(
        display.as_download(journal.entries(learner.pk) if learner else ()),
        json_dumps_params={"indent": 1},
        headers={"Content-Disposition": 'attachment; filename="traffic.json"'},
    )


@require_safe
@never_cache
def download_snippet(request: HttpRequest, name: str) -> HttpResponse:
    if (snippet := snippets.SNIPPETS.get(name)) is None:
        raise Http404("No such program.")
    upstream, url = _chosen_url(request, _endpoint_or_404(request))
    return attachment(snippet.file, snippet.source(url, is_real=bool(upstream)), _TEXT)


@require_safe
@never_cache
def download_request(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(journal.entries(_endpoint_or_404(request).learner_id), pk=pk)
    return attachment("request.txt", ShownExchange(1, entry.capture).for_inspector, _TEXT)


@require_safe
@never_cache
def download_test(request: HttpRequest, conversation: str) -> HttpResponse:
    endpoint = _endpoint_or_404(request)
    try:
        name, source = replay.as_test(_exchanges_or_404(endpoint, conversation))
    except replay.NotReplayableError as error:
        return _page(request, endpoint, StepForm(), 422, f"No test was made. {error}")
    return attachment(f"{name}.py", source, _TEXT)


@require_POST
@owner_only
def load_script(request: HttpRequest, conversation: str) -> HttpResponse:
    endpoint = _endpoint_or_404(request)
    try:
        if not (cues := replay.cues_in(_exchanges_or_404(endpoint, conversation))):
            raise replay.NotReplayableError("This conversation has no reply to play.")
    except replay.NotReplayableError as error:
        return _page(request, endpoint, StepForm(), 422, f"The script is unchanged. {error}")
    script.replace(endpoint, cues)
    return redirect(reverse("traffic:home", query=request.GET, fragment="script"))


@csrf_exempt
def api(request: HttpRequest, token: str, path: str) -> HttpResponseBase:
    """Answer as a provider to whoever holds the token, using no cookie."""
    if (endpoint := TrafficEndpoint.objects.filter(token=token).first()) is None:
        return http.refuse(f"/{path}", UNKNOWN_URL)
    return http.send(journal.serve(endpoint, http.incoming(request, f"/{path}")))


@csrf_exempt
async def via(request: HttpRequest, token: str, name: str, path: str) -> HttpResponseBase:
    """Pass a request on to an upstream, for whoever holds the token."""
    if (endpoint := await TrafficEndpoint.objects.filter(token=token).afirst()) is None:
        return http.refuse(f"/{path}", UNKNOWN_URL)
    if (upstream := upstreams.configured().get(name)) is None:
        message = f"This site has no upstream named '{name:.40}'. Its traffic page lists them."
        return http.refuse(f"/{path}", Refusal(status=404, message=message, code="unknown_url"))
    return await Relay(request, endpoint, upstream, f"/{path}").respond()


def _own_endpoint(request: HttpRequest) -> TrafficEndpoint | None:
    endpoint: TrafficEndpoint | None = TrafficEndpoint.objects.of(current_learner(request)).first()
    return endpoint


def _endpoint_or_404(request: HttpRequest) -> TrafficEndpoint:
    if (endpoint := _own_endpoint(request)) is None:
        raise Http404("No base URL.")
    return endpoint


def _exchanges_or_404(endpoint: TrafficEndpoint, conversation: str) -> list[ShownExchange]:
    entries = get_list_or_404(journal.entries(endpoint.learner_id), conversation=conversation)
    return read_exchanges([entry.capture for entry in entries])


def _page(
    request: HttpRequest,
    endpoint: TrafficEndpoint | None,
    form: StepForm,
    status: int = 200,
    problem: str = "",
) -> HttpResponse:
    limits = {"requests": journal.MAX_REQUESTS, "days": journal.KEPT_FOR.days}
    context: dict[str, Any] = {"form": form, "problem": problem, "offered": snippets.SNIPPETS}
    context["limits"] = limits | journal.limits()._asdict()
    if endpoint:
        context |= _journal(request, endpoint) | _snippet(request, endpoint)
    return render(request, "traffic/home.html", context, status=status)


def _script(
    request: HtmxRequest, endpoint: TrafficEndpoint, form: StepForm, status: int = 200
) -> HttpResponse:
    if request.htmx:
        context = {"form": form, "steps": script.steps(endpoint.learner_id)}
        return render(request, "traffic/script.html", context, status=status)
    if form.errors:
        return _page(request, endpoint, form, status)
    return redirect(reverse("traffic:home", query=request.GET, fragment="script"))


def _journal(request: HttpRequest, endpoint: TrafficEndpoint) -> dict[str, Any]:
    listed = display.list_conversations(endpoint.learner_id)
    chosen = next((group for group in listed if group.id == request.GET.get("conversation")), None)
    page = request.GET.get("page") if chosen else None
    return {
        "endpoint": endpoint,
        "conversations": listed,
        "requests": sum(len(group.entries) for group in listed),
        # What keeps the poll on this conversation. Without it the page follows the newest.
        "pinned": urlencode({"conversation": chosen.id, "page": page or ""}) if chosen else "",
        "open": display.OpenConversation(chosen or listed[0], page) if listed else None,
        "steps": script.steps(endpoint.learner_id),
        "max_inspected_bytes": _MAX_INSPECTED_BYTES,
    }


def _snippet(request: HttpRequest, endpoint: TrafficEndpoint) -> dict[str, Any]:
    framework = current_choice(request, "framework", FRAMEWORK_LABELS, key="with")
    wanted = request.GET.get("with", ""), framework, current_dialect(request).id, *snippets.SNIPPETS
    name = next(name for name in wanted if name in snippets.SNIPPETS)
    snippet, (upstream, url) = snippets.SNIPPETS[name], _chosen_url(request, endpoint)
    return {
        "base_url": endpoint.base_url(request),
        "upstreams": list(upstreams.configured()),
        "via": upstream,
        "groups": {"SDKs": snippets.SDKS, "Frameworks": snippets.FRAMEWORKS},
        "snippet_name": name,
        "snippet": snippet,
        "source": snippet.source(url, is_real=bool(upstream)),
        "commands": snippet.commands(is_real=bool(upstream)),
    }


def _chosen_url(request: HttpRequest, endpoint: TrafficEndpoint) -> tuple[str, str]:
    """Return the upstream that `via` names, or "" for the mock, and its base URL."""
    name, base_url = request.GET.get("via", ""), endpoint.base_url(request)
    return (name, f"{base_url}/via/{name}") if name in upstreams.configured() else ("", base_url)
