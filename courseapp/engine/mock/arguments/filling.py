"""Giving a tool's fields the values with the best evidence, and finding the words left over."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, takewhile

from courseapp.engine.mock.arguments.evidence import ENOUGH, GUESS, TELLING, Evidence, Value
from courseapp.engine.mock.reading import Clause, Field, Token, Toolset, ToolSketch, words
from courseapp.engine.mock.reading.fields import EACH, NUMERIC
from courseapp.engine.schemas.budget import time_left

# Several values for one field mean several calls, or several items if it is in an array.
Values = dict[Field, list[Value]]


@dataclass(frozen=True, slots=True)
class Reading:
    """Some clauses, taken as a request for one tool."""

    tool: ToolSketch
    clauses: list[Clause]
    values: Values

    @property
    def is_telling(self) -> bool:
        """Tell whether a value is plainly for this tool."""
        return any(value.weight >= TELLING for value in chain(*self.values.values()))

    @property
    def missing(self) -> list[Field]:
        return [field for field in self.tool.fields if field.required and field not in self.values]

    @property
    def is_plain(self) -> bool:
        return not any(token.is_content for token in self.left_over)

    @property
    def left_over(self) -> list[Token]:
        """Return the tokens that neither name the tool, nor give it a value, nor are filler."""
        tool, filler, known = self.tool, self._filler(), self._known()
        accounted = tokens_of(chain(*self.values.values()), ENOUGH if tool.may_change else 0)
        tokens = [token for clause in self.clauses for token in clause.tokens]
        accounted.update(takewhile(lambda token: token.word in words.LEAD_INS, tokens))
        for clause in self.clauses:
            accounted.update(*(clause.senses[sense] for sense in known & clause.senses.keys()))
        doubts = {t for v in chain(*self.values.values()) if tool.may_change for t in v.doubts}
        return [
            token
            for token in tokens
            if token in doubts or not (token in accounted or _is_filler(token, filler))
            if token.word not in tool.declared
            # A look-up passes over everyday words, but not those that would hold back a change.
            if tool.may_change or token.is_content or token.word in words.SCHEDULING
        ]

    def _known(self) -> frozenset[str]:
        tool = self.tool
        known = tool.named | tool.like_named | tool.described
        if not tool.action:
            return known | tool.known | tool.like_described
        filled = [field.about for field in tool.fields if field in self.values or field.required]
        return known.union(*filled, *map(words.synonyms, filled)) - words.RELATIVE

    def _filler(self) -> frozenset[str]:
        tool = self.tool
        if not tool.action:
            return words.FILLER | words.FETCHING | words.REPORTING | words.ASKING
        if any(field.is_money for field in tool.fields):
            has_amount = any(field.is_money for field in self.values)
            return words.FILLER | {"amount", "money"} | (words.PARTLY if has_amount else set())
        extra = set() if tool.action in words.DESTRUCTIVE else {"calendar", "list", "some"}
        if any(field.kind == "time" for field in self.values):
            extra |= {"afternoon", "evening", "morning"}
        return words.FILLER | extra | {"off"}.intersection(words.split(tool.name))


def read(
    tool: ToolSketch, clauses: list[Clause], toolset: Toolset, had: Values | None = None
) -> Reading:
    """Read the values that these clauses give. Fields that `had` lacks have the first claim."""
    values: Values = {}
    correction: list[Token] = []
    for clause in clauses:
        correction += [
            token for token in clause.tokens if values and token.word in words.CORRECTING
        ]
        key = (tool, clause, frozenset([*(had or ()), *values]))
        if key not in toolset.assignments:
            toolset.assignments[key] = _assign(*key, toolset)
        found = toolset.assignments[key]
        # "Paris, France" and "Austin, TX" are one place each.
        is_region = clause.joints == {","} and (clause is clauses[-1] or len(clause.text) == 2)
        for field, value in found.items():
            earlier = values.setdefault(field, [])
            if earlier and correction:
                earlier[:] = [replace(value, helpers=(*correction, *tokens_of([*earlier, value])))]
            elif len(earlier) == 1 and is_region and field.kind == "place":
                place = f"{earlier[0].value}, {value.value}"
                earlier[0] = replace(value, value=place, tokens=earlier[0].tokens + value.tokens)
            else:
                earlier.append(value)
        correction = [] if found else correction
    return Reading(tool, clauses, _with_doubtful_lists(values) if tool.action else values)


def tokens_of(values: Iterable[Value], least: float = 0) -> set[Token]:
    return {t for value in values if value.weight >= least for t in value.tokens + value.helpers}


def _is_filler(token: Token, filler: frozenset[str]) -> bool:
    # "Can I cancel it?" may only ask whether that is allowed.
    is_query = token.word in words.MODALS and token.after.word == "i"
    if token.is_negative or (is_query and token.after.after.word in words.DESTRUCTIVE | {"still"}):
        return False
    is_source = token.word == "from" and token.after.after.stem in words.CONTAINERS
    return is_source or (token.word in filler and token.kind != "number")


def _assign(
    tool: ToolSketch, clause: Clause, had: frozenset[Field], toolset: Toolset
) -> dict[Field, Value]:
    """Settle the best claims first. Among equals, fields take values in order."""
    time_left()
    claims = [
        (value.weight + (0.2 if field in had else 0.4 if field.required else 0), field, value)
        for field in tool.fields
        for value in Evidence(field, clause, tool, toolset, field in had).values()
    ]
    chosen: dict[Field, Value] = {}
    spent: set[tuple[Token, bool]] = set()
    for _, field, value in sorted(claims, key=lambda claim: -claim[0]):
        used = [*value.tokens, *(token for token in value.helpers if token.is_content)]
        # "£40" gives both an amount and a currency.
        needed = {(token, field.kind == "currency") for token in used}
        if field not in chosen and spent.isdisjoint(needed):
            chosen[field] = value
            spent |= needed
    return chosen


def _with_doubtful_lists(values: Values) -> Values:
    """Mark as guesses the lists that would repeat a change without plainly asking for that."""
    lists = {f: found for f, found in values.items() if found[1:] and EACH not in f.path}
    subjects = [field for field in lists if field.kind not in NUMERIC]
    # "Marks and Spencer" may be one name, and "£20" the total for two orders.
    is_named = any(f.kind != "name" or lists[f][1].value.islower() for f in subjects)
    sizes = {len(found) for field, found in values.items() if field.is_money or field in lists}
    if len(sizes) == 1 and (is_named or (subjects and len(lists) > 1)):
        return values
    return values | {
        f: [v[0], *(replace(x, weight=GUESS) for x in v[1:])] for f, v in lists.items()
    }
