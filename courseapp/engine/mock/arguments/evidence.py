"""What a clause could give a field, and what shows that it does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.reading import Clause, Field, Token, Toolset, ToolSketch, words
from courseapp.engine.mock.reading.fields import NUMERIC
from courseapp.engine.mock.reading.quantities import SUM, minutes_of, read_sum, read_time, tidy

# Weights of evidence. A guess will do for a look-up, but a change that rests on one is confirmed.
GUESS, ENOUGH, FAIR, TELLING, LABELLED = 1, 2, 3, 5, 6

# A name, in the letters of `Evidence._shape`: "Rio de Janeiro", "Room 4", "taylor swift", "db-1".
_NAME = re.compile(r"C+(?:p+C+)*n?|w+n?|v")


@dataclass(frozen=True, slots=True)
class Value:
    value: Any
    # A sentence that says where it came from.
    source: str
    weight: float = ENOUGH
    # The tokens that say it, and those that only go with it: "from", "people".
    tokens: tuple[Token, ...] = ()
    helpers: tuple[Token, ...] = ()
    # Those of its own tokens that may be meant for the model instead, and so stay left over.
    doubts: tuple[Token, ...] = ()
    # It is a fraction of an amount that has yet to be looked up.
    is_share: bool = False
    # If a result gave it, what else that says of the thing that it identifies.
    description: str = ""


def said(run: list[Token], value: Any, weight: float, why: str, *helpers: Token) -> Value:
    text = run[0].source[run[0].start : run[-1].end]
    return Value(value, f"You wrote “{text}”, {why}.", weight, tuple(run), helpers)


@dataclass(frozen=True, slots=True)
class Evidence:
    field: Field
    clause: Clause
    tool: ToolSketch
    toolset: Toolset
    # The clause may go on with a list that the field has begun.
    is_begun: bool

    def values(self) -> Iterator[Value]:
        field = self.field
        readers = {"id": self._identifier, "time": self._time, "currency": self._currency}
        readers |= {"boolean": self._flag, "sum": self._sum} | dict.fromkeys(NUMERIC, self._number)
        read = readers.get(field.kind, self._by_form)
        tokens = [token for token in self.clause.tokens if token.word not in self.tool.declared]
        found = [v for t in tokens for v in (*self._assigned(t), *self._option(t), *read(t))]
        for value in [*found, *self._names()]:
            is_unsettled = value.is_share or isinstance(value.value, timedelta)
            if is_unsettled or fits(field.schema, value.value):
                yield self._with_cue(value)

    def _with_cue(self, value: Value) -> Value:
        """Add the weight of the word that governs the value, as "from" does in "from the hall"."""
        cue = value.tokens[0].before
        if value.tokens[0].kind in ("email", "path", "quoted") and cue.stem in self.field.about:
            return replace(value, weight=value.weight + 3)
        while cue.word in words.DETERMINERS or cue.stem in self.toolset.nouns | self.field.about:
            cue = cue.before
        if cue.word in self.field.cues or (
            cue.word == "from" and self.field.kind in ("id", "time")
        ):
            gain = 2 if cue.word in self.field.cues and value.weight >= ENOUGH else 0
            return replace(value, weight=value.weight + gain, helpers=(*value.helpers, cue))
        # "From London to Madrid" is about Madrid, unless the field is for the start.
        return replace(value, weight=value.weight - 0.5) if cue.word == "from" else value

    def _assigned(self, token: Token) -> Iterator[Value]:
        """Read "x=17" and "order_id 1042"."""
        key = token.before
        is_keyed = key.word in self.tool.declared or "=" in token.source[key.end : token.start]
        if key.word == self.field.path[-1].lower() and is_keyed and token.is_content:
            for value in ({"true": True, "false": False}.get(token.word, token.value), token.text):
                yield said([token], value, 9, f"and named it as {key.text}", key)

    def _option(self, token: Token) -> Iterator[Value]:
        """Find the declaration's own values, or the words that it gives for them."""
        ahead = [token, token.after, token.after.after, token.after.after.after]
        for option, value in () if token.is_denied else self.field.options.items():
            wanted = [words.stem(word) for word in option]
            for run in (ahead[:1], ahead[: len(option)]):
                if [words.stem(part) for t in run for part in re.split("[-_]", t.word)] == wanted:
                    yield said(run, value, LABELLED, "which the declaration lists")
            if self.field.required and not option[1:] and token.stem in words.synonyms(wanted):
                yield said([token], value, ENOUGH, f"which suggests {value}")

    def _by_form(self, token: Token) -> Iterator[Value]:
        is_file = re.search(r"\w\.\w+$", token.text)
        if token.kind == self.field.kind and not (is_file and "dir" in self.field.counts):
            yield said([token], token.value, TELLING, "which has the right form")
        elif token.kind == "quoted" and self.field.kind not in ("date", "email", "enum"):
            yield said([token], token.value, FAIR, "in quotation marks")

    def _identifier(self, token: Token) -> Iterator[Value]:
        is_labelled = token.label.stem in (self.field.about or self.tool.named)
        if token.kind == "word":
            yield from self._worded_code(token, is_labelled)
            return
        is_key = not token.is_count or (is_labelled and token.before.stem != "order")
        if token.kind in ("code", "quoted") or (token.text.isdigit() and is_key):
            yield from self._code(token, is_labelled)

    def _worded_code(self, word: Token, is_labelled: bool) -> Iterator[Value]:
        """Read "ABC" as a code, and "BA 117" as BA117."""
        field, number = self.field, word.after
        if word.text.isupper() and word.is_content:
            yield said([word], word.text, ENOUGH if is_labelled else GUESS, "which may be a code")
        for gap in ("", "-") if len(word.text) < 4 and number.text.isdigit() else ():
            code = f"{word.text}{gap}{number.text}".upper()
            if has_form(field, code) or (field.is_sparse and word.text.isupper()):
                yield said([word, number], code, LABELLED + 1, "which is one code")

    def _code(self, token: Token, is_labelled: bool) -> Iterator[Value]:
        field = self.field
        value = _as_identifier(field, token.value if token.kind == "quoted" else token.text)
        others = [other for other in self.toolset.identifiers if other.about != field.about]
        is_anothers = any(token.label.stem in f.about or has_form(f, token.text) for f in others)
        if is_labelled or (token.source[: token.start].endswith("#") and not is_anothers):
            yield said([token], value, LABELLED, f"after “{token.before.text}”")
        elif token.is_year:
            return
        elif has_form(field, token.text):
            yield said([token], value, TELLING, "which has the form that is declared")
        elif field.required and not is_anothers and token.kind != "number":
            yield said([token], value, FAIR, "which is a code")
        elif field.required and not (is_anothers or field.example or token.has_noun):
            yield said([token], value, ENOUGH, "a number that counts nothing")

    def _number(self, token: Token) -> Iterator[Value]:
        field = self.field
        if (token.kind == "fraction" or token.unit == "%") and field.is_money and self.tool.action:
            yield self._share(token)
        elif field.unit == "time" and (start := token.range_start):
            seconds = (minutes_of(token.value) - minutes_of(self._clock(start))) % 720 * 60
            link = [token.before] if token.before is not start else []
            yield said([token], tidy(seconds / field.unit_size), 4, "the end of a span", *link)
        elif token.unit in ("time", "money"):
            # "In 10 minutes" says when, and not for how long.
            is_other = (
                token.before.word == "in" or len({token.currency, field.currency} - {None}) > 1
            )
            if token.unit == field.unit:
                value = tidy(token.value / field.unit_size)
                yield said([token], value, GUESS if is_other else TELLING, f"a sum of {field.unit}")
        elif token.kind == "number" and token.before.word not in ("the", "up", "down"):
            value = tidy(token.value / field.unit_size) if field.is_money else token.value
            if words.stem(token.after.word) in field.counts - self.toolset.nouns:
                yield said([token], value, TELLING, f"before “{token.after.text}”", token.after)
            elif weight := self._weight_of_number(token):
                yield said([token], value, weight, "a number that belongs to nothing else")

    def _share(self, token: Token) -> Value:
        size, whole = token.value / 100 if token.unit else token.value, token.after.after
        if token.after.word == "of" and whole.unit == "money":
            part = tidy(round(whole.value * size / self.field.unit_size, 2))
            return said([token, token.after, whole], part, LABELLED, "a part of a sum")
        off = [token.after] if token.after.word == "off" else []
        return replace(said([token], size, FAIR, "a part of the whole", *off), is_share=True)

    def _weight_of_number(self, token: Token) -> float:
        field = self.field
        # In "subtract 3 from 10", the first number is the second operand.
        is_operand = token.after.word == "from" and self.tool.fields[1:] == (field,)
        if token.label.stem in field.about or (is_operand and not self.tool.action):
            return TELLING
        if not token.has_noun or token.before.word in field.cues:
            return self._weight_of_bare_number(token)
        # "3 mugs" is no amount of money, but it is a quantity.
        is_open = not field.about or not {"quantity", "qty", "count"}.isdisjoint(field.name)
        return ENOUGH if is_open else GUESS if field.required and not field.unit else 0

    def _weight_of_bare_number(self, token: Token) -> float:
        field, before = self.field, token.before.word
        is_named = (
            before in words.NUMBERED or token.label.stem in self.toolset.nouns - self.tool.verbs
        )
        is_only_one = sum(other.kind in NUMERIC for other in self.tool.fields) == 1
        is_expected = is_only_one and self.tool.action and field.unit != "time"
        if is_named or not (field.required or is_expected or before in field.cues):
            return 0
        is_id = any(has_form(other, token.text) for other in self.toolset.identifiers)
        is_when = before in {"at", "in", "on"} - field.cues and not token.unit
        # For a field in cents, a bare 1999 may be either cents or dollars.
        is_scaled = field.is_money and field.unit_size != 1 and token.text.isdigit()
        return GUESS if is_id or is_when or is_scaled else ENOUGH

    def _time(self, token: Token) -> Iterator[Value]:
        is_bare = token.kind == "number" and token.text.isdigit() and not token.has_noun
        is_hour = (
            is_bare and token.value < 24 and token.before.word in ("at", "from", "to", "until")
        )
        if token.kind == "time" or is_hour:
            clock = self._clock(token) + (":00Z" if "format" in self.field.schema else "")
            yield said([token], clock, FAIR if is_hour else TELLING, "a time of day")
        elif token.unit == "time" and "end" in self.field.name and 0 < token.value < 86400:
            weight = GUESS if token.before.word == "in" else 4
            yield said([token], timedelta(seconds=token.value), weight, "after the start")

    def _clock(self, token: Token) -> str:
        """Return HH:MM. Read "at 7" and "10 to 11am" in the likelier half of the day."""
        clock: str = token.value if token.kind == "time" else read_time(token.text)
        if re.search(r"^0|[ap]\.?m\.?$|night", token.word) or clock >= "12":
            return clock
        about = self.tool.known | words.stems(words.split(token.source))
        earliest = 0 if about & words.MORNING else 11 * 60 if about & words.EVENING else 8 * 60
        for end in (token.after, token.after.after):
            if end.range_start is token and end.word.endswith("m"):
                earliest = minutes_of(end.value) - 12 * 60
        return f"{int(clock[:2]) + 12}{clock[2:]}" if minutes_of(clock) < earliest else clock

    def _currency(self, token: Token) -> Iterator[Value]:
        is_code = token.kind == "word" and re.fullmatch("[A-Z]{3}", token.text)
        if code := token.currency or words.currency(token.word) or (is_code and token.text):
            yield said([token], code, 4, "which is a currency")

    def _flag(self, token: Token) -> Iterator[Value]:
        if token.word in ("on", "off") and self.field.is_switch:
            weight = FAIR if token.word == "on" else 4
            yield said([token], token.word == "on", weight, "which sets the switch")
        elif token.stem in self.field.about - self.tool.named - {words.stem("include")}:
            denial = [other for other in (token, token.before) if other.is_denied]
            yield said([token], not denial, FAIR, "the flag", *(other.before for other in denial))

    def _sum(self, token: Token) -> Iterator[Value]:
        for match in SUM.finditer(token.source) if token.kind == "number" else ():
            run = [t for t in self.clause.tokens if match.start() <= t.start < match.end()]
            if run[:1] == [token]:
                yield said(run, read_sum(match[0]), TELLING, "which is arithmetic")

    def _names(self) -> Iterator[Value]:
        field, tokens = self.field, self.clause.tokens
        # With no form to go by, a look-up may as well try the user's own word for an identifier.
        may_try = field.kind == "id" and field.is_sparse and not self.tool.action
        shapes = (
            map(self._shape, tokens) if may_try or field.kind in ("name", "place", "path") else ()
        )
        for match in _NAME.finditer("".join(shapes)):
            run, shape = tokens[match.start() : match.end()], match[0][0]
            is_labelled = not field.about.isdisjoint((run[0].label.stem, run[-1].after.stem))
            is_cued = is_labelled or run[0].governor.word in field.cues
            if self._is_wanted(run[0], shape, is_cued) and (
                weight := self._weight_of_name(run, shape, is_cued)
            ):
                is_guess = field.kind in ("id", "path") or self._may_describe(run, shape)
                weight = GUESS if is_guess else weight + 2 * is_labelled
                yield said(run, self._spelt(run), weight, "which is a name")

    def _may_describe(self, run: list[Token], shape: str) -> bool:
        """Tell whether a change's lower-case words may be no name, as in "the dry plants"."""
        is_unsure = len(run) > 1 or run[-1].after.stem in self.tool.named
        is_known = shape != "w" or run[-1].word in words.ROOMS
        return self.tool.may_change and is_unsure and not is_known

    def _is_wanted(self, first: Token, shape: str, is_cued: bool) -> bool:
        field = self.field
        if field.kind in ("id", "path"):
            return (
                shape != "v"
                and first.before.word != "my"
                and (is_cued or (field.kind == "id" and field.required))
            )
        # In "Coffee with cake", the small letter shows that it is not a person.
        is_thing = shape == "w" and field.is_person and not first.source[1:].islower()
        is_next = self.is_begun and first is self.clause.first
        if first.before.word in words.TITLING - {"about"}:
            return is_cued
        return field.required or ((is_cued or is_next) and not is_thing)

    def _shape(self, token: Token) -> str:
        """Return C for a capitalised word, w for another that the tool does not know, and so on."""
        if token.word in self.tool.declared or token.stem in self.toolset.nouns:
            return "-"
        if token.kind in ("code", "number") and token.before.word in words.NUMBERED:
            return "v" if token.before.stem in self.field.about else "n"
        if token.kind != "word":
            return "v" if token.kind in ("code", "email", "path", "url") else "-"
        if token.word in words.PARTICLES:
            return "p"
        is_heading = token.stem in self.toolset.known and (
            not token.start or token.source.istitle()
        )
        if token.is_capitalised and not is_heading:
            return "C"
        is_free = token.stem not in self.tool.known | self.tool.described and token.may_be_name
        is_compound = token.word == "room" and token.before.may_be_name
        return (
            "w"
            if is_free or is_compound or (token.word in ("back", "new") and token.after.may_be_name)
            else "-"
        )

    def _weight_of_name(self, run: list[Token], shape: str, is_cued: bool) -> float:
        before, is_place = run[0].before, self.field.kind == "place"
        if "email" in self.tool.named and shape != "C" and run[0].kind != "email":
            return GUESS
        if shape == "v":
            kinds = {"email": self.tool.named, "path": self.field.about, "code": self.field.about}
            is_its_kind = not words.ADDRESSES.isdisjoint(kinds.get(run[0].kind, ()))
            return 0 if is_place else LABELLED if is_its_kind else FAIR
        if shape == "C":
            return 0 if is_place and before.word in ("ask", "tell") else FAIR
        return self._weight_by_position(run, is_cued) or (0 if is_place else GUESS)

    def _weight_by_position(self, run: list[Token], is_cued: bool) -> float:
        """Weigh words without capitals, which are a name only by where they stand."""
        before, after = run[0].before, run[-1].after
        is_beside = not self.tool.known.isdisjoint((before.stem, after.stem))
        is_placed = before.kind in ("edge", "number") or before.word in words.INTRODUCING
        is_risky = before.word in ("a", "an", "my") or any(f.is_money for f in self.tool.fields)
        is_anothers = is_risky and run[0].word in self.toolset.spellings
        if (before.word in self.field.cues and not is_anothers) or (
            not is_risky and (is_cued or is_beside or is_placed)
        ):
            return ENOUGH
        return 0

    def _spelt(self, run: list[Token]) -> str:
        text = run[0].source[run[0].start : run[-1].end]
        if run[-1].after.is_content and words.BUSINESSES.isdisjoint(self.field.name):
            text = re.sub("['’]s$", "", text)
        if (self.field.example or "").isupper() and len(text) < 6:
            return text.upper()
        return (
            text.title() if self.field.kind == "place" and re.fullmatch("[a-z ]+", text) else text
        )


def has_form(field: Field, text: str) -> bool:
    """Tell whether its form alone marks the text as this identifier."""
    value = _as_identifier(field, text)
    if field.example and _form(field.example) == _form(str(value)):
        return True
    # Any number would match a pattern of digits.
    is_particular = not text.isdigit() or (not field.example and len(text) > 3)
    return is_particular and "pattern" in field.schema and fits(field.schema, value)


def _form(text: str) -> str:
    """Reduce `B2` and `A7` to one form, and `1043` and `1042`. A prefix such as `TRK` stays."""
    if text.isdigit():
        return "9" * len(text) if len(text) > 2 else text
    return re.sub(r"\d+", "9", re.sub(r"(?<![A-Z])[A-Z](?![A-Z])", "A", text.upper()))


def _as_identifier(field: Field, text: str) -> str | int:
    if field.schema["type"] != "string":
        return int(text) if text.isdecimal() and len(text) < 16 else text
    is_upper = field.example.isupper() if field.example else not fits(field.schema, text)
    # "A7s" is more than one A7.
    return re.sub(r"(?<=\d)s$", "", text).upper() if is_upper else text
