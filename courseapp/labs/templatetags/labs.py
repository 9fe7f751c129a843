from typing import Any

from django import template
from django.template import Context

from courseapp.labs.content import load_labs
from courseapp.learners.achievements import earned
from courseapp.learners.identity import current_learner
from courseapp.learners.models import Achievement

register = template.Library()


@register.inclusion_tag("labs/progress.html", takes_context=True)
def lab_progress(context: Context) -> dict[str, Any]:
    labs = load_labs()
    passed = earned(current_learner(context["request"]), Achievement.Kind.LAB)
    return {"labs": labs.values(), "passed": passed & labs.keys()}
