from typing import Any

from django import template
from django.template import Context

from courseapp.learn.course.lessons import Lesson
from courseapp.practice.labs.content import load_labs
from courseapp.practice.labs.scripts import SCRIPTS
from courseapp.web.learners.achievements import earned
from courseapp.web.learners.identity import current_learner
from courseapp.web.learners.models import Achievement

register = template.Library()


@register.inclusion_tag("labs/progress.html", takes_context=True)
def lab_progress(context: Context) -> dict[str, Any]:
    labs = load_labs()
    passed = earned(current_learner(context["request"]), Achievement.Kind.LAB)
    return {"labs": labs.values(), "passed": passed & labs.keys(), "imported": passed.imported}


@register.inclusion_tag("labs/card.html")
def lab_card(lesson: Lesson) -> dict[str, Any]:
    return {"lesson": lesson, "has_lab": lesson.slug in SCRIPTS}
