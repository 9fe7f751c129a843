"""Giving each of a tool's fields the value in the prompt that suits it best."""

import re
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise
from typing import Any

from courseapp.engine.mock.arguments.free_text import SAID, free_text
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.declarations import EACH, Field, ToolSketch
from courseapp.engine.mock.reading.idioms import CURRENCIES
from courseapp.engine.mock.reading.mentions import Mention, find_mentions, find_sums, place
from courseapp.engine.schemas.budget import time_left

# Several values for one field mean several calls, or several items if it is in an array.
Values = dict[Field, list[Any]]

# How well each kind of mention suits each kind of field.
_SUITS: dict[str, dict[str, float]] = {
    "date": {"date": 5},
    "datetime": {"date": 5, "time": 4},
    "email": {"email": 5},
    "id": {"code": 4, "number": 3, "quoted": 2, "name": 0.9},
    "integer": {"number": 3},
    "name": {"name": 3, "quoted": 3, "code": 2, "phrase": 1.5, "opener": 0.5}
    | dict.fromkeys(("address", "email", "path"), 1.6),
    "number": {"number": 3},
    "path": {"path": 5, "quoted": 3, "phrase": 0.5},
    "query": {"quoted": 4},
    "sum": {"sum": 5, "quoted": 2},
    "text": {"quoted": 4},
    "time": {"time": 5},
    "title": {"quoted": 4},
    "url": {"url": 5, "path": 2},
}
# The word before a value says which field it is for.
_CUES = [
    (words.vocabulary(fields), words.vocabulary(cues))
    for fields, cues in {
        "from origin source start departure pickup checkin base": "from between",
        "to destination target end recipient dest dropoff checkout": "to into until",
        "target language lang": "in into to",
        "city location place town country harbour timezone": "in at near",
        "attendee attendees participants": "with",
        "assignee": "to",
        "b y divisor factor": "by",
        "guests party people seats size": "for of",
        "max maximum budget": "under below than",
        "min minimum": "over above least",
        "limit count": "top first last",
        "name title": "called named titled",
        "name": "under",
    }.items()
]
MONEY = words.vocabulary("amount price total cost budget")
_MONEY_CODES = frozenset(CURRENCIES.values())
_SPACED_CODE = re.compile(r"[A-Z]{2,3} \d{1,8}")
_HOSTS = words.vocabulary("domain host hostname")
_LIST_GAP = re.compile(r"(?i)(?:\s*(?:,|&|\band\b|\bor\b|\bvs\b\.?|\bversus\b))+\s*(?:\w+ ){0,2}#?")
_DENIED = re.compile(r"(?i)(?:\b(?:no|not|non|without|exclude|excluding|disable)|n't)\W+(?:\w+ )?$")


@dataclass(frozen=True, slots=True)
class Setting:
    """What stays the same for every tool in one request."""

    today: date
    # Stems that name some tool's identifier, such as `order`.
    labels: frozenset[str]
    fields: tuple[Field, ...]


def fill(tool: ToolSketch, text: str, setting: Setting) -> Values:
    if not tool.fields:
        return {}
    kinds = {field.kind for field in tool.fields}
    values, free = _fill_choices(tool, text)
    said = SAID.search(free) if kinds & {"text", "title"} else None
    mentions = find_mentions(free[: said.start(1)] if said else free, tool.known, setting.today)
    if "id" in kinds:
        mentions = _with_spaced_codes(mentions, tool, text)
    mentions += find_sums(text) if "sum" in kinds else []
    open_fields = [field for field in tool.fields if field.kind in _SUITS]
    chosen = _assign(open_fields, mentions, setting, text)
    _more_items(chosen, mentions, setting)
    times = [m for m in mentions if m.kind == "time"]
    for field, taken in chosen.items():
        values[field] = [_value(field, mention, setting.today, times) for mention in taken]
    used = [mention for taken in chosen.values() for mention in taken]
    for field in open_fields:
        if field not in values and (prose := free_text(field, tool, text, said, used)):
            values[field] = [prose]
    return values


def named_loosely(field: Field, tool: ToolSketch, text: str) -> list[Any]:
    """A last resort for an identifier: asking for "kettles" beats asking for some other code."""
    mentions = find_mentions(text, tool.known | field.described)
    names = [mention.text for mention in mentions if mention.kind in ("name", "phrase")]
    return [name for name in names[:1] if fits(field.schema, name) and "format" not in field.schema]


def looks_like(field: Field, mention: Mention) -> bool:
    """Whether its form alone marks the value as meant for this field."""
    if field.kind in ("sum", "url", "email", "path"):
        return field.kind == mention.kind
    if mention.kind not in ("code", "number"):
        # A host's name has the form of a file's.
        return mention.kind in ("path", "address") and not _HOSTS.isdisjoint(field.name)
    if "pattern" in field.schema:
        return fits(field.schema, mention.text)
    return field.example is not None and _form(field.example) == _form(mention.text)


def _form(text: str) -> str:
    """`B2` is like `A7`, and `1043` like `1042`; a longer prefix such as `TRK` must be the same."""
    return re.sub(r"\d\d?", "9", re.sub(r"(?<![A-Z])[A-Z](?![A-Z])", "A", text.upper()))


def _with_spaced_codes(mentions: list[Mention], tool: ToolSketch, text: str) -> list[Mention]:
    """A name and a number may be one identifier: "BA 117" is BA117, or as a field spells it."""
    fields = [f for f in tool.fields if f.kind == "id" and f.schema["type"] == "string"]
    joined = mentions[:1]
    for mention in mentions[1:]:
        last = joined[-1]
        is_one = (last.kind, mention.kind) == ("name", "number") and last.text not in _MONEY_CODES
        if fields and is_one and _SPACED_CODE.fullmatch(text, last.start, mention.end):
            spellings = [
                replace(last, kind="code", text=last.text + gap + mention.text, end=mention.end)
                for gap in ("", "-", " ")
            ]
            alike = (each for each in spellings if any(looks_like(f, each) for f in fields))
            # In "PO 1042", an example such as 1043 shows that only the number is wanted.
            is_bare = any(looks_like(field, mention) for field in fields)
            if code := next(alike, None if is_bare else spellings[0]):
                joined[-1] = code
                continue
        joined.append(mention)
    return joined


def _fill_choices(tool: ToolSketch, text: str) -> tuple[Values, str]:
    """Enums and flags, and the text with the words that they used blanked out."""
    values: Values = {}
    fields = [field for field in tool.fields if field.kind == "enum"]
    spotted = {field: _options_in(field, text) for field in fields}
    pairs = [(field, mention) for field in fields for mention in spotted[field]]
    free = text
    for field, mention in sorted(pairs, key=lambda pair: -_cue(*pair)):
        if free[mention.start] != "\0" and field not in values:
            listed = _listed(mention, [m for m in spotted[field] if m is not mention], text)
            options = {str(option): option for option in field.schema["enum"][:500]}
            values[field] = [options[each.text] for each in listed]
            for each in listed:
                free = free[: each.start] + "\0" * (each.end - each.start) + free[each.end :]
    for field in tool.fields:
        if field.kind == "boolean" and (flag := _flag(field, tool, text)) is not None:
            values[field] = [flag]
    return values, free


def _options_in(field: Field, text: str) -> list[Mention]:
    time_left()
    found, lower = [], text.lower()
    for option in field.schema.get("enum", ())[:500]:
        spelt = str(option).lower().replace("_", " ")
        if option is None or not spelt or len(lower) != len(text):
            continue
        if spelt in lower or str(option).lower() in lower:
            pattern = re.escape(spelt).replace(r"\ ", "[ _-]")
            if match := re.search(rf"(?<![\w']){pattern}s?(?!\w)", lower):
                found.append(place(Mention("enum", str(option), *match.span()), text))
    return sorted(found, key=lambda mention: mention.start)


def _flag(field: Field, tool: ToolSketch, text: str) -> bool | None:
    about = field.about - tool.named - {words.stem("include")}
    for match in re.finditer(r"[^\W\d_]+", text):
        word = match[0].lower()
        if word in ("on", "off") and {"on", "enabled", "power", "state"}.intersection(field.name):
            return word == "on"
        if words.stem(word) in about:
            return not _DENIED.search(text[max(match.start() - 30, 0) : match.start()])
    return None


def _assign(
    fields: list[Field], mentions: list[Mention], setting: Setting, text: str = ""
) -> dict[Field, list[Mention]]:
    """Best pairs first; among equals, fields take values in order. Taken mentions are removed."""
    pairs = [(_suitability(f, m, setting), f, m) for f in fields for m in mentions]
    chosen: dict[Field, list[Mention]] = {}
    for score, field, mention in sorted(pairs, key=lambda pair: -pair[0]):
        if score <= 0:
            break
        if field in chosen or mention not in mentions or not _acceptable(field, mention):
            continue
        chosen[field] = [mention]
        if not (field.kind == "datetime" and mention.kind == "time"):
            mentions.remove(mention)
        # "Add 2 and 3" has a field for each; "orders 1042 and 1043" is a list.
        rivals = (f for f in fields if f.required and f not in chosen and f.kind == field.kind)
        if not any(rivals) and not (EACH in field.path[:-1] and len(fields) > 1):
            kinds = {"name", "opener"} if mention.kind == "name" else {mention.kind}
            others = [m for m in mentions if m.kind in kinds and _acceptable(field, m)]
            chosen[field] = _listed(mention, others, text)
            mentions[:] = [other for other in mentions if other not in chosen[field]]
            chosen[field] = _qualified(chosen[field], text)
    return chosen


def _suitability(field: Field, mention: Mention, setting: Setting) -> float:
    score = _SUITS[field.kind].get(mention.kind, 0)
    if not score:
        return 0
    time_left()
    cue = _cue(field, mention)
    alike = looks_like(field, mention)
    if not cue and not alike and mention.kind in ("code", "number"):
        # "order 1042" is no tracking number, and no amount either.
        claimed = mention.label in setting.labels and mention.label not in field.described
        if claimed or (mention.money and field.kind == "id"):
            return 0
        if field.kind == "id" and any(looks_like(other, mention) for other in setting.fields):
            return 0
    if field.kind == "id" and mention.kind == "name" and not (cue or mention.text.isupper()):
        return 0
    if not field.required and not cue and (score < 3 or field.kind in ("name", "id")):
        return 0
    return score + cue + 2 * alike + 0.5 * field.required


def _cue(field: Field, mention: Mention) -> float:
    before = mention.before[0] if mention.before else ""
    after = words.stem(mention.after) if mention.kind in ("number", "enum") else ""
    if (
        mention.label in field.about
        or after in field.about
        or (after and mention.after in field.name)
    ):
        return 3
    if mention.money and MONEY.intersection(field.name):
        return 3
    if any(before in cues and not names.isdisjoint(field.name) for names, cues in _CUES):
        return 2
    if field.kind == "id" and len(prefix := mention.text.partition("-")[0].lower()) > 2:
        return 2 * any(word.startswith(prefix) for word in field.name)
    return 1.5 * (after in field.described or after in words.kin(field.name))


def _acceptable(field: Field, mention: Mention) -> bool:
    return field.kind == "datetime" or fits(field.schema, _plain(field, mention))


def _plain(field: Field, mention: Mention) -> Any:
    text = mention.text
    if field.schema["type"] != "string":
        if mention.kind != "number":
            return text
        return int(float(text)) if float(text).is_integer() else float(text)
    if field.schema.get("format") == "time":
        return f"{text}:00Z"
    if "currency" in field.name:
        text = CURRENCIES.get(text.lower(), text)
    # People type "a7" for A7 and "paris" for Paris.
    in_capitals = (field.example or "").isupper() or ("currency" in field.name and len(text) == 3)
    if (
        in_capitals
        and mention.kind in ("code", "phrase")
        and len(text) <= 2 * len(field.example or text)
    ):
        return text.upper()
    if mention.kind == "phrase" and {"city", "country", "town"}.intersection(field.name):
        return text.title()
    return text


def _value(field: Field, mention: Mention, today: date, times: list[Mention]) -> Any:
    if field.kind != "datetime":
        return _plain(field, mention)
    if mention.kind == "time":
        return f"{today}T{mention.text}:00Z"
    return f"{mention.text}T{times[0].text if times else '09:00'}:00Z"


def _adjoin(first: Mention, second: Mention, text: str) -> bool:
    is_spaced = first.kind == "code" and text[first.end : second.start] == " "
    return is_spaced or _LIST_GAP.fullmatch(text, first.end, second.start) is not None


def _listed(first: Mention, others: list[Mention], text: str) -> list[Mention]:
    """The mention, with those of the same kind that stand in a list with it."""
    run = [first]
    for other in others:
        if other.start > first.start and _adjoin(run[-1], other, text):
            run.append(other)
    for other in reversed(others):
        if other.start < first.start and _adjoin(other, run[0], text):
            run.insert(0, other)
    return run


def _qualified(run: list[Mention], text: str) -> list[Mention]:
    """Two places, not four, in "Paris, France and Austin, TX"."""
    gaps = [text[first.end : second.start] == ", " for first, second in pairwise(run)]
    if (
        run[0].kind != "name"
        or run[0].text.isupper()
        or gaps != ([True, False] * len(run))[: len(gaps)]
        or len(run) % 2
    ):
        return run
    pairs = zip(run[::2], run[1::2], strict=True)
    return [
        replace(town, text=text[town.start : region.end], end=region.end) for town, region in pairs
    ]


def _more_items(chosen: dict[Field, list[Mention]], left: list[Mention], setting: Setting) -> None:
    """Further objects for an array, as in "2 pizzas and 3 colas"."""
    item = [field for field in chosen if EACH in field.path[:-1]]
    while len(item) > 1 and len(again := _assign(item, left, setting)) == len(item):
        for field in item:
            chosen[field] += again[field]
