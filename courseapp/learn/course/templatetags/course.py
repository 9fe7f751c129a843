from django import template
from django.http import HttpRequest
from django.utils.html import escape
from django.utils.safestring import SafeString

from courseapp.engine.content.cache import built_once
from courseapp.learn.course.frameworks import load_entries
from courseapp.learn.course.markup import render_inline
from courseapp.learn.course.rendering import WRITTEN_ORIGIN

register = template.Library()
register.filter("inline", built_once(render_inline))
register.filter("framework_entries", lambda lesson: load_entries().get(lesson.slug))


@register.filter(is_safe=True)
def at_this_site(html: SafeString, request: HttpRequest) -> str:
    """Point the snippets in rendered Markdown at the address that the reader is using."""
    return html.replace(f"{WRITTEN_ORIGIN}/mock", escape(request.build_absolute_uri("/mock")))
