from typing import Any

from django import template
from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS
from courseapp.learn.drills.record import grid
from courseapp.web.learners.identity import current_learner

register = template.Library()


@register.inclusion_tag("drills/grid.html")
def drill_grid(request: HttpRequest) -> dict[str, Any]:
    return {"rows": grid(current_learner(request)), "dialects": DIALECTS.values()}
