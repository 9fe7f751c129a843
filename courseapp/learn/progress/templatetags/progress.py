from typing import Any

from django import template
from django.template import Context

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.standing import LessonStanding
from courseapp.learn.quizzes.kinds.base import phrase
from courseapp.learn.quizzes.record import record_of

register = template.Library()
register.filter("inline_markdown", phrase)


@register.inclusion_tag("progress/lesson_end.html", takes_context=True)
def lesson_progress(context: Context, lesson: Lesson) -> dict[str, Any]:
    """The lesson's score, and the form that records reading."""
    return {
        "lesson": lesson,
        "standing": LessonStanding(lesson, record_of(context["request"])),
        "anchors": [section.anchor for section in lesson.sections],
    }
