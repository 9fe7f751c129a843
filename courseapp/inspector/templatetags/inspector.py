import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from courseapp.wire.findings import format_path

register = template.Library()
register.filter(format_path)


@register.filter
def prose(text: object) -> SafeString:
    """The engine writes for a terminal too, so it marks code with backticks."""
    return SafeString(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@register.filter
def mid_sentence(title: str) -> str:
    return title[:1].lower() + title[1:]
