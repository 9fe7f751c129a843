from functools import cache

from django import template
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from courseapp.engine.providers import DIALECTS
from courseapp.web.ui.chips import chip
from courseapp.web.ui.code import render_code, with_code
from courseapp.web.ui.dialect_choice import current_dialect
from courseapp.web.ui.icons import icon
from courseapp.web.ui.personal import personal

register = template.Library()
register.simple_tag(chip)
register.simple_tag(icon)
register.simple_tag(render_code, name="code")
register.filter(with_code)

_CURRENT = SafeString(' aria-current="true"')
_THEMES = {name: f' data-theme="{name}"' for name in ("light", "dark")}
# A label, its address, and the first path segments that belong to it.
_SECTIONS = (
    ("Course", "/", ("", "lessons", "exam")),
    ("Playground", "/playground/", ("playground",)),
    ("Inspector", "/inspector/", ("inspector",)),
    ("Labs", "/labs/", ("labs",)),
    ("Reference", "/reference/", ("reference", "glossary")),
    ("Progress", "/progress/", ("progress", "review")),
)


@register.simple_tag(takes_context=True)
def site_nav(context: Context) -> SafeString:
    return personal(context, lambda request: _nav(_section_of(request.path)))


@register.simple_tag(takes_context=True)
def dialect_switch(context: Context) -> SafeString:
    return personal(context, lambda request: _switch(current_dialect(request).id))


@register.simple_tag(takes_context=True)
def theme_attribute(context: Context) -> SafeString:
    return personal(context, lambda request: _THEMES.get(request.COOKIES.get("theme", ""), ""))


def _section_of(path: str) -> str | None:
    segment = path.split("/")[1] if path else None
    return next((href for _, href, segments in _SECTIONS if segment in segments), None)


@cache
def _nav(current: str | None) -> SafeString:
    links = ((href, _CURRENT if href == current else "", label) for label, href, _ in _SECTIONS)
    return format_html_join("", '<a href="{}"{}>{}</a>', links)


@cache
def _switch(current: str) -> SafeString:
    links = format_html_join(
        "",
        '<a id="dialect-{0}" href="?dialect={0}" title="{1}"{2}>{3}</a>',
        (
            (each.id, each.label, _CURRENT if each.id == current else "", each.short_label)
            for each in DIALECTS.values()
        ),
    )
    return format_html('<nav class="segmented dialect-switch" aria-label="Dialect">{}</nav>', links)
