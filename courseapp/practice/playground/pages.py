"""Rendering the workbench, as a whole page or as htmx's fragment."""

import secrets
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse

from courseapp.engine.runtime import shop
from courseapp.engine.runtime.challenges import judge
from courseapp.learn.course.lessons import find_lesson
from courseapp.practice.playground import exports, limits
from courseapp.practice.playground.be_the_model import model_turn
from courseapp.practice.playground.controls import Controls
from courseapp.practice.playground.forms import SettingsForm
from courseapp.practice.playground.panes import Panes
from courseapp.practice.playground.setting_notes import badges, missing_from
from courseapp.practice.playground.viewed_run import ViewedRun
from courseapp.practice.playground.wire_pane import next_request
from courseapp.web.http import HtmxRequest

TABS = {"run": "Run", "settings": "Settings", "share": "Share and export"}


def is_fragment(request: HtmxRequest) -> bool:
    return bool(request.htmx and request.htmx.target)


def mock_url(request: HtmxRequest) -> str:
    return request.build_absolute_uri("/mock")


def render_workbench(
    request: HtmxRequest,
    viewed: ViewedRun,
    *,
    tab: str = "",
    status: int = 200,
    error: str = "",
    draft: QueryDict | None = None,
    settings: SettingsForm | None = None,
    known_events: int | None = None,
) -> HttpResponse:
    scenario = viewed.scenario
    goals = judge(scenario, viewed.events) if scenario else []
    tabs = [name for name in TABS if (name, viewed.kind) != ("settings", "shared")]
    draft = draft or QueryDict()
    is_editing = "edit" in request.GET or draft.get("move") == "edit"
    turn = model_turn(viewed, draft.get("request") or request.GET.get("reply"), draft)
    tab = tab or request.GET.get("tab", "")
    context: dict[str, Any] = {
        "viewed": viewed,
        "tabs": {name: TABS[name] for name in tabs},
        # A tab's link keeps an open editor open.
        "editor": "edit" if is_editing else f"reply={turn.number}" if turn else "",
        "tab": tab if tab in tabs else "run",
        "error": error,
        "nonce": secrets.token_urlsafe(8),
        "lesson": scenario and find_lesson(scenario.lesson),
        "goals": goals,
        "is_solved": bool(goals) and all(is_met for _, is_met in goals),
        "limits": limits,
        "badges": badges(viewed.config, viewed.speaks),
        "missing": missing_from(viewed.speaks),
    }
    if context["tab"] == "settings":
        context["form"] = settings or SettingsForm(None, viewed.config)
    elif context["tab"] == "share":
        context |= _share_context(request, viewed)
    else:
        context |= {
            "controls": Controls(viewed, draft, is_editing and viewed.breaking_point is not None),
            "turn": turn,
            "panes": Panes(viewed, request.GET, known_events=known_events),
            "orders": shop.orders_after(viewed.events),
            "products": shop.PRODUCTS,
            "first_request": None if viewed.exchanges else next_request(viewed, len(viewed.events)),
        }
    fragment = "#workbench" if is_fragment(request) else ""
    response = render(request, f"playground/workbench.html{fragment}", context, status=status)
    response["Vary"] = "HX-Request"
    return response


def _share_context(request: HtmxRequest, viewed: ViewedRun) -> dict[str, Any]:
    numbered = {str(exchange.number): exchange for exchange in viewed.exchanges}
    exchange = numbered.get(request.GET.get("request", "")) or next(
        reversed(numbered.values()), None
    )
    token = viewed.run.share_token if viewed.run and viewed.kind == "own" else None
    return {
        "exchange": exchange,
        "curl": exchange and exports.curl_command(exchange, mock_url(request)),
        "script": exports.python_script(viewed, mock_url(request)),
        "share_url": token
        and request.build_absolute_uri(reverse("playground:shared", args=[token])),
    }
