from django import template
from django.template import RequestContext
from django.utils.html import json_script

from courseapp.practice.runner.drafts import list_drafts

register = template.Library()


@register.simple_tag(takes_context=True)
def code_drafts(context: RequestContext, lab: str = "") -> str:
    """Embed the learner's programs for a lab, or else their edited snippets."""
    drafts = list_drafts(context.request, f"^lab:{lab}:" if lab else "^[^:]+$")
    return json_script(drafts, "code-drafts")
