"""The things in a clause that could be a value, each with the words around it."""

import re
from dataclasses import dataclass
from itertools import takewhile

from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.lexing import Token

MAX_MENTIONS = 60

_PARTICLES = words.vocabulary("da de del la le of upon van von")
_SKIPPED = words.LABELS | words.vocabulary("is was")
_POINTING = words.vocabulary("first last no other second that the third this which")
_LINKING = words.vocabulary("has is lives was works")
_STEPS = words.vocabulary("colder cooler down higher hotter less louder lower quieter up warmer")
_POSSESSIVE = re.compile(r"['’]s$")


@dataclass(slots=True, eq=False)
class Mention:
    # A token's kind of value; or `name` for capitalised words, and `phrase` for others.
    kind: str
    text: str
    start: int
    end: int
    # The word before it, and the preposition that governs it: "the" and "in" for "in the US".
    before: str = ""
    preposition: str = ""
    # The stem of what the clause calls it: `order` in "order 1042" and "order number is 1042".
    label: str = ""
    # The label says outright whose number it is: "my phone number is".
    is_titled: bool = False
    # The word after it.
    after: str = ""
    is_before_name: bool = False
    currency: str | None = None
    # The number is a step from the present value: "up by 2", "2 degrees warmer".
    is_step: bool = False


def find_mentions(clause: Clause, known: frozenset[str]) -> list[Mention]:
    """Returns them in order. Words whose stems are `known` describe a tool, and are no value."""
    tokens, found, index = clause.tokens, list[Mention](), 0
    shouted = clause.source.isupper()
    while index < len(tokens) and len(found) < MAX_MENTIONS:
        token = tokens[index]
        if token.kind == "word" and not token.stem and token.text.islower():
            index += 1
            continue
        kind, last = _kind(clause, index, known, shouted), index
        while kind in ("name", "phrase") and (step := _goes_on(clause, last, kind, known, shouted)):
            last += step
        if kind:
            found.append(mention_at(clause, kind, index, last))
        index = last + 1
    return found


def mention_at(clause: Clause, kind: str, first: int, last: int) -> Mention:
    tokens = clause.tokens
    start, end = tokens[first].start, tokens[last].end
    text = tokens[first].text if first == last else clause.source[start:end]
    mention = Mention(kind, text, start, end, currency=tokens[first].currency)
    lead = tokens[max(first - 4, 0) : first][::-1]
    if lead:
        mention.before = lead[0].word
        governor = lead[1] if len(lead) > 1 and lead[0].word in words.DETERMINERS else lead[0]
        mention.preposition = governor.word
        mention.label = next((each.stem for each in lead if each.word not in _SKIPPED), "")
        nearest = takewhile(lambda each: each.word in _SKIPPED, lead)
        mention.is_titled = bool(mention.label) and any(t.word in words.LABELS for t in nearest)
    if last + 1 < len(tokens):
        # In "for 2 tomorrow", the number does not count tomorrows.
        is_when = kind == "number" and tokens[last + 1].kind in ("date", "time")
        mention.after = "" if is_when else tokens[last + 1].word
        mention.is_before_name = _is_capitalised(tokens, last + 1)
    if [each.word for each in tokens[last + 1 : last + 3]] == ["of", "us"]:
        mention.after = "people"
    if kind == "number":
        spelt = words.currency(mention.after) or words.currency(mention.before)
        mention.currency = mention.currency or spelt
        mention.is_step = _is_step(lead, tokens[last + 1 : last + 3])
    return mention


def _is_step(lead: list[Token], following: list[Token]) -> bool:
    """`lead` holds the words before the number, the nearest first."""
    before = [each.word for each in lead[:2]]
    if before[:1] in (["by"], ["down"], ["up"]):
        return before != ["up", "set"]
    return before[:1] != ["to"] and any(each.word in _STEPS for each in following)


def without_possessive(mention: Mention) -> str:
    """Returns Falmouth for "Falmouth's tide", but Luigi's for "at Luigi's for two"."""
    after = mention.after
    owns = after.isalpha() and after not in words.EMPTY and after not in words.COMMON
    return _POSSESSIVE.sub("", mention.text) if owns else mention.text


def _kind(clause: Clause, index: int, known: frozenset[str], shouted: bool) -> str:
    token = clause.tokens[index]
    if token.kind == "identifier":
        return ""
    if token.kind != "word":
        return "" if token.word == "one" and _is_pronoun(clause.tokens, index) else token.kind
    is_first = index == 0 and clause.opens_sentence and "and" not in clause.joints
    is_first = is_first and not _leads_a_name(clause.tokens)
    is_plain = shouted or is_first or not token.text[0].isupper()
    if not shouted and token.text.isupper() and len(token.text) > 1:
        return "" if token.stem in known or token.word in ("id", "ok", "asap", "not") else "name"
    if token.text == "The" and not is_plain and _is_capitalised(clause.tokens, index + 1):
        return "name"
    if not token.stem or token.text == "%":
        return ""
    if not is_plain:
        is_label = token.stem in known and not _is_capitalised(clause.tokens, index - 1)
        return "" if is_label and clause.source.istitle() else "name"
    if token.stem in known:
        return ""
    if token.word in words.COMMON:
        # "new york" is a place, though "new" alone is not.
        then = index + 1 < len(clause.tokens) and _kind(clause, index + 1, known, shouted)
        return str(then) if token.word == "new" and then in ("name", "phrase") else ""
    following = clause.tokens[index + 1].word if index + 1 < len(clause.tokens) else ""
    if token.text.istitle() and following in _LINKING:
        return "name"
    return "name" if _is_capitalised(clause.tokens, index + 1) and _is_subject(clause) else "phrase"


def _leads_a_name(tokens: list[Token]) -> bool:
    """Whether the first word is part of a name such as "Rio de Janeiro", and not "Price of Tea"."""
    return _is_capitalised(tokens, 2) and tokens[1].text in _PARTICLES - {"of"}


def _is_subject(clause: Clause) -> bool:
    """Whether the first word starts a name, as in "San Diego weather", and is not a verb."""
    first = clause.tokens[0]
    third = clause.tokens[2].word if len(clause.tokens) > 2 else "is"
    is_short = len(first.word) <= 3 or third in _LINKING or third.endswith("ed")
    return first.text[0].isupper() and is_short and first.word not in words.CREATIVE


def _is_capitalised(tokens: list[Token], index: int) -> bool:
    return 0 < index < len(tokens) and bool(tokens[index].stem) and tokens[index].text.istitle()


def _is_pronoun(tokens: list[Token], index: int) -> bool:
    before = tokens[index - 1] if index else None
    after = tokens[index + 1 : index + 2]
    counts = any(each.stem and each.word not in words.COMMON - {"night", "week"} for each in after)
    if before is None:
        return not counts and len(tokens) > 1
    return before.word in _POINTING or not (counts or before.word == "for")


def _goes_on(clause: Clause, last: int, kind: str, known: frozenset[str], shouted: bool) -> int:
    """Returns how many more tokens belong to the same name: two in "Rio de Janeiro"."""
    tokens = clause.tokens
    if last + 1 >= len(tokens) or clause.source[tokens[last].end : tokens[last + 1].start] != " ":
        return 0
    if kind == "name" and re.match(r"d['’][A-Z]", tokens[last + 1].text):
        return 1
    if kind == "name" and tokens[last + 1].word in _PARTICLES:
        return 2 * _is_capitalised(tokens, last + 2)
    if kind == "phrase" and _POSSESSIVE.search(tokens[last].text):
        return 0
    return int(_kind(clause, last + 1, known, shouted) == kind)
