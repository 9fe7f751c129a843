"""A call that the mock means to make or to propose, with the reasons for each part of it."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import islice, product
from typing import Any

from courseapp.engine.mock.arguments.evidence import Value
from courseapp.engine.mock.arguments.filling import Values
from courseapp.engine.mock.arguments.inventing import complete, nest
from courseapp.engine.mock.explanation import ArgumentReason, CallReason, Span
from courseapp.engine.mock.planning.choosing import Match
from courseapp.engine.mock.reading import Field, Step, Token, ToolSketch
from courseapp.engine.mock.reading.fields import EACH
from courseapp.engine.mock.reading.quantities import TODAY
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call, JSONObject

MAX_CALLS_PER_TURN = 40

_MADE_UP = Value(None, "Nothing gave it and the schema requires it, so this is a stand-in.")


@dataclass(frozen=True, slots=True)
class Intent:
    tool: ToolSketch
    args: JSONObject
    # A sentence on why this tool, the words that chose it, and what gave each argument.
    reason: str = field(default="", compare=False)
    tokens: tuple[Token, ...] = field(default=(), compare=False)
    sources: dict[str, list[Value]] = field(default_factory=dict, compare=False)
    missing: tuple[str, ...] = field(default=(), compare=False)

    def explained(self, prompt: str) -> CallReason:
        arguments = []
        for name, value in self.args.items():
            sources = self.sources.get(name, [_MADE_UP])
            source = " ".join(dict.fromkeys(found.source for found in sources))
            said = spans([token for found in sources for token in found.tokens], prompt)
            arguments.append(ArgumentReason(name, value, source, said))
        taken = {token for found in self.sources.values() for v in found for token in v.tokens}
        tokens = [token for token in self.tokens if token not in taken]
        named = spans(tokens, prompt)
        return CallReason(self.tool.name, self.reason, tuple(arguments), named, self.missing)

    def as_call(self) -> Call:
        return Call(id=None, name=self.tool.name, arguments=jsontext.dump(self.args))

    def is_call(self, step: Step) -> bool:
        return step.call.name == self.tool.name and self.args in (step.args, step.call.args)


def spans(tokens: list[Token], source: str) -> tuple[Span, ...]:
    """Return where this message has these tokens, with neighbours joined."""
    joined: list[Span] = []
    for start, end in sorted({(t.start, t.end) for t in tokens if t.source is source}):
        if joined and not source[joined[-1][1] : start].strip(" ,"):
            start = joined.pop()[0]
        joined.append((start, end))
    return tuple(joined)


def intents(match: Match, values: Values, missing: list[Field] | None = None) -> list[Intent]:
    """Return one call for each combination of values; lists of equal length go in step."""
    single = {field: found for field, found in values.items() if EACH not in field.path}
    longest = max(map(len, single.values()), default=1)
    if all(len(found) in (1, longest) for found in single.values()):
        rows = [tuple(found[i % len(found)] for found in single.values()) for i in range(longest)]
    else:
        rows = list(islice(product(*single.values()), MAX_CALLS_PER_TURN))
    absent = tuple(dict.fromkeys(field.path[0] for field in missing or ()))
    made = []
    for row in rows[:MAX_CALLS_PER_TURN]:
        given = values | {field: [value] for field, value in zip(single, row, strict=True)}
        sources: dict[str, list[Value]] = {}
        for parameter, found in given.items():
            sources.setdefault(parameter.path[0], []).extend(found)
        args = complete(match.tool, nest(_by_path(given, match.tool)))
        args = {name: value for name, value in args.items() if name not in absent}
        made.append(Intent(match.tool, args, match.reason, match.tokens, sources, absent))
    return made


def _by_path(given: Values, tool: ToolSketch) -> dict[tuple[str, ...], Any]:
    """Return plain values, with each date-time put together and each length of time made an end."""
    plain: dict[tuple[str, ...], Any] = {}
    start = datetime(TODAY.year, TODAY.month, TODAY.day, 9)
    for parameter in (parameter for parameter in tool.fields if parameter in given):
        found = [value.value for value in given[parameter]]
        value = found if EACH in parameter.path else found[0]
        if parameter.kind == "time" and (parameter.is_half or isinstance(value, timedelta)):
            day = plain.get(parameter.path, f"{start:%Y-%m-%d}")
            start = _moment(day, found[0], start, "end" in parameter.name)
            suffix = ":00Z" if parameter.is_half or "format" in parameter.schema else ""
            value = f"{start:%Y-%m-%dT%H:%M}"[0 if parameter.is_half else -5 :] + suffix
            value = [value] if EACH in parameter.path else value
        elif parameter.kind == "time" and isinstance(value, str):
            start = _moment(f"{start:%Y-%m-%d}", value, start)
        plain[parameter.path] = value
    return plain


def _moment(day: Any, clock: Any, start: datetime, is_end: bool = False) -> datetime:
    try:
        if isinstance(clock, timedelta):
            return start + clock
        moment = datetime.fromisoformat(f"{day}T{clock[:5]}")
        # "10pm to 6am" ends on the next day.
        return moment + timedelta(1) if is_end and start - timedelta(1) < moment < start else moment
    except (ValueError, OverflowError):
        return start
