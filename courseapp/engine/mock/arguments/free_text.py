"""Fields that take a stretch of the message: a body, a title or a query."""

import re

from courseapp.engine.mock.arguments.filling import Value, Values
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.mock.reading.lexing import Token

KINDS = ("text", "title", "query")

_DICTATED = re.compile(
    r"(?i)(?:\b(?:saying|that says|to say|and say|because|note that|(?:with )?(?:the )?body"
    r"|tell(?:ing)? (?:him|her|them)|let(?:ting)? (?:him|her|them) know)(?: that)?:?|:)\s+(?=\S)"
)
_TITLED = re.compile(
    r"(?i)\b(?:called|titled|named|about|subject):? (?!\")(.+?)(?=,| (?:saying|and|with|for)\b|$)"
)
_VERBS = words.stems(words.CREATIVE | words.vocabulary("put raise file search google web online"))


def dictation_start(tool: ToolSketch, clause: Clause) -> int | None:
    """Returns where the words to pass on begin, if the tool takes some: after "saying", say."""
    if not tool.action or not any(field.kind in ("text", "title") for field in tool.fields):
        return None
    match = _DICTATED.search(clause.source, clause.tokens[0].start)
    if not match or clause.source[match.end()] in "\"“'‘":
        return None
    return (
        None
        if re.search(r"[.?!] ", clause.source[clause.tokens[-1].end : match.start()])
        else match.end()
    )


def free_text(
    field: Field, tool: ToolSketch, clauses: list[Clause], dictated: str, values: Values
) -> Value | None:
    """Returns what the user said to pass on, or else what the request is about."""
    source, start, end = clauses[0].source, clauses[0].tokens[0].start, clauses[-1].tokens[-1].end
    has_body = any(other.kind == "text" for other in tool.fields)
    spans = [each.span for taken in values.values() for each in taken]
    if field.kind == "title" and tool.action and (titled := _TITLED.search(source, start, end)):
        stop = min([titled.end(1), *(at for at, _ in spans if at > titled.start(1))])
        prose = re.sub(r" (?:at|on|for|from)? ?$", "", source[titled.start(1) : stop])
    elif dictated and (field.kind == "text" or field.required or not has_body):
        prose = dictated
    elif field.required or (field.kind == "query" and not spans):
        prose = _topic(tool, [token for each in clauses for token in each.tokens], spans, source)
        # A subject will do for a body, and the reverse.
        others = (each[0].value for other, each in values.items() if other.kind in KINDS)
        prose = next(others, prose) if tool.action else prose
    else:
        return None
    prose = prose.strip(" \n,.?")[: int(min(field.schema.get("maxLength", 500), 500))]
    is_usable = prose and fits(field.schema, prose)
    return Value(prose, "These are your own words, passed on.", 1) if is_usable else None


def _topic(tool: ToolSketch, tokens: list[Token], used: list[tuple[int, int]], source: str) -> str:
    """Returns the longest stretch that no other field took, less the request's own words."""
    is_lookup = not tool.action and all(field.kind != "query" for field in tool.fields)
    own = (tool.known if is_lookup else tool.named) | words.stems(
        word for field in tool.fields for word in field.name
    )
    # "In the calendar" says where the thing goes, and is no part of it.
    own |= tool.described if tool.action else frozenset()
    stretches: list[list[Token]] = [[]]
    has_verb = False
    for token in tokens:
        if any(start < token.end and token.start < end for start, end in used):
            stretches.append([])
        elif not has_verb and token.stem in _VERBS | own:
            has_verb = True
            stretches[-1] *= not tool.action
        elif token.kind != "word" or (token.stem and token.stem not in own):
            is_padding = token.word in ("new", "quick", "web", "online") and not stretches[-1]
            stretches[-1] += [] if is_padding else [token]
    spans = [source[each[0].start : each[-1].end] for each in stretches if each]
    return max(spans, key=len, default="")
