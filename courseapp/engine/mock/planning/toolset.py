"""The tools of one request, and what a message's words give each of them."""

from dataclasses import dataclass, field, replace
from datetime import date

from courseapp.engine.mock.arguments import free_text
from courseapp.engine.mock.arguments.evidence import TELLING, Context
from courseapp.engine.mock.arguments.filling import Values, fill
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause, read_clauses
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field
from courseapp.engine.mock.reading.lexing import Token

MAX_COMPARED = 50
# A tool that says that it returns a field promises this much.
STATED = 2


@dataclass(slots=True, eq=False)
class Goal:
    """One thing that the user asked for."""

    tool: ToolSketch
    clauses: list[Clause]
    # Every clause of the message.
    message: list[Clause]
    # The words that chose the tool, and a sentence on how they did.
    words: tuple[str, ...] = ()
    reason: str = ""
    # The words to pass on, after "saying".
    dictated: str = ""
    # The request that it varies or completes, and whose other values it keeps.
    follows: "Goal | None" = None
    # It answers the model's question.
    was_asked: bool = False
    # Only the tool's description suggests it, which is too little to ask a question about.
    is_tentative: bool = False
    # It waits for the goals before it: "then ...", "if so ...".
    waits: bool = False
    # What must be true of the results before it: "if it has not shipped".
    condition: str = ""
    # Words that the request hangs on, and that nothing can settle but the user.
    doubt: str = ""
    # It corrects a change that has been made, which a second call would add to and not undo.
    amends: bool = False
    # The user has been asked, and has said to go ahead.
    is_confirmed: bool = False
    # The calls that the goal before it made, whose answer is "the result".
    builds_on: tuple[Step, ...] = field(default=())


class Toolset:
    def __init__(self, tools: list[ToolSketch], today: date) -> None:
        self.tools, self.today = tools, today
        first = tools[:MAX_COMPARED]
        self.identifiers = tuple([f for tool in first for f in tool.fields if f.kind == "id"])
        self.spellings = frozenset().union(*[tool.spellings for tool in first])
        self.phrases = frozenset(each for tool in first for each in tool.like_named if "_" in each)
        self._filled: dict[tuple[object, ...], Values] = {}

    def read(self, text: str) -> list[Clause]:
        return read_clauses(text, self.spellings, self.today)

    def values_in(self, clauses: list[Clause], tool: ToolSketch) -> Values:
        key = (tool, *clauses)
        if key not in self._filled:
            context = Context(tool, self.identifiers)
            self._filled[key] = fill(list(tool.fields), clauses, context, self.today)
        return self._filled[key]

    def values_among_others(self, clauses: list[Clause], tool: ToolSketch) -> Values:
        """Returns values from words that may be about another tool, whose name is then no value."""
        names = (each.known for each in self.tools[:MAX_COMPARED])
        context = Context(replace(tool, known=tool.known.union(*names)), self.identifiers)
        return fill(list(tool.fields), clauses, context, self.today)

    def said(self, goal: Goal) -> Values:
        """Returns the values in the goal's own words, free text among them."""
        tool = goal.tool
        if goal.was_asked and (answers := self._answers(goal)):
            return answers
        values = dict(self.values_in(goal.clauses, tool))
        if goal.follows and not goal.dictated and any(f.kind != "query" for f in tool.fields):
            return values
        prose = [each for each in tool.fields if each.kind in free_text.KINDS]
        if not prose or not goal.clauses:
            return values
        for each in sorted(prose, key=lambda each: each.kind != "title"):
            if each not in values and (
                text := free_text.free_text(each, tool, goal.clauses, goal.dictated, values)
            ):
                values[each] = [text]
        return values

    def gathered(self, goal: Goal) -> Values:
        """Returns what has been said for it, in this message and in those that it follows."""
        return (self.gathered(goal.follows) if goal.follows else {}) | self.said(goal)

    def has_telling_value(self, clauses: list[Clause], tool: ToolSketch) -> bool:
        values = self.values_in(clauses, tool).values()
        return any(each[0].weight > TELLING for each in values)

    def can_start(self, clauses: list[Clause], tool: ToolSketch) -> bool:
        """Whether the words hold a value that is plainly for the tool, or for one that feeds it."""
        needed = [each for each in tool.fields if each.required and each.kind == "id"]
        return self.has_telling_value(clauses, tool) or any(
            promise(other, each, tool) >= STATED and self.has_telling_value(clauses, other)
            for each in needed
            for other in self.tools[:MAX_COMPARED]
        )

    def unexplained(self, clauses: list[Clause], tool: ToolSketch) -> list[Token]:
        """Returns the words and values that neither describe the tool nor fill its fields."""
        spans = [each.span for taken in self.values_in(clauses, tool).values() for each in taken]
        known = tool.known | tool.described | tool.like_described
        known = known.union(*(each.units for each in tool.fields))
        is_priced = any(each.is_money for each in tool.fields)
        phrases = [
            token
            for clause in clauses
            for sense in clause.senses.keys() & known
            for token in clause.senses[sense]
        ]
        return [
            token
            for clause in clauses
            for token in clause.tokens
            if token.stem not in known and token not in phrases and token.word not in words.COMMON
            if token.stem or token.kind not in ("word", "date", "time")
            if not (is_priced and (words.currency(token.word) or _is_percentage(token, clause)))
            if token.word != "one" and not any(a < token.end and token.start < b for a, b in spans)
        ]

    def is_aside(self, clause: Clause) -> bool:
        """Whether it states something of a thing that no tool knows: "my card ends in 4242"."""
        subject = clause.tokens[1] if clause.tokens[1:] and clause.opening[:1] == ["my"] else None
        if clause.mood == "request" or subject is None or subject.word in words.COMMON:
            return False
        known = [tool.known for tool in self.tools[:MAX_COMPARED]]
        known += [each.option_stems for each in self.identifiers]
        return not any(subject.stem in each for each in known)

    def _answers(self, goal: Goal) -> Values:
        """Returns values for the fields that were asked about, which have the first claim."""
        had = self.gathered(goal.follows) if goal.follows else {}
        missing = [each for each in goal.tool.fields if each.required and each not in had]
        context = Context(goal.tool, self.identifiers, was_asked=True)
        values = fill(
            [each for each in goal.tool.fields if each not in had],
            goal.clauses,
            context,
            self.today,
        )
        others = self.values_in(goal.clauses, goal.tool)
        spent = {each.span for taken in values.values() for each in taken}
        values = {f: v for f, v in others.items() if v[0].span not in spent} | values
        prose = [each for each in missing if each.kind in free_text.KINDS and each not in values]
        if prose and (goal.dictated or not any(each in values for each in missing)):
            whole = goal.dictated or goal.message[0].source
            values = values if goal.dictated else {}
            for each in prose:
                if text := free_text.free_text(each, goal.tool, goal.clauses, whole, {}):
                    values[each] = [text]
        return values


def _is_percentage(token: Token, clause: Clause) -> bool:
    return "%" in clause.source[token.start : token.end + 1]


def promise(tool: ToolSketch, field: Field, asker: ToolSketch) -> float:
    """Returns how likely a tool that only reads is to return the field."""
    if tool.action or tool.hands_off or field.kind in ("enum", "boolean", "text", "title", "query"):
        return 0
    if any(each.about == field.about for each in tool.fields if each.required):
        return 0
    own = frozenset().union(*(each.about for each in tool.fields))
    offers = (tool.named - own) | tool.described
    if field.about & offers and field.kind not in ("date", "time", "datetime", "place"):
        return STATED + 1
    if field.kind == "id" and (field.units - asker.named) & tool.described - words.LABELS:
        return STATED
    if field.kind == "number" and field.about & (tool.like_named | tool.like_described):
        return 1
    is_its_price = field.is_money and tool.named & asker.named
    # With nothing else to go on, one identifier may lead to another.
    by_id = all(each.kind in ("id", "email") for each in tool.fields if each.required)
    is_sparse = field.kind == "id" and not asker.action and not field.example
    return 0.5 if is_its_price or (is_sparse and by_id) else 0
