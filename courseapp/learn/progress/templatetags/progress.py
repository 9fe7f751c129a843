from django import template
from django.http import HttpRequest
from django.template import Context
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.progress.lesson_end import score_notice
from courseapp.learn.quizzes.csrf import csrf_field
from courseapp.learn.quizzes.frames import SLOT, fill
from courseapp.learn.quizzes.kinds.base import phrase
from courseapp.learn.quizzes.record import record_of
from courseapp.web.ui.personal import personal

register = template.Library()
register.filter("inline_markdown", phrase)


@register.simple_tag(takes_context=True)
def lesson_progress(context: Context, lesson: Lesson) -> SafeString:
    """The lesson's score, and the form that records reading. It adds no query to the page's."""
    anchors = [section.anchor for section in lesson.sections]
    frame = render_to_string(
        "progress/lesson_end.html", {"lesson": lesson, "anchors": anchors, "slot": SLOT}
    )

    def filled(request: HttpRequest) -> str:
        return fill(frame, score_notice(lesson, record_of(request)), csrf_field(request))

    return personal(context, filled)
