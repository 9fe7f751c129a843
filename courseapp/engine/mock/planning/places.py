"""Where to look for a value that a request leaves out, in the order that a listener would."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from courseapp.engine.mock.arguments.evidence import LABELLED, TELLING
from courseapp.engine.mock.arguments.filling import Value
from courseapp.engine.mock.arguments.recalling import from_arguments, from_results
from courseapp.engine.mock.arguments.references import (
    Candidate,
    Reference,
    read_reference,
)
from courseapp.engine.mock.planning.retrying import MAX_CALLS_PER_TURN
from courseapp.engine.mock.planning.toolset import STATED, Goal, Toolset
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.conversation import Conversation, Step, Turn
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field

# Kinds of value that belong to one request, and are never borrowed from another.
_NOT_BORROWED = ("boolean", "integer", "number", "query", "text", "title", "sum")

# No tool is called for what is found in a place with this promise.
_DIRECT = STATED + 2

_Look = Callable[[Turn, ToolSketch, Field], list[Candidate]]


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere to look for a value."""

    find: Callable[[ToolSketch, Field], list[Value]]
    # How surely a tool must promise a value to be called for it with what is found here.
    least_promise: float = STATED
    # Calls made there, which need not be made again.
    steps: Sequence[Step] = ()


class Places:
    """One goal's places. What was just said outranks what was said before."""

    def __init__(self, goal: Goal, conversation: Conversation, toolset: Toolset) -> None:
        self.goal, self.conversation, self.toolset = goal, conversation, toolset

    def __iter__(self) -> Iterator[Place]:
        yield Place(self._in_result_before, _DIRECT)
        yield Place(self._in_own_words, least_promise=0.5)
        reference = self._reference
        if reference.word != "other" and not (reference.is_new and self.goal.tool.action):
            yield from (Place(partial(self._in_others, each)) for each in self._other_clauses())
        yield Place(self._in_this_turns_results, _DIRECT)
        for index, turn in enumerate(() if reference.is_new else self.conversation.earlier):
            for look in (self._used_in, self._returned_in):
                yield Place(partial(self._recall, index, look), steps=turn.steps)
        yield Place(self._in_system_prompt)

    @cached_property
    def _reference(self) -> Reference:
        unexplained = self.toolset.unexplained(self.goal.clauses, self.goal.tool)
        return read_reference(self.goal.clauses, unexplained, self.toolset.identifiers)

    def _other_clauses(self) -> Iterator[list[Clause]]:
        """Yields the rest of the message: the nearest clause before first, a refused one last."""
        goal, at = self.goal, self.goal.clauses[0].tokens[0].start
        others = [c for c in goal.message if c not in goal.clauses and "except" not in c.joints]
        # A list of values runs over several clauses, none of which has a verb.
        items = [each for each in others if each.mood == "command" and len(each.tokens) <= 3]
        items *= all(each.mood != "refusal" for each in others)
        verbs = goal.tool.named.difference(*(each.about for each in self.toolset.identifiers))

        def distance(clause: Clause) -> tuple[bool, bool, int]:
            start = clause.tokens[0].start
            return clause.mood == "refusal", start > at, abs(start - at)

        for clause in sorted(others, key=distance):
            if clause.mood != "refusal" or verbs.isdisjoint(clause.senses):
                yield [each for each in others if each is clause or each in items]

    def _in_result_before(self, _: ToolSketch, field: Field) -> list[Value]:
        steps = self.goal.builds_on if field.kind in ("integer", "number") else ()
        return [value for value, _ in from_results(field, steps)]

    def _in_own_words(self, tool: ToolSketch, field: Field) -> list[Value]:
        """Returns what the goal's words hold for a tool that might feed it."""
        goal = self.goal
        if tool is goal.tool:
            return []
        if field.kind == "query":
            feeder = replace(tool, named=tool.named | goal.tool.named)
            return self.toolset.said(replace(goal, tool=feeder, follows=None)).get(field, [])
        return self._in_words(goal.clauses, tool, field, least=2 * (field.kind == "id"))

    def _in_words(
        self, clauses: list[Clause], tool: ToolSketch, field: Field, least: float = 2
    ) -> list[Value]:
        """Returns values from words not said for this tool, which need more than a guess."""
        if field.kind in _NOT_BORROWED:
            return []
        if field.kind == "id" and all(map(self.toolset.is_aside, clauses)):
            least = LABELLED
        found = self.toolset.values_among_others(clauses, tool).get(field, [])
        return [each for each in found if each.weight >= least]

    def _in_others(self, clauses: list[Clause], tool: ToolSketch, field: Field) -> list[Value]:
        """Returns what the rest of the message holds, or the one of them that "the second" is."""
        found, reference = self._in_words(clauses, tool, field), self._reference
        if len(found) < 2 or not reference.is_one:
            return found
        candidates: list[Candidate] = [(each, None) for each in found]
        return replace(reference, descriptions=frozenset()).pick(candidates, [], is_careful=True)

    def _in_this_turns_results(self, tool: ToolSketch, field: Field) -> list[Value]:
        steps = [step for step in self.conversation.turn.steps if step.call.name != tool.name]
        return [value for value, _ in from_results(field, steps) if field.kind != "place"]

    def _recall(self, index: int, look: _Look, tool: ToolSketch, field: Field) -> list[Value]:
        """Returns what is meant among an earlier turn's values, or for "the first", all turns'."""
        reference, turns = self._reference, self.conversation.earlier[index:]
        if not (found := (latest := look(turns[0], tool, field))):
            return []
        if reference.picks_among_many and (len(latest) < 2 or reference.descriptions):
            found = [each for turn in reversed(turns) for each in look(turn, tool, field)]
        meant = reference.pick(found, latest, is_careful=bool(self.goal.tool.action))
        lead = f"“{reference.word}” points back. " if reference.word else ""
        return [replace(each, source=lead + each.source) for each in meant]

    def _used_in(self, turn: Turn, tool: ToolSketch, field: Field) -> list[Candidate]:
        if field.kind in _NOT_BORROWED or (
            tool.action and field.kind in ("date", "datetime", "time")
        ):
            return []
        if found := from_arguments(field, turn.steps[-MAX_CALLS_PER_TURN:], self.toolset.tools):
            return found
        clauses = [each for each in self.toolset.read(turn.prompt) if "except" not in each.joints]
        said = self.toolset.values_among_others(clauses, tool).get(field, [])
        return [
            (replace(v, source=f"Earlier, y{v.source[1:]}"), None)
            for v in said
            if v.weight > TELLING
        ]

    def _returned_in(self, turn: Turn, tool: ToolSketch, field: Field) -> list[Candidate]:
        # An amount in an old result is no amount to pay now.
        if field.kind in _NOT_BORROWED and (tool.action or field.kind not in ("integer", "number")):
            return []
        steps = turn.steps[-MAX_CALLS_PER_TURN:]
        return from_results(field, steps[-1:] if field.kind in _NOT_BORROWED else steps)

    def _in_system_prompt(self, tool: ToolSketch, field: Field) -> list[Value]:
        system = self.conversation.system
        if field.kind in _NOT_BORROWED or not field.about & words.stems(words.split(system)):
            return []
        found = self.toolset.values_among_others(self.toolset.read(system), tool).get(field, [])
        return [
            Value(each.value, "The system prompt gives it.")
            for each in found
            if each.weight > TELLING
        ]
