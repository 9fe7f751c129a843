from django import template
from django.template import Context
from django.utils.safestring import SafeString

from courseapp.learn.course.lessons import Lesson
from courseapp.learn.quizzes.catalogue import catalogue
from courseapp.learn.quizzes.display import render_saved
from courseapp.learn.quizzes.record import record_of
from courseapp.learn.quizzes.sheets import checkpoint_sheet
from courseapp.web.ui.personal import personal

register = template.Library()


@register.simple_tag(takes_context=True)
def checkpoint(context: Context, lesson: Lesson, id: str) -> SafeString:
    found = catalogue().checkpoints[lesson.slug].get(id)
    if found is None:
        # `courseapp check` reports it, and an author can read a lesson that has no quiz yet.
        return SafeString("")
    sheet = checkpoint_sheet(found)
    return personal(context, lambda request: render_saved(request, sheet, record_of(request)))
