from django import template

from courseapp.engine.wire.findings import format_path

register = template.Library()
register.filter(format_path)


@register.filter
def mid_sentence(title: str) -> str:
    return title[:1].lower() + title[1:]
