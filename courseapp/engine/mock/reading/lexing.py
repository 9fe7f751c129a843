"""A message cut into words and values: codes, numbers, dates, quotations and so on."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import lru_cache
from itertools import islice
from typing import Any

from courseapp.engine.mock.reading import quantities, words

MAX_TOKENS = 400

_MONTHS = "january february march april may june july august september october november december"
MONTHS = words.vocabulary(_MONTHS)
_MONTH = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in _MONTHS.split())
_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_CLOCK = r"\d\d?(?:[:.]\d\d)?[ ]?[ap](?:m\b|\.m\.)"
_NUMERAL = """(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred
    |thousand|million|(?:thir|four|fif|six|seven|eigh|nine)teen
    |(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\\b"""
_UNIT = "|".join([*quantities.UNITS, *words.by_word("currencies"), "%", "per[ ]?cent"])
_READ_AS = {
    spelling.strip(): word
    for word, spellings in words.ENGLISH["read_as"].items()
    for spelling in spellings.split(",")
}
_IDIOM = "|".join(
    re.escape(idiom).replace("'", "['’]")
    for idiom in sorted(_READ_AS, key=len, reverse=True)
    if not idiom.isalpha() and idiom != "&"
)
_TOKEN = re.compile(
    rf"""(?P<mark>[,;:?!\n—]|\.+(?![\w/])|(?<=\s)[-–](?=\s\D))
    | (?<!\w)(?P<quoted>"[^"\n]+"|“[^”\n]+”|‘[^’\n]+’|`[^`\n]+`|'(?:[^'\n]|\b'\b)+')(?!\w)
    | (?:(?<![\w.])|(?<=\dT))(?P<time>(?i:{_CLOCK} | \d\d?:\d\d(?::00Z?)?\b | \d\d?[ ]o['’]?clock
        | \d\d?(?=[ ]?(?:[-–]|to|until|till)[ ]?{_CLOCK})
        | (?<=between[ ])\d\d?(?=[ ]and[ ]{_CLOCK}) | (?:noon|midday|midnight)\b
        | (?:half[ ]past|(?:a[ ])?quarter[ ](?:past|to))[ ](?:\d\d?|{_NUMERAL})(?:[ ]?[ap]m)?))
    | (?<![\w.+-])(?:
      (?P<url>https?://[^\s<>"]*[^\s<>".,;:!?)])
    | (?P<email>[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+)
    | (?P<date>(?i:\d{{4}}-\d\d-\d\d(?![\d-])T? | \d\d?/\d\d?/\d{{4}}\b
        | (?:{_WEEKDAY}[ ](?:the[ ])?)?
          (?:{_DAY}[ ](?:of[ ])?(?:{_MONTH})|(?:{_MONTH})[ ]{_DAY})(?:,?[ ]\d{{4}})?\b
        | (?:(?<=on[ ]the[ ])|(?<=to[ ]the[ ]))\d\d?(?:st|nd|rd|th)\b(?![ ](?:floor|one|of))
        | (?:{"|".join(quantities.RELATIVE_DAYS).replace(" ", "[ ]")}
          | (?:(?:this|next|last)[ ])?{_WEEKDAY})(?:['’]s)?\b))
    | (?P<path>v?\d{{1,3}}(?:\.\d{{1,3}}){{2,3}}\b | [~.]{{0,2}}/[\w./-]*[\w/]
        | [\w/-]{{1,99}}(?:\.[\w-]{{1,60}}){{0,4}}\.[a-z]{{2,4}}\b
        | [\w-]+/(?:[A-Za-z][\w/-]*|(?!\S)) | (?<!\S)\.[a-z][\w.-]*\w)
    | (?P<idiom>(?i:{_IDIOM})(?![\w'’-]))
    | (?P<hours>(?i:half[ ]an[ ]hour|an[ ]hour(?:[ ]and[ ]a[ ]half)?)\b)
    | (?P<fraction>(?i:{"|".join(quantities.FRACTIONS).replace(" ", "[ ]")})\b(?!-))
    | (?P<number>(?i:(?P<sign>[£$€¥₹]|(?:gbp|usd|eur)[ ])?
        (?P<digits>-?\d{{1,15}}(?:(?:,\d{{3}}){{1,4}}|,\d\d?(?![\d,]))?(?:\.\d{{1,15}})?
          | (?:a[ ](?=hundred|thousand))?{_NUMERAL}(?:(?:[ -]|(?<=[dn]d|ed)[ ]and[ ]){_NUMERAL})*)
        (?:[ -]?(?P<unit>{_UNIT.replace("$", "[$]")})s?(?!\w)
          | (?=(?:kg|km|cm|mm|ml|lbs?|c|f|-[a-z]{{3,9}})\b|(?!\w|-\w)))))
    | (?P<code>\#[a-z][\w-]* | \+\d[\d -]{{6,18}}\d | [A-Z]{{1,2}}\d[A-Z\d]?[ ]\d[A-Z]{{2}}\b
        | (?=[\w-]{{0,64}}[\d_])\w[\w-]*(?<!-))
    )
    | (?P<operand>(?<=[\d)][-+])\d{{1,15}}(?:\.\d{{1,15}})?\b)
    | (?P<operator>[+*×÷]|(?<=\d[ ])[-/](?=[ ]\d+(?![\d:]|[ ]?[ap]m)))
    | (?P<word>(?:(?:Dr|Mrs?|Ms|Mt|St)\.[ ](?=[A-Z]))?[^\W\d_]+(?:['’-][^\W\d_]+)*|&)
    | (?P<symbol>[^\s\w"'`“”‘’()\[\]{{}}#@=°/–-])""",
    re.VERBOSE,
)
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "×": "times", "/": "divide", "÷": "divide"}
_HOURS = {"half an hour": 1800, "an hour": 3600, "an hour and a half": 5400}
_NEGATIVE = re.compile(r"(do|does|did|is|are|was|were|has|have|had|ca|wo|[cw]ould|should)n'?t")


@dataclass(slots=True, eq=False)
class Token:
    # `word`, `mark`, or the kind of value.
    kind: str
    # The whole message, and the part of it that is this token.
    source: str = field(default="", repr=False)
    text: str = ""
    start: int = 0
    end: int = 0
    # In lower case, without "'s" or "n't".
    word: str = ""
    # Empty unless it is a word that means something.
    stem: str = ""
    is_negative: bool = False
    # A date or a time in ISO form, a quotation without its marks, a duration in seconds.
    value: Any = None
    # What a number measures: `time`, `money` or `%`.
    unit: str = ""
    currency: str | None = None
    # Its neighbours in the clause, or `EDGE`.
    before: "Token" = field(init=False, repr=False)
    after: "Token" = field(init=False, repr=False)

    @property
    def is_content(self) -> bool:
        """Tell whether it is a value, or a word that may be the subject of a request."""
        is_everyday = self.word in words.COMMON or self.word in words.FILLER
        return bool(self.stem) and not is_everyday if self.kind == "word" else self is not EDGE

    @property
    def is_empty(self) -> bool:
        return self.kind == "word" and (not self.stem or self.word in words.FILLER)

    @property
    def is_value(self) -> bool:
        return self.kind not in ("word", "mark", "edge")

    @property
    def is_denied(self) -> bool:
        return self.before.is_negative or self.before.word in ("exclude", "no", "non", "without")

    @property
    def label(self) -> "Token":
        """Return what the clause calls it: "order" in "order 1042" and "order number is 1042"."""
        is_skipped = self.before.word in words.LABELS or self.before.word in ("is", "was")
        return self.before.label if is_skipped else self.before

    @property
    def governor(self) -> "Token":
        return self.before.before if self.before.word == "the" else self.before

    @property
    def has_noun(self) -> bool:
        """Tell whether a noun follows it, as in "3 mugs" or "2 of them"."""
        return self.after.may_be_name or self.after.word == "of"

    @property
    def is_count(self) -> bool:
        """Tell whether a number cannot be an identifier: "to order 2", "1042 Elm Street"."""
        if len(self.text) < 3:
            return self.has_noun or (self.before.before.word, self.before.word) == ("to", "order")
        return (
            self.has_noun
            and self.before.is_empty
            and bool(re.match(r"[A-Z]|.*[^su]s$", self.after.text))
        )

    @property
    def is_year(self) -> bool:
        return self.before.word in {*MONTHS, "in", "since"} and bool(re.match("19|20", self.text))

    @property
    def may_be_name(self) -> bool:
        is_verb = self.word in words.VERBS or self.word.endswith(("ed", "ly"))
        is_verb |= self.before is EDGE and self.after.word in {*words.DETERMINERS, "me"}
        is_other = self.word in MONTHS or words.currency(self.word)
        return self.kind == "word" and self.is_content and not is_verb and not is_other

    @property
    def is_capitalised(self) -> bool:
        """Tell whether it has a capital that opening a sentence or shouting does not explain."""
        text = re.sub("^d['’]", "", self.text)
        if not text[:1].isupper() or self.source.isupper() or self.word in {*MONTHS, "asap", "id"}:
            return False
        if not re.search(r"(?:^|[.?!\n])\s*$", self.source[max(self.start - 4, 0) : self.start]):
            return bool(self.stem) or text == "The"
        then = self.after.after if self.after.word in words.PARTICLES - {"of"} else self.after
        opens_name = then.text.istitle() and (len(text) < 4 or then.after.word in ("", "is", "was"))
        return self.may_be_name and (opens_name or text.isupper())

    @property
    def range_start(self) -> "Token | None":
        """Return the 10 of "10 to 11am" or "10-11am", if this is the 11am."""
        start = self.before.before if self.before.word in ("to", "until") else self.before
        return start if start.kind == self.kind == "time" else None


EDGE = Token("edge")
EDGE.before = EDGE.after = EDGE


def tokenize(text: str, today: date) -> list[Token]:
    tokens = []
    for match in islice(_TOKEN.finditer(text), MAX_TOKENS):
        token = Token(match.lastgroup or "", text, match[0], *match.span(), match[0].lower())
        token.value = token.text
        try:
            _read_value(token, match, today)
        except (ValueError, OverflowError):
            # No parameter takes this kind, so "31 February" is left over.
            token.kind = "unreadable"
        tokens.append(token)
    if len(tokens) == MAX_TOKENS:
        # What is not read may hold a hedge.
        tokens[-1].kind = "unreadable"
    return tokens


def _read_value(token: Token, match: re.Match[str], today: date) -> None:
    if token.kind in ("word", "idiom", "operator"):
        token.kind = "word"
        token.word, token.stem, token.is_negative = _read_word(token.word)
    elif token.kind == "quoted":
        token.value = token.text[1:-1]
    elif token.kind == "date":
        token.value = quantities.read_date(re.sub(r"['’]s$|(?<=\d)t$", "", token.word), today)
    elif token.kind == "time":
        token.value = quantities.read_time(token.word)
    elif token.kind == "fraction":
        token.value = quantities.FRACTIONS.get(token.word, 0)
    elif token.kind == "hours":
        token.kind, token.unit, token.value = "number", "time", _HOURS.get(token.word, 0)
    elif token.kind in ("number", "operand"):
        unit = (match["unit"] or match["sign"] or "").lower().strip()
        token.kind, token.currency = "number", words.currency(unit)
        other = "money" if token.currency else "%" if unit else ""
        token.unit, size = quantities.UNITS.get(unit, (other, 1))
        number = quantities.read_number((match["digits"] or token.text).lower())
        token.value = quantities.tidy(number * size)


@lru_cache(maxsize=4096)
def _read_word(text: str) -> tuple[str, str, bool]:
    word = _OPERATORS.get(text, text).replace("’", "'").replace("cannot", "can't")
    if negative := _NEGATIVE.fullmatch(word):
        return {"ca": "can", "wo": "will"}.get(negative[1], negative[1]), "", True
    word = _READ_AS.get(word) or re.sub(r"'(?:s|d|ll|m|re|ve)$", "", word)
    return word, "" if word in words.EMPTY else words.stem(word), word in ("not", "never")
