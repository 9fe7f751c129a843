"""Giving each of a tool's fields the value in the user's words that has the best evidence."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from courseapp.engine.mock.arguments.evidence import (
    BUSINESSES,
    Context,
    Evidence,
    has_form,
    has_role,
    spelt,
    weigh,
)
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import EACH, Field
from courseapp.engine.mock.reading.lexing import find_sums
from courseapp.engine.mock.reading.mentions import Mention, find_mentions, mention_at
from courseapp.engine.schemas.budget import time_left
from courseapp.engine.wire import jsontext

_LIST_GAP = re.compile(
    r"(?i)(?:s?\s*(?:,|&|\band\b|\bor\b|\bvs\b\.?|\bversus\b|\bplus\b|\bthen\b|\bas well as\b))+"
    r"\s*(?:[a-z]+ ){0,2}#?"
)
_ASSIGNMENT = re.compile(
    r"(?<!\w)(?:(?P<key>\w+) ?= ?|(?P<declared>[a-z]+_\w+) (?!(?:is|of|for|to|and)\b))"
    r"""(?=(?P<value>"[^"]*"|'[^']*'|[^\s,;)]*\w))"""
)
_LITERAL = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]{1,15})?")
_DENYING = words.vocabulary("disable exclude excluding no non not without")
_MORNING = words.stems(words.split("alarm breakfast morning wake"))
_EVENING = words.stems(words.split("dinner evening night restaurant tonight"))
_SWITCHES = words.vocabulary("enabled on power state")


@dataclass(frozen=True, slots=True)
class Value:
    value: Any
    # A sentence that says where it came from.
    source: str
    weight: float = 0
    # Where the message has it.
    span: tuple[int, int] = (0, 0)


# Several values for one field mean several calls, or several items if it is in an array.
Values = dict[Field, list[Value]]
_Claim = tuple[Evidence, Field, Mention]


def fill(fields: list[Field], clauses: list[Clause], context: Context, today: date) -> Values:
    """Returns the values that these clauses of one message give. Free text is left for later."""
    if not fields or not clauses:
        return {}
    time_left()
    source = clauses[0].source
    mentions = [each for clause in clauses for each in _mentions(clause, fields, context)]
    if any(BUSINESSES.intersection(field.name) for field in fields):
        mentions = _with_trade_names(mentions, source)
    claims = [each for f in fields if f.options for c in clauses for each in _options(f, c)]
    if claims:
        mentions = [each for each in mentions if not any(_is_within(each, c[2]) for c in claims)]
    unlisted = [field for field in fields if field.kind != "enum"]
    claims += [(e, f, m) for f in unlisted for m in mentions if (e := weigh(f, m, context))]
    times = [each.text for each in mentions if each.kind == "time"]
    values: Values = {}
    for field, taken in _assign(claims, fields, source).items():
        for evidence, _, mention in taken:
            said = f"You wrote “{source[mention.start : mention.end]}”, {evidence.reason}."
            value = _value(field, mention, today, times)
            span = (mention.start, mention.end)
            values.setdefault(field, []).append(Value(value, said, evidence.weight, span))
        times = times[1:] or times if field.kind == "datetime" else times
    for field in fields:
        if field.kind == "boolean" and (flag := _flag(field, clauses, context)):
            values[field] = [flag]
    return _with_assignments(values, fields, clauses) if "=" in source or "_" in source else values


def _with_assignments(values: Values, fields: list[Field], clauses: list[Clause]) -> Values:
    """Lets "x=17" or "order_id 1042" overrule whatever else was found."""
    start, end = clauses[0].tokens[0].start, clauses[-1].tokens[-1].end
    by_key = {field.path[-1]: field for field in fields}
    for match in _ASSIGNMENT.finditer(clauses[0].source, start, end):
        if (field := by_key.get(match["key"] or match["declared"])) is None:
            continue
        text = match["value"].strip("\"'")
        options = [text, *([jsontext.load(text)] if _LITERAL.fullmatch(text) else [])]
        for value in [each for each in options if fits(field.schema, each)][:1]:
            within = range(match.start(), match.end("value"))
            values = {f: taken for f, taken in values.items() if taken[0].span[0] not in within}
            span = (within.start, within.stop)
            values[field] = [Value(value, f"You gave it by name, as “{text}”.", 9, span)]
    return values


def _mentions(clause: Clause, fields: list[Field], context: Context) -> list[Mention]:
    found = find_mentions(clause, context.tool.known.union(*[f.about for f in context.identifiers]))
    kinds = {field.kind for field in fields}
    if "sum" in kinds:
        sums = find_sums(clause.source, max(clause.tokens[0].start - 3, 0), len(clause.source))
        found += [
            Mention("sum", s.text, s.start, s.end) for s in sums if s.start < clause.tokens[-1].end
        ]
    if "currency" in kinds:
        signed = [each for each in found if clause.source[each.start] in "£$€"]
        found = [replace(each, kind="sign", end=each.start) for each in signed] + found
    if not kinds.isdisjoint(("time", "datetime")):
        found = [each for mention in found for each in _with_hour(mention, clause, context.tool)]
    return _with_spaced_codes(found, fields, clause.source) if "id" in kinds else found


def _with_hour(mention: Mention, clause: Clause, tool: ToolSketch) -> list[Mention]:
    """Reads "at 7" and "7:30" as times, in the half of the day that the words suggest."""
    said = clause.source[mention.start : mention.end]
    is_hour = mention.kind == "number" and mention.before == "at" and mention.text.isdigit()
    if not (is_hour or re.fullmatch(r"\d:\d\d", said)) or int(mention.text[:2]) > 23:
        return [mention]
    hour, _, minute = mention.text.partition(":")
    about = tool.known | words.stems(words.split(clause.source))
    first_morning_hour = 0 if about & _MORNING else 11 if about & _EVENING else 8
    text = f"{int(hour) + 12 * (0 < int(hour) < first_morning_hour):02}:{minute or '00'}"
    return [replace(mention, kind="time", text=text), *[mention] * is_hour]


def _with_trade_names(mentions: list[Mention], text: str) -> list[Mention]:
    """Joins the parts of "Bar & Grill", "The Rose and Crown" and "Cafe 21"."""
    joined = mentions[:1]
    for mention in mentions[1:]:
        last, gap = joined[-1], text[joined[-1].end : mention.start]
        is_paired = gap == " & " or (gap == " and " and last.text.startswith("The "))
        is_numbered = gap == " " and mention.kind == "number" and mention.after in ("for", "on")
        is_open = last.kind == "name" and not re.search("['’]s$", last.text)
        if is_open and (is_numbered or (is_paired and mention.kind == "name")):
            whole = text[last.start : mention.end]
            joined[-1] = replace(last, text=whole, end=mention.end, after=mention.after)
        else:
            joined.append(mention)
    return joined


def _with_spaced_codes(mentions: list[Mention], fields: list[Field], text: str) -> list[Mention]:
    """Joins a name and a number that are one identifier: "BA 117" is BA117."""
    fields = [each for each in fields if each.kind == "id" and each.schema["type"] == "string"]
    joined = mentions[:1]
    for mention in mentions[1:]:
        last = joined[-1]
        is_pair = re.fullmatch(r"[A-Za-z]{1,3} \d{1,8}", text[last.start : mention.end])
        if fields and is_pair and not mention.currency:
            spellings = [
                replace(last, kind="code", text=last.text + gap + mention.text, end=mention.end)
                for gap in ("", "-", " ")
            ]
            alike = (each for each in spellings if any(has_form(f, each) for f in fields))
            # In "PO 1042", an example such as 1043 shows that only the number is wanted.
            is_bare = last.text.islower() or any(has_form(field, mention) for field in fields)
            if code := next(alike, None if is_bare else spellings[0]):
                joined[-1] = code
                continue
        joined.append(mention)
    return joined


def _options(field: Field, clause: Clause) -> list[_Claim]:
    """Finds the declaration's own values, or the words that it gives for them."""
    text = clause.source.lower()
    if not any(stem in text or stem in clause.senses for stem in field.option_stems):
        return _options_in_other_words(field, clause)
    said = [
        (index, words.stem(part))
        for index, token in enumerate(clause.tokens)
        for part in re.split("[-_]", token.word)
    ]
    stems, claims = [stem for _, stem in said], []
    for option, value in field.options.items():
        wanted = [words.stem(word) for word in option]
        for at in (n for n in range(len(stems)) if stems[n : n + len(wanted)] == wanted):
            mention = mention_at(clause, "option", said[at][0], said[at + len(wanted) - 1][0])
            if mention.before not in _DENYING:
                mention.text = str(value)
                reason = f"which the declaration {'lists' if field.kind == 'enum' else 'explains'}"
                claims.append((Evidence(5 + 2 * has_role(field, mention), reason), field, mention))
    return claims or _options_in_other_words(field, clause)


def _options_in_other_words(field: Field, clause: Clause) -> list[_Claim]:
    """Finds `multiply` in "6 times 7"."""
    for option, value in field.options.items() if field.required else ():
        stems = thesaurus.suggesting([words.stem(option[0])]) if len(option) == 1 else frozenset()
        for sense in sorted(stems & clause.senses.keys()):
            said = clause.senses[sense]
            mention = Mention("option", str(value), said[0].start, said[0].end)
            return [(Evidence(4.5, f"which suggests {value}"), field, mention)]
    return []


def _flag(field: Field, clauses: list[Clause], context: Context) -> Value | None:
    about = field.about - context.tool.named - {words.stem("include")}
    for clause in clauses:
        for index, token in enumerate(clause.tokens):
            said, span = f"You wrote “{token.text}”.", (token.start, token.end)
            if token.word in ("on", "off") and not _SWITCHES.isdisjoint(field.name):
                return Value(token.word == "on", said, 3, span)
            if token.stem in about:
                lead = clause.tokens[max(index - 2, 0) : index]
                is_denied = any(each.is_negative or each.word in _DENYING for each in lead)
                return Value(not is_denied, said, 3, span)
    return None


def _assign(claims: list[_Claim], fields: list[Field], text: str) -> dict[Field, list[_Claim]]:
    """Settles the best claims first. Among equals, fields take values in order."""
    if len(claims) == 1:
        return {claims[0][1]: claims}
    claims.sort(key=lambda claim: -claim[0].weight)
    chosen: dict[Field, list[_Claim]] = {}
    spent: set[tuple[int, int]] = set()
    item = [field for field in fields if EACH in field.path[:-1]]
    for claim in claims:
        _, field, mention = claim
        # Each object in an array takes its own values: "2 pizzas and 3 colas".
        is_item = len(item) > 1 and field in item
        if (mention.start, mention.end) in spent or (field in chosen and not is_item):
            continue
        # "Add 2 and 3" has a field for each; "orders 1042 and 1043" is a list.
        rivals = (f for f in fields if f.required and f not in chosen and f.kind == field.kind)
        run = [claim]
        if not is_item and not any(rival is not field for rival in rivals):
            free = [c for c in claims if c[1] is field and (c[2].start, c[2].end) not in spent]
            run = _listed(claim, sorted(free, key=lambda c: c[2].start), text)
        spent |= {(each[2].start, each[2].end) for each in run}
        run = [*chosen.get(field, ()), *_with_regions(run, text)]
        chosen[field] = sorted(run, key=lambda c: c[2].start)
        if field.kind == "datetime" and mention.kind == "date":
            # Its time of day is the first that is left.
            times = sorted((c[2].start, c[2].end) for c in claims if c[2].kind == "time")
            spent.update([span for span in times if span not in spent][:1])
    return chosen


def _listed(first: _Claim, others: list[_Claim], text: str) -> list[_Claim]:
    """Returns the claim, with those that stand in a list with it."""
    run = [first]
    for other in others:
        if other[2].start >= run[-1][2].end and _adjoin(run[-1][2], other[2], text):
            run += [other] if other is not first else []
    for other in reversed(others):
        if other[2].end <= run[0][2].start and _adjoin(other[2], run[0][2], text):
            run = [other, *run] if other is not first else run
    return run


def _adjoin(first: Mention, second: Mention, text: str) -> bool:
    if {first.kind, second.kind} == {"name", "phrase"} and text[first.start].islower() != text[
        second.start
    ].islower():
        return False
    if {first.kind, second.kind} == {"date", "time"}:
        return False
    is_spaced = first.kind == second.kind == "code" and text[first.end : second.start] in " /"
    return is_spaced or _LIST_GAP.fullmatch(text, first.end, second.start) is not None


def _with_regions(run: list[_Claim], text: str) -> list[_Claim]:
    """Makes two places, not four, of "Paris, France and Austin, TX"."""
    gaps = [text[a[2].end : b[2].start] == ", " for a, b in pairwise(run)]
    is_paired = not len(run) % 2 and gaps == ([True, False] * len(run))[: len(gaps)]
    if not is_paired or run[0][2].kind not in ("name", "phrase") or run[0][2].text.isupper():
        return run
    return [
        (evidence, field, replace(town, text=text[town.start : region.end], end=region.end))
        for (evidence, field, town), (_, _, region) in zip(run[::2], run[1::2], strict=True)
    ]


def _is_within(mention: Mention, option: Mention) -> bool:
    return option.start <= mention.start and mention.end <= option.end


def _value(field: Field, mention: Mention, today: date, times: list[str]) -> Any:
    if mention.kind == "option":
        return next(each for each in field.options.values() if str(each) == mention.text)
    if field.kind != "datetime":
        return spelt(field, mention)
    if mention.kind == "time":
        return f"{today}T{mention.text}:00Z"
    return f"{mention.text}T{times[0] if times else '09:00'}:00Z"
