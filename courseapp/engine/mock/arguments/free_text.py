"""Fields that take a stretch of the message: a body, a title or a query."""

import re
from dataclasses import replace
from itertools import chain, groupby, takewhile

from courseapp.engine.mock.arguments.evidence import ENOUGH, GUESS, Value
from courseapp.engine.mock.arguments.filling import Reading, Values, tokens_of
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import Clause, Token, ToolSketch, words
from courseapp.engine.mock.reading.fields import PROSE

MAX_LENGTH = 500

_DICTATED = re.compile(
    r"(?i)(?:\b(?:saying|that says|to say|and say|because|that(?= (?:i|we|the|it)\b)"
    r"|(?:and |to )?(?:tell(?:ing)? (?:him|her|them)|let(?:ting)? (?:him|her|them) know)"
    r"|(?:and )?(?:with )?(?:the )?body)(?: that)?:?|(?<!subject)(?<!title):)\s+(?=\S)"
)
_NEXT_REQUEST = re.compile(r"(?i)(?:[.?!]|,? and|,)\s+(?=(?:then|also)\b)|\Z")


def dictation(tool: ToolSketch, clause: Clause, message: list[Clause]) -> Value | None:
    """Return the words to pass on, if the tool takes some: those after "saying" or a colon."""
    source, tokens = clause.first.source, [token for other in message for token in other.tokens]
    takes_text = tool.action and any(field.kind in ("text", "title") for field in tool.fields)
    for match in _DICTATED.finditer(source, clause.first.start) if takes_text else ():
        is_quoted = any(t.kind == "quoted" and t.start <= match.end() < t.end for t in tokens)
        if not is_quoted and not re.search(
            r"[.?!] ", source[clause.tokens[-1].end : match.start()]
        ):
            end = next(_NEXT_REQUEST.finditer(source, match.end())).start()
            marker = [token for token in tokens if match.start() <= token.start < match.end()]
            return passed_on([t for t in tokens if match.end() <= t.start < end], marker)
    return None


def passed_on(tokens: list[Token], marker: list[Token]) -> Value | None:
    if not tokens:
        return None
    text = tokens[0].source[tokens[0].start : tokens[-1].end]
    return Value(text, "These are your own words, passed on.", ENOUGH, tuple(tokens), tuple(marker))


def free_texts(reading: Reading, dictated: Value | None = None) -> Values:
    """Return what the user said to pass on, or else what the request is about."""
    fields = [f for f in reading.tool.fields if f.kind in PROSE and f not in reading.values]
    texts = {}
    if fields and dictated:
        texts[min(fields, key=lambda field: (not field.required, field.kind != "text"))] = dictated
    rest = [
        field for field in fields if field not in texts and (field.required or field.kind != "text")
    ]
    if rest and (topic := _topic(reading)):
        field = min(rest, key=lambda field: field.kind == "text")
        texts |= {field: topic} if field.required or topic.helpers or field.kind == "query" else {}
    # A subject will do for a body, and the reverse.
    for field in (field for field in fields if field.required and texts):
        texts.setdefault(field, next(iter(texts.values())))
    values = {}
    for field, text in texts.items():
        cut = text.value[: int(min(field.schema.get("maxLength", MAX_LENGTH), MAX_LENGTH))]
        if fits(field.schema, cut):
            values[field] = [text if cut == text.value else replace(text, value=cut, weight=GUESS)]
    return values


def _topic(reading: Reading) -> Value | None:
    """Return the longest stretch that no other field took, less the request's own words."""
    tool, tokens = reading.tool, [token for clause in reading.clauses for token in clause.tokens]
    is_search = any(field.kind == "query" for field in tool.fields)
    own = tool.named | words.stems(word for field in tool.fields for word in field.name)
    own = words.CONTAINERS | (own if tool.action or is_search else tool.known)
    verbs = tool.verbs or words.synonyms(["search"])
    verb = next((t for t in tokens if t.stem in verbs or (t.stem and t.after.word == "me")), None)
    padding = {t for t in tokens if t is verb or t.stem in own or t.is_empty}
    taken = tokens_of(chain(*reading.values.values()))
    taken.update(
        (t for c in reading.clauses if verb in c.tokens for t in c.tokens if t.start < verb.start)
        if verb and tool.action
        else ()
    )
    runs = [list(run) for is_taken, run in groupby(tokens, taken.__contains__) if not is_taken]
    found = [text for run in runs if (text := _title(run, padding, tool))]
    text = max(found, key=lambda text: (bool(text.helpers), len(text.tokens)), default=None)
    if not text or text.helpers or (verb and _introduces_a_title(verb, tokens, tool)):
        return text
    return replace(text, weight=GUESS)


def _introduces_a_title(verb: Token, tokens: list[Token], tool: ToolSketch) -> bool:
    """Tell "add yoga" from "book a flight". An email's body is never just what is left."""
    if any(field.kind == "text" and field.required for field in tool.fields[1:]):
        return False
    nouns = (tool.named | tool.like_named) - tool.verbs
    is_diary = "event" in tool.known and verb.word in ("add", "create", "put", "schedule", "setup")
    return is_diary or any(token.stem in nouns for token in tokens)


def _title(run: list[Token], padding: set[Token], tool: ToolSketch) -> Value | None:
    """Return the words of a stretch that may be a title, with the word that marks them as one."""
    lead = list(takewhile(padding.__contains__, run))
    markers = [t for t in lead if t.word == "to" and (t.before.word == "me" or t.before.stem)]
    marker = (markers + [t for t in run if t.word in words.TITLING])[:1] if tool.action else []
    title = run[run.index(marker[0]) + 1 :] if marker else run[len(lead) :]
    if tool.action and not (marker and marker[0].word == "to"):
        title = list(takewhile(lambda token: not _ends_a_title(token, tool), title))
    while (
        title and title[-1] in padding and title[-1].word not in ("back", "it", "off", "out", "up")
    ):
        title.pop()
    return passed_on(title, marker)


def _ends_a_title(token: Token, tool: ToolSketch) -> bool:
    is_timed = any(field.kind in ("date", "time") for field in tool.fields)
    is_moment = token.kind in ("date", "time", "unreadable") or token.unit == "time"
    # "Issue 17" is one that exists.
    is_key = token.kind in ("code", "number") and token.before.stem in tool.named
    is_next = token.word == "and" and token.after.word in words.VERBS
    is_hedge = token.word in words.SCHEDULING or token.is_negative
    return is_hedge or is_next or is_key or (is_timed and is_moment)
