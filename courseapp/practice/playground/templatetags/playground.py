import json
from typing import Any

from django import template
from django.template import Context

from courseapp.practice.playground import catalogue
from courseapp.web.learners.identity import current_learner
from courseapp.web.ui.chips import printable

register = template.Library()


@register.inclusion_tag("playground/challenges.html", takes_context=True)
def challenge_progress(context: Context) -> dict[str, Any]:
    challenges = catalogue.challenges(current_learner(context["request"]))
    return {"challenges": challenges, "solved": sum(each.is_solved for each in challenges)}


@register.filter(name="printable")
def printable_filter(value: object) -> str:
    return printable(str(value))


@register.filter
def as_json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
