from django import template
from django.template import RequestContext
from django.utils.html import format_html
from django.utils.safestring import SafeString

from courseapp.web.learners.owners import owner_mark

register = template.Library()


@register.simple_tag(takes_context=True)
def owner_field(context: RequestContext) -> SafeString:
    """Return the hidden field that `owner_only` checks."""
    return format_html('<input type="hidden" name="owner" value="{}">', owner_mark(context.request))
