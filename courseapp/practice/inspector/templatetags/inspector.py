from django import template

from courseapp.engine.inspection.summary import place_of

register = template.Library()
register.filter(place_of)

# By rule, the note that goes further into its subject, and what to call the link.
_TEMPLATES = ("under-the-api", "How a server turns text into calls")
_SERVERS = ("compatible-servers", "How compatible servers differ")
_MCP = ("mcp-on-the-wire", "If the tool comes from an MCP server")
_NOTES = {
    "failed-generation": _TEMPLATES,
    "tools-unsupported": _TEMPLATES,
    "stream-index-clash": _SERVERS,
    "user-after-result": _SERVERS,
    "empty-tools": _SERVERS,
    "invalid-tool-name": _MCP,
    "duplicate-tool-name": _MCP,
    "invalid-schema": _MCP,
    "too-many-tools": _MCP,
    "incompatible-with-tools": ("structured-output", "Structured output beside tools"),
    "forced-choice-unsupported": ("structured-output", "If you force a tool to get JSON"),
}


@register.filter
def mid_sentence(title: str) -> str:
    return title[:1].lower() + title[1:]


@register.filter
def note_on(rule_id: str) -> tuple[str, str] | None:
    return _NOTES.get(rule_id)
