"""Rendering the workbench, as a whole page or as htmx's fragment."""

import secrets
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse

from courseapp.engine.runtime import shop
from courseapp.engine.runtime.challenges import judge
from courseapp.engine.runtime.toolbox import SHOP_TOOLS
from courseapp.practice.playground import exports, limits
from courseapp.practice.playground.bench import Bench
from courseapp.practice.playground.catalogue import lesson_for
from courseapp.practice.playground.detail import next_request
from courseapp.practice.playground.dock import Dock
from courseapp.practice.playground.forms import SettingsForm
from courseapp.practice.playground.panes import Panes
from courseapp.web.http import HtmxRequest

TABS = {"run": "Run", "settings": "Settings", "share": "Share and export"}


def is_fragment(request: HtmxRequest) -> bool:
    return bool(request.htmx and request.htmx.target)


def mock_url(request: HtmxRequest) -> str:
    return request.build_absolute_uri("/mock")


def render_bench(
    request: HtmxRequest,
    bench: Bench,
    *,
    tab: str = "",
    status: int = 200,
    error: str = "",
    draft: QueryDict | None = None,
    settings: SettingsForm | None = None,
    known_events: int | None = None,
) -> HttpResponse:
    scenario = bench.scenario
    goals = judge(scenario, bench.events) if scenario else []
    tabs = [name for name in TABS if (name, bench.kind) != ("settings", "shared")]
    draft = draft or QueryDict()
    is_editing = "edit" in request.GET or draft.get("move") == "edit"
    tab = tab or request.GET.get("tab", "")
    context: dict[str, Any] = {
        "bench": bench,
        "tabs": [(name, TABS[name], _tab_query(name, is_editing)) for name in tabs],
        "tab": tab if tab in tabs else "run",
        "error": error,
        "nonce": secrets.token_urlsafe(8),
        "lesson": scenario and lesson_for(scenario.lesson),
        "goals": goals,
        "is_solved": bool(goals) and all(is_met for _, is_met in goals),
        "limits": limits,
    }
    if context["tab"] == "settings":
        context["form"] = settings or SettingsForm(None, bench.config)
    elif context["tab"] == "share":
        context |= _share_context(request, bench)
    else:
        context |= {
            "dock": Dock(bench, draft, is_editing and bench.breaking_point is not None),
            "panes": Panes(bench, request.GET, known_events=known_events),
            "orders": shop.orders_after(bench.events) if _offers_orders(bench) else {},
            "products": shop.PRODUCTS if _offers_stock(bench) else {},
            "first_request": None if bench.exchanges else next_request(bench, len(bench.events)),
        }
    fragment = "#bench" if is_fragment(request) else ""
    response = render(request, f"playground/bench.html{fragment}", context, status=status)
    response["Vary"] = "HX-Request"
    return response


def _tab_query(name: str, is_editing: bool) -> str:
    """An open editor is still open after a look at another tab."""
    fields = [f"tab={name}"] * (name != "run") + ["edit"] * is_editing
    return f"?{'&'.join(fields)}" if fields else ""


def _offers_stock(bench: Bench) -> bool:
    return "get_stock" in bench.config.offered and not bench.config.manual


def _offers_orders(bench: Bench) -> bool:
    return any(name.endswith("_order") for name in bench.config.offered.keys() & SHOP_TOOLS)


def _share_context(request: HtmxRequest, bench: Bench) -> dict[str, Any]:
    numbered = {str(exchange.number): exchange for exchange in bench.exchanges}
    exchange = numbered.get(request.GET.get("request", "")) or next(
        reversed(numbered.values()), None
    )
    token = bench.run.share_token if bench.run and bench.kind == "own" else None
    return {
        "exchange": exchange,
        "curl": exchange and exports.curl_command(exchange, mock_url(request)),
        "script": exports.python_script(bench, mock_url(request)),
        "share_url": token
        and request.build_absolute_uri(reverse("playground:shared", args=[token])),
    }
