from typing import Any

from django import template
from django.http import HttpRequest

from courseapp.engine.providers import DIALECTS
from courseapp.web.ui.chips import chip
from courseapp.web.ui.code import render_code, with_code
from courseapp.web.ui.dialect_choice import current_dialect
from courseapp.web.ui.icons import icon

register = template.Library()
register.simple_tag(chip)
register.simple_tag(icon)
register.simple_tag(render_code, name="code")
register.filter(with_code)

# A label, its address, and the first path segments that belong to it.
_SECTIONS = (
    ("Course", "/", ("", "lessons", "labs", "exam")),
    ("Notes", "/notes/", ("notes",)),
    ("Drills", "/drills/", ("drills",)),
    ("Playground", "/playground/", ("playground",)),
    ("Inspector", "/inspector/", ("inspector",)),
    ("Progress", "/progress/", ("progress", "review")),
)


@register.inclusion_tag("ui/site_nav.html")
def site_nav(request: HttpRequest) -> dict[str, Any]:
    segment = request.path.split("/")[1]
    return {"links": [(label, href, segment in segments) for label, href, segments in _SECTIONS]}


@register.inclusion_tag("ui/dialect_switch.html")
def dialect_switch(request: HttpRequest) -> dict[str, Any]:
    return {"dialects": DIALECTS.values(), "current": current_dialect(request)}
