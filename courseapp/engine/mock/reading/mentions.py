"""The values that a prompt holds: names, codes, numbers, dates, quotations and so on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from courseapp.engine.mock.reading import words

# The mock has no clock. This is the day unless the system prompt gives one.
TODAY = date(2027, 1, 4)
MOST_MENTIONS = 60

_MONTHS = "january february march april may june july august september october november december"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_RELATIVE = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TERM = r"\(*-?\d{1,15}(?:\.\d{1,15})?\)*"
QUOTED = r"""(?<!\w)(?:"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|`[^`\n]+`|'[^'\n]+')(?!\w)"""
_WORD = r"[^\W\d_]+(?:-[^\W\d_]+)*"
# What joins the words of one name: "St. Louis", "O'Brien", "Rio de Janeiro", "King's Cross".
_TITLE = r"(?:(?:Dr|Mrs?|Ms|Mt|St)\.[ ]|O['’])(?=[A-Z])"
_CONTRACTED = "(?<![Ww]hat)(?<![Tt]hat)(?<!here)(?<![Ww]hen)(?<![Hh]ow)(?<![Ww]ho)(?<![Ii]t)"
_LINK = rf"(?:[ ](?:da|de|del|upon|van|von)[ ]|[ ]d['’]|{_CONTRACTED}['’]s[ ])(?=[A-Z][a-z])"
_COMMON = "[Ww]hat|[Ii]s|[Aa]re|the|in|of|for|and|to|a|my|at|on|me"
_VALUE = re.compile(
    # Most of a prompt is words that can start no value, so the first branch skips them quickly.
    rf"""(?<![^ ])(?:{_COMMON})[ ]
    | (?P<quoted>{QUOTED})
    | (?<![\w.+-])(?:
      (?P<url>https?://[^\s<>"]*[^\s<>".,;:!?)])
    | (?P<email>[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+)
    | (?P<date>(?i:\d{{4}}-\d\d-\d\d(?![\d-]) | \d\d?/\d\d?/\d{{4}}\b
        | (?:{_DAY}\ (?:of\ )?(?:{_MONTH})|(?:{_MONTH})\ {_DAY})(?:,?\ \d{{4}})?\b
        | (?:{"|".join([*_RELATIVE, *_DAYS])})\b))
    | (?P<time>(?i:\d\d?(?::\d\d)?\ ?[ap]m|\d\d?:\d\d|noon|midnight)\b)
    | (?P<address>\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b)
    | (?P<path>[~.]{{0,2}}/[\w./-]*\w|[\w/-]{{2,99}}(?:\.[\w-]{{1,60}}){{0,4}}\.[a-z]{{2,4}}\b
        | [\w-]+/[A-Za-z][\w/-]* | (?<!\S)\.[a-z][\w.-]*\w)
    | (?P<number>[£$€]?-?\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,15}})?
        (?=(?:kg|km|cm|mm|ml|lbs?|st|nd|rd|th|x|-[a-z]{{3,9}})\b|(?!\w|-\w))
        | (?i:{"|".join(_COUNTING[1:])})\b)
    | (?P<code>\+\d[\d -]{{6,18}}\d | [A-Z]{{1,2}}\d[A-Z\d]?[ ]\d[A-Z]{{2}}\b
        | (?=[\w-]{{0,64}}[\d_])\w[\w-]*(?<!-))
    )
    | (?P<digits>(?<=[\d)][-+])\d{{1,15}}(?:\.\d{{1,15}})?\b)
    | (?P<word>(?:{_TITLE})?(?:(?=[A-Z]){_WORD}{_LINK})?{_WORD})""",
    re.VERBOSE,
)
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
_OPERATORS |= {"×": "*", "÷": "/", "x": "*", "% of": "/ 100 *"}
_SPELT = "|".join(_OPERATORS)
_SUM = re.compile(rf"(?<![\w(.:-]){_TERM}(?: ?(?:{_SPELT}|\*\*|[-+*/^%]) ?{_TERM})+(?!\w)")
_STATED_DAY = re.compile(r"(?i)\b(?:today|date)\b.{0,30}?(\d{4}-\d\d-\d\d)")
_BEFORE = re.compile(r"[^\W\d_]+")
_AFTER = re.compile(r"[ °-]?([^\W\d_]+|%)")


@dataclass(slots=True)
class Mention:
    kind: str
    # Dates and times in ISO form, numbers without signs of currency, quotations without marks.
    text: str
    start: int
    end: int
    # The two words before it, nearest first, and the word after it.
    before: tuple[str, ...] = ()
    after: str = ""
    money: bool = False

    @property
    def label(self) -> str:
        """What the prompt calls it: `order` for both "order 1042" and "order number 1042"."""
        skipped = ("is", *words.LABELS)
        return next((words.stem(word) for word in self.before if word not in skipped), "")


def find_mentions(text: str, known: frozenset[str], today: date = TODAY) -> list[Mention]:
    """In the order written. Words whose stems are `known` describe a tool, and are not values."""
    found: list[Mention] = []
    for mention in _scan(text, known, today):
        last = found[-1] if found else None
        if (
            last
            and mention.kind == last.kind
            and mention.kind in ("name", "phrase")
            and text[last.end : mention.start] == " "
        ):
            last.text, last.end = text[last.start : mention.end], mention.end
        elif len(found) < MOST_MENTIONS:
            found.append(mention)
    for mention in found:
        place(mention, text)
    return found


def place(mention: Mention, text: str) -> Mention:
    lead = _BEFORE.findall(text[max(mention.start - 40, 0) : mention.start].rpartition(",")[2])
    mention.before = tuple(word.lower() for word in lead[:-3:-1])
    follower = _AFTER.match(text, mention.end)
    mention.after = follower[1].lower() if follower else ""
    return mention


def find_sums(text: str) -> list[Mention]:
    """Arithmetic, with operators for its words. A date or a code is not a subtraction."""
    return [
        Mention("sum", re.sub(_SPELT, lambda m: _OPERATORS[m[0]], match[0]), *match.span())
        for match in _SUM.finditer(text)
        if not re.fullmatch(r"[\d-]+", match[0])
    ]


def stated_day(system_prompt: str) -> date:
    if match := _STATED_DAY.search(system_prompt):
        with suppress(ValueError):
            return date.fromisoformat(match[1])
    return TODAY


def _scan(text: str, known: frozenset[str], today: date) -> Iterator[Mention]:
    shouted = text.isupper()
    for match in _VALUE.finditer(text):
        if (kind := match.lastgroup) is None:
            continue
        value = match[0]
        if kind == "word":
            if shouted and not words.stems([value.lower()]):
                continue
            kind = _kind_of_word(value, text[max(match.start() - 3, 0) : match.start()], known)
        elif kind == "quoted":
            value = value[1:-1]
        elif kind == "date":
            value = _iso_date(value.lower(), today)
        elif kind == "time":
            value = _iso_time(value.lower())
        elif kind in ("number", "digits"):
            kind, value = "number", re.sub("[£$€,]", "", value.lower())
            value = str(_COUNTING.index(value)) if value in _COUNTING else value
        if kind and value:
            yield Mention(kind, value, *match.span(), money=match[0][0] in "£$€")


def _kind_of_word(word: str, lead: str, known: frozenset[str]) -> str:
    lower = word.lower()
    opens_sentence = not lead.strip() or lead.rstrip()[-1] in ".!?"
    if word.isupper() and len(word) > 1 and lower not in ("id", "ok"):
        return "" if words.stem(lower) in known and lower not in words.FILLER else "name"
    if lower in words.FILLER or lower in words.FETCHING:
        return ""
    if word[0].isupper() and not opens_sentence:
        return "name"
    if words.stem(lower) in known:
        return ""
    # A sentence usually opens with a verb, so its first word is a poor guess at a value.
    return "opener" if opens_sentence else "phrase"


def _iso_date(text: str, today: date) -> str:
    try:
        if text in _RELATIVE:
            return str(today + timedelta(_RELATIVE[text]))
        if text in _DAYS:
            return str(today + timedelta((_DAYS.index(text) - today.weekday() - 1) % 7 + 1))
        if "/" in text:
            first, second, in_year = map(int, text.split("/"))
            # The day comes first, unless it cannot.
            return str(date(in_year, *((first, second) if second > 12 else (second, first))))
        if (month := re.search(_MONTH, text)) is None:
            return str(date.fromisoformat(text))
        day, *year = map(int, re.findall(r"\d+", text))
        number = [name[:3] for name in _MONTHS.split()].index(month[0][:3]) + 1
        passed = (number, day) < (today.month, today.day)
        return str(date(year[0] if year else today.year + passed, number, day))
    except (ValueError, OverflowError):
        return ""


def _iso_time(text: str) -> str:
    if text.isalpha():
        return "12:00" if text == "noon" else "00:00"
    hour, minute, *_ = *map(int, re.findall(r"\d+", text)), 0
    if text.endswith("m"):
        hour = hour % 12 + 12 * text.endswith("pm")
    return f"{hour:02}:{minute:02}" if hour < 24 and minute < 60 else ""
