from typing import Any

from django import template
from django.template import Context

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.course.rendering import Slot
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.display import activity_context, question_context, sheet_context
from courseapp.learn.quizzes.entries import Entry
from courseapp.learn.quizzes.record import record_of
from courseapp.learn.quizzes.sheets import checkpoint_sheet

register = template.Library()


@register.inclusion_tag("quizzes/question.html", takes_context=True)
def question(context: Context, entry: Entry, number: int) -> dict[str, Any]:
    """One question, inside quizzes/sheet.html."""
    of_sheet = {name: context[name] for name in ("sheet", "reader", "total")}
    own = question_context(entry, context["seed"], context["reader"])
    return {"entry": entry, "number": number, **of_sheet, **own}


@register.inclusion_tag("quizzes/activity.html", takes_context=True)
def activity(context: Context, lesson: Lesson, slot: Slot) -> dict[str, Any]:
    return {"request": context["request"], **activity_context(context["request"], lesson, slot)}


@register.inclusion_tag("quizzes/checkpoint.html", takes_context=True)
def checkpoint(context: Context, lesson: Lesson, id: str) -> dict[str, Any]:
    found = catalogue().checkpoints[lesson.slug].get(id)
    if found is None:
        # `courseapp check` reports it, and an author can read a lesson that has no quiz yet.
        return {}
    request = context["request"]
    return sheet_context(request, checkpoint_sheet(found), record_of(request))
