"""The first page: an empty workbench, and the scenarios by lesson."""

import secrets

from django.http import HttpResponse
from django.shortcuts import render

from courseapp.engine.runtime.scenarios import Scenario, load_scenarios, play
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG
from courseapp.learn.course.lessons import Lesson, load_lessons
from courseapp.practice.playground import limits
from courseapp.practice.playground.forms import SettingsForm
from courseapp.practice.playground.pages import is_fragment
from courseapp.practice.playground.setting_notes import missing_from
from courseapp.web.http import HtmxRequest
from courseapp.web.learners.achievements import earned
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Achievement
from courseapp.web.ui.diagram import render_chart
from courseapp.web.ui.dialect_choice import current_dialect
from courseapp.web.ui.steps import steps_from_events

EXAMPLES = ("Is A7 in stock?", "Track the shipment for order 1042.", "Refund 18 on order 1043.")
_STARTERS = ("parallel-calls", "swapped-ids", "refund-review", "streamed-call")


def render_home(
    request: HtmxRequest, error: str = "", form: SettingsForm | None = None
) -> HttpResponse:
    learner, dialect = current_learner(request), current_dialect(request)
    scenarios = load_scenarios()
    challenges = {name: scenario for name, scenario in scenarios.items() if scenario.goals}
    others = {name: scenario for name, scenario in scenarios.items() if not scenario.goals}
    solved = earned(learner, Achievement.Kind.CHALLENGE)
    solved.intersection_update(challenges)
    context = {
        "form": form or SettingsForm(None, DEFAULT_CONFIG),
        "error": error,
        "examples": EXAMPLES,
        "chart": render_chart(steps_from_events(play("round-trip", dialect), dialect)),
        "missing": missing_from(dialect),
        "nonce": secrets.token_urlsafe(8),
        "starters": {name: others[name] for name in _STARTERS if name in others},
        "scenarios": _by_lesson(others),
        "challenges": _by_lesson(challenges),
        "counts": {"scenarios": len(others), "challenges": len(challenges)},
        "solved": solved,
        "runs": learner.runs.order_by("-updated_at") if learner else [],
        "limits": limits,
    }
    template = "playground/home.html#start" if is_fragment(request) else "playground/home.html"
    return render(request, template, context, status=422 if error else 200)


def _by_lesson(scenarios: dict[str, Scenario]) -> dict[Lesson, list[tuple[str, Scenario]]]:
    return {
        lesson: [item for item in scenarios.items() if item[1].lesson == lesson.slug]
        for lesson in load_lessons()
    }
