"""The value of a number, a date or a time of day, as it was typed."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta
from text_to_num import text2num

from courseapp.engine.mock.reading import words

# The mock has no clock. This is the day unless the system prompt gives one.
TODAY = date(2027, 1, 4)
RELATIVE_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1, "day after tomorrow": 2}
FRACTIONS = {"half": 1 / 2, "a third": 1 / 3, "a quarter": 1 / 4, "a tenth": 1 / 10}
# Each unit's sort, and its size in seconds or in whole pounds, dollars and so on.
UNITS: dict[str, tuple[str, float]] = {
    name: (sort, size)
    for sort, sizes in words.ENGLISH["units"].items()
    for name, size in sizes.items()
}
_OPERATORS = {"plus": "+", "minus": "-", "times": "*", "multiplied by": "*", "divided by": "/"}
_OPERATORS |= {"×": "*", "÷": "/", "x": "*", "% of": "/ 100 *"}
_OPERATOR, _TERM = "|".join(_OPERATORS), r"\(*-?\d{1,15}(?:\.\d{1,15})?\)*"
SUM = re.compile(
    rf"(?<![\w(.:-])(?!\d+-\d){_TERM}(?: ?(?:{_OPERATOR}|\*\*|[-+*/^%]) ?{_TERM})+(?!\w)"
)
_STATED_DAY = re.compile(r"(?i)\b(?:today|date)\b.{0,30}?(\d{4}-\d\d-\d\d)")


def stated_day(system_prompt: str) -> date:
    if match := _STATED_DAY.search(system_prompt):
        with suppress(ValueError):
            return date.fromisoformat(match[1])
    return TODAY


def tidy(number: float) -> float:
    """Return a whole number as an int, so that JSON shows 25 and not 25.0."""
    rounded = round(number, 9)
    return int(rounded) if rounded == int(rounded) else rounded


def read_number(text: str) -> float:
    """Read "1,250.50", "12,50" or "two hundred". Raise ValueError for "twelve fifty"."""
    if text[0].isalpha():
        return int(text2num(text.removeprefix("a "), "en"))
    digits = re.sub(r",(?=\d\d?$)", ".", text).replace(",", "")
    return tidy(float(digits))


def read_sum(text: str) -> str:
    return re.sub(_OPERATOR, lambda operator: _OPERATORS[operator[0]], text)


def minutes_of(clock: str) -> int:
    return int(clock[:2]) * 60 + int(clock[3:5])


def read_date(text: str, today: date) -> str:
    """Return an ISO date. A weekday, or a day without its year, is the next such day."""
    if text in RELATIVE_DAYS:
        return str(today + timedelta(RELATIVE_DAYS[text]))
    start = datetime(today.year, today.month, today.day)
    name = re.sub(r"^(?:this|next|last) ", "", text)
    day = parser.parse(name, default=start, dayfirst="/" in text).date()
    if name.isalpha():
        is_next_week = day == today and not text.startswith("this")
        weeks = -1 if text.startswith("last") else int(is_next_week)
        return str(day + timedelta(weeks=weeks))
    has_passed = day < today and not re.search(r"\d{4}", text)
    period = (
        relativedelta(months=1) if re.fullmatch(r"\d+[a-z]{2}", text) else relativedelta(years=1)
    )
    day = day + period if has_passed else day
    weekday = parser.parserinfo().weekday(name.split()[0])
    if weekday not in (None, day.weekday()):
        raise ValueError("The weekday is not that date's.")
    return str(day)


def read_time(text: str) -> str:
    """Return HH:MM. An hour with no "am" or "pm" is taken as written."""
    if spoken := re.fullmatch(r"(?:a )?(half past|quarter past|quarter to) (\w+?) ?([ap]m)?", text):
        start = datetime.strptime(read_time(f"{read_number(spoken[2])}{spoken[3] or ''}"), "%H:%M")
        minutes = {"half past": 30, "quarter past": 15, "quarter to": -15}[spoken[1]]
        return f"{start + timedelta(minutes=minutes):%H:%M}"
    clock = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}.get(text, text)
    hour, minute, *_ = *map(int, re.findall(r"\d+", clock)), 0
    if half := re.search(r"([ap])\.?m", clock):
        hour = hour % 12 + (12 if half[1] == "p" else 0)
    return f"{datetime.min.replace(hour=hour, minute=minute):%H:%M}"
