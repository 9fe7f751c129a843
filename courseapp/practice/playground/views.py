import json
import secrets
from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, push_url, replace_url

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.state import MoveError
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG
from courseapp.practice.playground import exports, moves
from courseapp.practice.playground.event_log import ConflictError
from courseapp.practice.playground.forms import SettingsForm, indented
from courseapp.practice.playground.home import render_home
from courseapp.practice.playground.models import Run
from courseapp.practice.playground.pages import is_fragment, mock_url, render_workbench
from courseapp.practice.playground.submission import Submission
from courseapp.practice.playground.viewed_run import ViewedRun, find_run, load_run, own_runs
from courseapp.web.http import HtmxRequest, attachment
from courseapp.web.learners.owners import owner_only
from courseapp.web.ui.dialect_choice import current_dialect

_MOVED_ON = "This run had already moved on, perhaps in another tab. Nothing was done twice."
_reads_and_posts = require_http_methods(["GET", "HEAD", "POST"])


@_reads_and_posts
@owner_only
def home(request: HtmxRequest) -> HttpResponse:
    if request.method != "POST":
        return render_home(request)
    events: list[ev.Event] = [ev.Configured(config=DEFAULT_CONFIG)]
    blank = ViewedRun(
        kind="scenario", url="", title="", stored=events, dialect=current_dialect(request)
    )
    submission = Submission(request, blank)
    try:
        run = submission.perform(moves.start)
    except MoveError as error:
        return render_home(request, str(error), submission.settings)
    except ConflictError:
        run = submission.reload_run()
    if is_fragment(request):
        return HttpResponseClientRedirect(f"{run.get_absolute_url()}#new")
    return redirect(run)


@_reads_and_posts
@owner_only
def workbench(request: HtmxRequest, **where: Any) -> HttpResponse:
    viewed = find_run(request, **where)
    if request.method != "POST":
        return render_workbench(request, viewed)
    name = request.POST.get("move", "")
    if name not in moves.MOVES or (viewed.kind == "shared" and name != "fork"):
        return render_workbench(
            request, viewed, status=400, error="That cannot be done to this run."
        )
    submission = Submission(request, viewed)
    try:
        run = submission.perform(moves.MOVES[name])
    except MoveError as error:
        return _refuse(request, submission, viewed, str(error), 422)
    except ConflictError:
        run = submission.reload_run()
        if run == viewed.run:
            return _refuse(request, submission, find_run(request, **where), _MOVED_ON, 409)
    return _show(request, submission, run)


@require_safe
def export(request: HtmxRequest, name: str, **where: Any) -> HttpResponse:
    viewed = find_run(request, **where)
    if name == "transcript.json":
        return attachment(name, exports.transcript_json(viewed), "application/json")
    if name == "run.py" and (script := exports.python_script(viewed, mock_url(request))):
        return attachment(name, script, "text/x-python; charset=utf-8")
    raise Http404


@require_POST
def share(request: HtmxRequest, run_id: UUID) -> HttpResponse:
    runs = own_runs(request).filter(pk=run_id)
    if not runs.exists():
        raise Http404
    if "revoke" in request.POST:
        runs.update(share_token=None)
    else:
        runs.filter(share_token=None).update(share_token=secrets.token_urlsafe(24))
    return redirect(f"{reverse('playground:run', args=[run_id])}?tab=share")


@require_POST
def delete(request: HtmxRequest, run_id: UUID) -> HttpResponse:
    own_runs(request).filter(pk=run_id).delete()
    return redirect(f"{reverse('playground:home')}#runs")


def _refuse(
    request: HtmxRequest, submission: Submission, viewed: ViewedRun, error: str, status: int
) -> HttpResponse:
    form = submission.settings
    if form is None and "model" in request.POST and request.POST.get("move") in ("apply", "again"):
        form = SettingsForm(request.POST, viewed.config)
    tab = "settings" if form else "share" if request.POST.get("move") == "rename" else "run"
    return render_workbench(
        request, viewed, tab=tab, status=status, error=error, draft=request.POST, settings=form
    )


def _show(request: HtmxRequest, submission: Submission, run: Run) -> HttpResponse:
    if not is_fragment(request):
        return redirect(run)
    before = submission.viewed
    draft = QueryDict(mutable=True)
    # Undoing results that were written by hand puts them back in the editor.
    if request.POST["move"] == "undo" and before.last_damage is not None:
        undone = before.events[before.last_damage]
        if isinstance(undone, ev.ResultsWritten) and undone.dialect == before.speaks.id:
            draft["text"] = indented(json.loads(undone.messages))
    viewed = load_run(run, before.dialect)
    response = render_workbench(request, viewed, draft=draft, known_events=submission.known_events)
    return (replace_url if viewed.url == before.url else push_url)(response, viewed.url)
