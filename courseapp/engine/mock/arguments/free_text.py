"""Fields that take a stretch of the message: a body, a title or a query.

A text accounts for its words only as far as its bounds are clear. Quotation marks or a colon settle
them. Any other text accounts for the words that name things and for a few listed small ones. The
rest, such as "in" in "saying yes in French", may be meant for the model and stay left over.
"""

import re
from dataclasses import replace
from itertools import chain, groupby, takewhile

from courseapp.engine.mock.arguments.evidence import ENOUGH, GUESS, Value
from courseapp.engine.mock.arguments.filling import Reading, Values, tokens_of
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import Clause, Field, Token, ToolSketch, words
from courseapp.engine.mock.reading.fields import PROSE
from courseapp.engine.mock.reading.lexing import EDGE

MAX_LENGTH = 500

_DICTATED = re.compile(
    r"(?i)(?:\b(?:saying|that says|to say|and say|because|that(?= (?:i|we|the|it)\b)"
    r"|(?:and |to )?(?:tell(?:ing)? (?:him|her|them)|let(?:ting)? (?:him|her|them) know)"
    r"|(?:and )?(?:with )?(?:the )?body)(?: that)?:?|(?<!subject)(?<!title):)\s+(?=\S)"
)
_NEXT_REQUEST = re.compile(r"(?i)(?:[.?!]|,? and|,)\s+(?=(?:then|also)\b)|\Z")


def dictation(tool: ToolSketch, clause: Clause, message: list[Clause]) -> Value | None:
    """Return the words to pass on, if the tool takes some: those after "saying" or a colon."""
    tokens = [token for other in message for token in other.tokens]
    if not (match := _marker(tool, clause, tokens)):
        return None
    end = next(_NEXT_REQUEST.finditer(match.string, match.end())).start()
    marker = [token for token in tokens if match.start() <= token.start < match.end()]
    said = [token for token in tokens if match.end() <= token.start < end]
    # A further clause may be for the model: "but wait until Friday", "and cc Sam".
    later = [t for c in message if match.end() < c.tokens[0].start < end for t in c.tokens]
    doubts = [token for token in later if token.word not in words.FILLER]
    if ":" not in match[0]:
        doubts += [t for t in said if not _is_plain(t, words.IN_SENTENCE) and t not in doubts]
    return passed_on(said, marker, doubts)


def _is_plain(token: Token, allowed: frozenset[str]) -> bool:
    """Tell "milk" and "morning run" from "tomorrow", "Sarah's", "hourly" and "two calls"."""
    if token.is_value:
        is_count = token.unit == "time" or (token.kind == "number" and token.has_noun)
        return token.kind in ("code", "number", "path", "quoted", "url") and not is_count
    if token.word in allowed or (token.word == "with" and token.after.is_capitalised):
        return True
    is_other = token.word in words.SCHEDULING or token.text.endswith(("'s", "’s", "ly"))
    return bool(token.stem) and (token.is_content or token.after.is_content) and not is_other


def _marker(tool: ToolSketch, clause: Clause, tokens: list[Token]) -> re.Match[str] | None:
    kinds = {field.kind for field in tool.fields if field.required or field.kind in PROSE}
    # An event's date may follow its title, so that is never taken word for word.
    takes_text = tool.action and ("text" in kinds or ("title" in kinds and "date" not in kinds))
    for match in _DICTATED.finditer(clause.first.source, clause.first.start) if takes_text else ():
        is_quoted = any(t.kind == "quoted" and t.start <= match.end() < t.end for t in tokens)
        is_apart = re.search(r"[.?!] ", match.string[clause.tokens[-1].end : match.start()])
        is_reason = match[0].lower().startswith("because") and "reason" not in tool.known
        if not (is_quoted or is_apart or is_reason):
            return match
    return None


def passed_on(tokens: list[Token], marker: list[Token], doubts: list[Token]) -> Value | None:
    if not tokens:
        return None
    text = tokens[0].source[tokens[0].start : tokens[-1].end]
    source = "These are your own words, passed on."
    return Value(text, source, ENOUGH, tuple(tokens), tuple(marker), tuple(doubts))


def free_texts(reading: Reading, dictated: Value | None = None) -> Values:
    """Return what the user said to pass on, or else what the request is about."""
    texts = {field: found[0] for field, found in reading.values.items() if field.kind in PROSE}
    free = [field for field in reading.tool.fields if field.kind in PROSE and field not in texts]
    if free and dictated:
        texts[min(free, key=lambda field: (not field.required, field.kind != "text"))] = dictated
    titled = sorted((f for f in free if f not in texts), key=lambda field: field.kind == "text")
    if titled and (topic := _topic(reading)) and _is_wanted(titled[0], topic):
        texts[titled[0]] = topic
    # A subject will do for a body, and the reverse.
    for field in free if texts else ():
        if field.required:
            texts.setdefault(field, next(iter(texts.values())))
    fitted = {field: _fitted(texts[field], field) for field in free if field in texts}
    return {field: [text] for field, text in fitted.items() if fits(field.schema, text.value)}


def _is_wanted(field: Field, topic: Value) -> bool:
    return (
        field.required or field.kind == "query" or (field.kind == "title" and bool(topic.helpers))
    )


def _fitted(text: Value, field: Field) -> Value:
    cut = text.value[: int(min(field.schema.get("maxLength", MAX_LENGTH), MAX_LENGTH))]
    return text if cut == text.value else replace(text, value=cut, weight=GUESS)


def _topic(reading: Reading) -> Value | None:
    """Return the longest stretch that no other field took, less the request's own words."""
    tool, tokens = reading.tool, [token for clause in reading.clauses for token in clause.tokens]
    verb = next((token for token in tokens if _is_verb(token, tool)), None)
    padding = {token for token in tokens if token is verb or _is_padding(token, tool)}
    taken = tokens_of(chain(*reading.values.values()))
    # What comes before the verb in its clause only leads up to it.
    lead = verb.before if verb and tool.action else EDGE
    while lead is not EDGE:
        taken.add(lead)
        lead = lead.before
    runs = (list(run) for is_taken, run in groupby(tokens, taken.__contains__) if not is_taken)
    found = filter(None, (_title(run, padding, tool) for run in runs))
    text = max(found, key=lambda text: (bool(text.helpers), len(text.tokens)), default=None)
    if not text or text.helpers or (verb and _introduces_a_title(verb, tokens, tool)):
        return text
    return replace(text, weight=GUESS)


def _is_verb(token: Token, tool: ToolSketch) -> bool:
    verbs = tool.verbs or words.synonyms(["search"])
    return token.stem in verbs or (bool(token.stem) and token.after.word == "me")


def _is_padding(token: Token, tool: ToolSketch) -> bool:
    own = tool.named.union(words.CONTAINERS, *(words.stems(field.name) for field in tool.fields))
    # A synonym of the name may be part of a title or a query, as in "team meeting".
    may_be_part = tool.action or any(field.kind == "query" for field in tool.fields)
    is_synonym = token.stem in tool.known and (not may_be_part or token.after.word == "for")
    is_spoken = token.text.istitle() or (
        token.word in words.OPENERS - {"please"} and token.after.stem
    )
    is_empty = token.is_empty and not (
        is_spoken and token.before.stem in tool.named and token.word != "i"
    )
    return is_empty or token.stem in own or is_synonym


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
    if tool.action:
        title = list(takewhile(lambda t: t.word != "and" or t.after.word not in words.VERBS, title))
    while (
        title and title[-1] in padding and title[-1].word not in ("back", "it", "off", "out", "up")
    ):
        title.pop()
    allowed = words.IN_MARKED_TITLE if marker else words.IN_TITLE
    return passed_on(title, marker, [token for token in title if not _is_plain(token, allowed)])
