import json

from django import template

from courseapp.web.ui.chips import printable

register = template.Library()


@register.filter(name="printable")
def printable_filter(value: object) -> str:
    return printable(str(value))


@register.filter
def as_json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
