from typing import Any

from django import template
from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.drills.lesson_drills import lesson_drills
from courseapp.learn.drills.record import grid
from courseapp.web.learners.identity import current_learner
from courseapp.web.ui.dialect_choice import current_dialect

register = template.Library()


@register.inclusion_tag("drills/grid.html")
def drill_grid(request: HttpRequest) -> dict[str, Any]:
    return {"rows": grid(current_learner(request)), "dialects": DIALECTS.values()}


@register.inclusion_tag("drills/offer.html")
def drill_offer(request: HttpRequest, slug: str) -> dict[str, Any]:
    """Render a lesson's drills in the reader's dialect, or nothing if it has none."""
    drills = lesson_drills(slug, current_dialect(request), current_learner(request))
    return {"drills": drills, "slug": slug}
