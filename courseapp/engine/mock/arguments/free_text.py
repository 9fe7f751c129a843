"""Fields that take a stretch of the prompt: a message, a title or a query."""

import re

from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.declarations import Field, ToolSketch
from courseapp.engine.mock.reading.mentions import Mention

SAID = re.compile(
    r"(?is)(?:\b(?:saying|that says|to say|because|remind(?:er| me) to|note that):?|:)\s+(.+)"
)
_TITLED = re.compile(r"(?i)\b(?:called|titled|named|about|subject) (.+?)(?= (?:saying|and)\b|$)")
_VERBS = words.stems(words.CREATIVE | {"search"})


def free_text(
    field: Field, tool: ToolSketch, text: str, said: re.Match[str] | None, used: list[Mention]
) -> str | None:
    """Free text for a field: what the prompt says to pass on, or else its topic."""
    if field.kind not in ("text", "title", "query"):
        return None
    has_body = any(other.kind == "text" for other in tool.fields)
    if field.kind == "title" and tool.action and (titled := _TITLED.search(text)):
        prose = titled[1]
    elif said and (field.kind == "text" or not has_body):
        prose = text[said.start(1) :]
    elif field.required or (field.kind == "query" and not used):
        prose = _topic(tool, text[said.start(1) :] if said else text, [] if said else used)
    else:
        return None
    prose = prose.strip(" \n,.?")[: int(min(field.schema.get("maxLength", 500), 500))]
    return prose if fits(field.schema, prose) else None


def _topic(tool: ToolSketch, text: str, used: list[Mention]) -> str:
    """From the first word that is neither filler nor the tool's own to the last such word."""
    is_lookup = not tool.action and all(field.kind != "query" for field in tool.fields)
    own = tool.known if is_lookup else tool.named
    spans = [
        match.span()
        for match in re.finditer(r"[^\s,?!]+", text)
        if words.stems(words.split(match[0])) - own - _VERBS or match[0][0].isdigit()
        if not any(mention.start < match.end() and match.start() < mention.end for mention in used)
    ]
    return text[spans[0][0] : spans[-1][1]] if spans else text
