from functools import lru_cache
from typing import Any

from django import template
from django.conf import settings
from django.template import Context

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.course.rendering import Slot
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.display import activity_context, render_question, sheet_context
from courseapp.learn.quizzes.entries import Entry
from courseapp.learn.quizzes.record import record_of
from courseapp.learn.quizzes.sheets import checkpoint_sheet

register = template.Library()
# Learners mostly give the same few answers, and see the options in one of a few orders.
_render_cached = lru_cache(maxsize=1024)(render_question)
_MAX_CACHED_ANSWER_LENGTH = 1000


@register.simple_tag(takes_context=True)
def question(context: Context, entry: Entry, number: int) -> str:
    """Render one question, inside quizzes/sheet.html."""
    answers = (*entry.answer, *(entry.graded.given if entry.graded else ()))
    is_reusable = not settings.DEBUG and sum(map(len, answers)) <= _MAX_CACHED_ANSWER_LENGTH
    render = _render_cached if is_reusable else render_question
    arrangement, is_exam = entry.question.arrange(context["seed"]), bool(context["sheet"].sitting)
    return render(entry, arrangement, context["reader"], number, context["total"], is_exam)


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
