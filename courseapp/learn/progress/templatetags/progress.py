from typing import Any

from django import template
from django.template import Context
from django.urls import reverse

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.standing import Standing
from courseapp.learn.quizzes.kinds.base import phrase
from courseapp.learn.quizzes.record import record_of
from courseapp.learn.quizzes.scores import Score, lesson_score

register = template.Library()
register.filter("inline_markdown", phrase)


@register.simple_tag(takes_context=True)
def standing_in(context: Context, lesson: Lesson) -> dict[str, Any]:
    """Return the reader's standing in a lesson, and where its end leads."""
    standing = Standing(record_of(context["request"]))
    return {"standing": standing.in_lesson(lesson), "step": standing.step_after(lesson.url)}


@register.inclusion_tag("progress/next_step.html", takes_context=True)
def continue_after(context: Context, url_name: str, slug: str) -> dict[str, Any]:
    """Draw the Continue button for the end of a challenge or a lab."""
    standing = Standing(record_of(context["request"]))
    return {"step": standing.step_after(reverse(url_name, args=[slug]))}


@register.simple_tag(takes_context=True)
def score_in(context: Context, note: Lesson) -> Score:
    return lesson_score(record_of(context["request"]), note.slug)
