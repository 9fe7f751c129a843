import json

from django import template
from django.template.defaultfilters import stringfilter

from courseapp.web.ui.chips import printable

register = template.Library()
register.filter(stringfilter(printable))


@register.filter
def as_json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
