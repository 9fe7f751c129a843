"""A message cut into words and values: codes, numbers, dates, quotations and so on."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

from courseapp.engine.mock.reading import words

# The mock has no clock. This is the day unless the system prompt gives one.
TODAY = date(2027, 1, 4)
MAX_TOKENS = 400

_MONTHS = "january february march april may june july august september october november december"
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve"
_COUNTING = {word: str(number) for number, word in enumerate(_SMALL.split())}
_COUNTING |= {"fifteen": "15", "twenty": "20", "thirty": "30", "forty": "40", "fifty": "50"}
MONTHS = words.vocabulary(_MONTHS)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_RELATIVE = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_TERM = r"\(*-?\d{1,15}(?:\.\d{1,15})?\)*"
_SPELT = "|".join(_COUNTING)
_TOKEN = re.compile(
    # Most of a message is words that can start no value, so the first branch takes them quickly.
    rf"""(?P<plain>(?:[Ww]hat|[Ii]s|[Aa]re|the|in|of|for|and|to|a|my|at|on|me)(?=[ ]))
    | (?P<mark>[,;:?!\n]|\.+(?![\w/])|(?<=\s)[-–](?=\s\D)|[—&])
    | (?<!\w)(?P<quoted>"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|`[^`\n]+`|'(?:[^'\n]|\b'\b)+')(?!\w)
    | (?<![\w.+-])(?:
      (?P<url>https?://[^\s<>"]*[^\s<>".,;:!?)])
    | (?P<email>[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+)
    | (?P<date>(?i:\d{{4}}-\d\d-\d\d(?![\d-]) | \d\d?/\d\d?/\d{{4}}\b
        | (?:{_DAY}\ (?:of\ )?(?:{_MONTH})|(?:{_MONTH})\ {_DAY})(?:,?\ \d{{4}})?\b
        | (?:{"|".join([*_RELATIVE, *_DAYS]).replace(" ", "[ ]")})\b))
    | (?P<time>(?i:\d\d?(?:[:.]\d\d)?\ ?[ap]m|\d\d?:\d\d|noon|midnight)\b)
    | (?P<address>\d{{1,3}}(?:\.\d{{1,3}}){{3}}\b)
    | (?P<path>[~.]{{0,2}}/[\w./-]*\w|[\w/-]{{1,99}}(?:\.[\w-]{{1,60}}){{0,4}}\.[a-z]{{2,4}}\b
        | [\w-]+/[A-Za-z][\w/-]* | (?<!\S)\.[a-z][\w.-]*\w)
    | (?P<number>[£$€]?-?\d{{1,15}}(?:,\d{{3}}){{0,4}}(?:\.\d{{1,15}})?
        (?=(?:kg|km|cm|mm|ml|lbs?|mins?|gbp|usd|eur|st|nd|rd|th|x|-[a-z]{{3,9}})\b|(?!\w|-\w))
        | (?i:{_SPELT})\b(?!-(?:{_SPELT}|way)))
    | (?P<code>\+\d[\d -]{{6,18}}\d | [A-Z]{{1,2}}\d[A-Z\d]?[ ]\d[A-Z]{{2}}\b
        | (?=[\w-]{{0,64}}[\d_])\w[\w-]*(?<!-))
    )
    | (?P<digits>(?<=[\d)][-+])\d{{1,15}}(?:\.\d{{1,15}})?\b)
    | (?P<word>(?:(?:Dr|Mrs?|Ms|Mt|St)\.[ ](?=[A-Z]))?[^\W\d_]+(?:['’-][^\W\d_]+)*|%)""",
    re.VERBOSE,
)
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
_OPERATORS |= {"×": "*", "÷": "/", "x": "*", "% of": "/ 100 *"}
_OPERATOR = "|".join(_OPERATORS)
_SUM = re.compile(rf"(?<![\w(.:-]){_TERM}(?: ?(?:{_OPERATOR}|\*\*|[-+*/^%]) ?{_TERM})+(?!\w)")
_STATED_DAY = re.compile(r"(?i)\b(?:today|date)\b.{0,30}?(\d{4}-\d\d-\d\d)")
_NEGATIVE = re.compile(r"(do|does|did|is|are|was|were|has|have|had|ca|wo|[cw]ould|should)n'?t")
_SHORT = {"u": "you", "ur": "your", "r": "are", "im": "i", "ive": "i", "thx": "thanks", "&": "and"}
_SHORT |= {"ca": "can", "wo": "will", "abt": "about", "ty": "thanks", "to-do": "todo"}
_SHORT |= {f"{word}s": word for word in ("what", "where", "how", "that", "when", "let", "it")}


@dataclass(slots=True, eq=False)
class Token:
    # `word`, `mark`, or the kind of value.
    kind: str
    # Dates and times in ISO form, numbers without signs of currency, quotations without marks.
    text: str
    start: int
    end: int
    # In lower case, without "'s" or "n't".
    word: str = ""
    # Empty unless it is a word that means something.
    stem: str = ""
    is_negative: bool = False
    # The code of a number's currency.
    currency: str | None = None


def tokenize(text: str, today: date = TODAY) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, value = match.lastgroup or "", match[0]
        if kind in ("plain", "word") or value == "&":
            tokens.append(Token("word", value, match.start(), match.end(), *_read_word(value)))
        elif value := _normalised(kind, value, today):
            kind = "number" if kind == "digits" else kind
            sign = words.CURRENCIES.get(match[0][0])
            tokens.append(Token(kind, value, *match.span(), match[0].lower(), currency=sign))
        if len(tokens) == MAX_TOKENS:
            break
    return tokens


def find_sums(text: str, start: int, end: int) -> list[Token]:
    """Returns the arithmetic, with operators for its words. A date is not a subtraction."""
    return [
        Token("sum", re.sub(_OPERATOR, lambda m: _OPERATORS[m[0]], match[0]), *match.span())
        for match in _SUM.finditer(text, start, end)
        if not re.fullmatch(r"[\d-]+", match[0])
    ]


def stated_day(system_prompt: str) -> date:
    if match := _STATED_DAY.search(system_prompt):
        with suppress(ValueError):
            return date.fromisoformat(match[1])
    return TODAY


@lru_cache(maxsize=4096)
def _read_word(text: str) -> tuple[str, str, bool]:
    word = text.lower().replace("’", "'").replace("cannot", "can't")
    if negative := _NEGATIVE.fullmatch(word):
        return _SHORT.get(negative[1], negative[1]), "", True
    word = re.sub(r"'(?:s|d|ll|m|re|ve)$", "", word)
    word = word if text == "CA" else _SHORT.get(word, word)
    return word, "" if word in words.EMPTY else words.stem(word), word in ("not", "never")


def _normalised(kind: str, text: str, today: date) -> str:
    if kind == "quoted":
        return text[1:-1]
    if kind == "date":
        return _iso_date(text.lower(), today)
    if kind == "time":
        return _iso_time(text.lower())
    if kind == "number":
        return _COUNTING.get(text.lower()) or re.sub("[£$€,]", "", text)
    return text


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
