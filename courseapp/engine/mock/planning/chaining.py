"""Finding the values that a goal lacks, and first calling for those that need it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from courseapp.engine.mock.arguments.evidence import FAIR, LABELLED, TELLING, Value
from courseapp.engine.mock.arguments.filling import read, tokens_of
from courseapp.engine.mock.arguments.free_text import free_texts
from courseapp.engine.mock.arguments.recalling import (
    Reference,
    default_for,
    from_arguments,
    from_results,
)
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.planning.choosing import POSSIBLE, STATED, promise
from courseapp.engine.mock.planning.goals import Goal
from courseapp.engine.mock.planning.intents import MAX_CALLS_PER_TURN, Intent, intents
from courseapp.engine.mock.planning.retrying import not_yet_made
from courseapp.engine.mock.reading import (
    Clause,
    Conversation,
    Field,
    Step,
    Token,
    Toolset,
    ToolSketch,
    words,
)
from courseapp.engine.mock.reading.fields import EACH, NUMERIC, PROSE
from courseapp.engine.mock.reading.quantities import tidy

MAX_CHAIN_LENGTH = 3
MAX_AMOUNT = 10**15

# The tools that are waiting for a value, the goal's own first.
Chain = tuple[ToolSketch, ...]


@dataclass(frozen=True, slots=True)
class Place:
    """Somewhere to look for a value: some words, and the calls that went with them."""

    clauses: Sequence[Clause] = ()
    steps: Sequence[Step] = ()
    # The weight that a value in the words needs. It is 0 for the goal's own.
    least_weight: float = TELLING
    # For an earlier turn, the places of all the turns, the oldest first.
    history: Sequence["Place"] = ()


@dataclass
class Resolution:
    """One goal's values. What was just said outranks what was said before."""

    goal: Goal
    conversation: Conversation
    toolset: Toolset
    # The calls of the goals before it, whose answer is "the result".
    builds_on: Sequence[Step] = ()
    missing: list[Field] = field(default_factory=list)
    # Look-ups for missing values, made or not, and whether any has yet to succeed.
    feeders: list[Intent] = field(default_factory=list)
    is_waiting: bool = False
    # The values that the user may have meant, where only one is wanted.
    options: list[Value] = field(default_factory=list)

    # The words that went into finding values.
    spent: set[Token] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.values, left = dict(self.goal.values), self.goal.left_over
        self.reference = Reference.read(self.goal.tokens, left, self.toolset)
        # In "cancel it, the teapot is broken", the order must be the teapot's.
        told = (t for c in self.goal.message if c.mood == "statement" for t in c.tokens)
        self.reference.descriptions.extend(t for t in told if t.word in self.toolset.aliases)
        self._left = {token.word for token in left + self.goal.doubts}
        for wanted in self.goal.tool.fields:
            if not self.is_waiting and (found := self._values_for(wanted)) is not None:
                self.values = {f: v for f, v in (self.values | {wanted: found}).items() if v}
                self.missing += [] if found else [wanted]
                self.spent |= tokens_of(found)

    def _values_for(self, wanted: Field) -> list[Value] | None:
        """Return None if the field needs nothing more."""
        tool, said = self.goal.tool, self.values.get(wanted, [])
        if said[1:] and tool.may_change and "or" in self._left:
            self.options = said
            return []
        if said:
            return self._part(wanted, said[0]) if said[0].is_share else None
        if wanted.is_money and tool.action and self._left & words.PARTLY:
            return []
        if wanted.required or any(other.path == wanted.path for other in self.values):
            return self._recall(wanted)
        # In "set it to 22", "it" can only be the room.
        is_meant = "it" in self.reference.pointers and wanted.kind in ("name", "place")
        return (
            (self._recall(wanted) or None) if is_meant and not self.goal.reading.missing else None
        )

    def _recall(self, wanted: Field) -> list[Value]:
        tool, pointers = self.goal.tool, self.reference.pointers.keys()
        found = self._find(wanted, (tool,), list(self._places()))
        is_one = pointers.isdisjoint(words.PLURAL) and (
            tool.may_change or pointers & words.SINGULAR
        )
        if found[1:] and is_one and EACH not in wanted.path:
            self.options = found
            return []
        return found or default_for(wanted, tool, self.values, self.toolset.today)

    def _part(self, wanted: Field, share: Value) -> list[Value]:
        """Return "half" as an amount, after a look-up of the whole with the call's other values."""
        parts = []
        for whole in self._find(wanted, (self.goal.tool,), [Place(least_weight=0)]):
            part = tidy(round(min(abs(whole.value), MAX_AMOUNT) * share.value, 2))
            source = f"{share.source} The whole is {whole.value}."
            parts.append(replace(share, value=part, source=source, is_share=False))
        return parts if all(fits(wanted.schema, part.value) for part in parts) else []

    def _places(self) -> Iterator[Place]:
        goal, conversation = self.goal, self.conversation
        yield Place(goal.clauses, least_weight=0)
        if not self.reference.is_new:
            yield from self._other_clauses() if "other" not in self.reference.pointers else ()
            yield Place(steps=self.builds_on, least_weight=LABELLED)
            history: list[Place] = []
            for turn in conversation.earlier:
                clauses = [c for c in self.toolset.read(turn.prompt) if not c.excludes]
                history.insert(
                    0, Place(clauses, turn.steps[-MAX_CALLS_PER_TURN:], TELLING, history)
                )
            yield from reversed(history)
        yield Place(self.toolset.read(conversation.system), least_weight=LABELLED)
        yield Place()

    def _other_clauses(self) -> Iterator[Place]:
        """Yield the rest of the message: the nearest clause before first, a refused one last."""
        goal, at = self.goal, min((token.start for token in self.goal.tokens), default=0)
        others = [c for c in goal.message if c not in goal.clauses and not c.excludes]
        others = [c for c in others if c.mood != "refusal" or goal.tool.verbs.isdisjoint(c.senses)]
        # A list of values runs over several clauses, none of which has a verb.
        items = [clause for clause in others if clause.is_verbless and len(clause.tokens) <= 3]
        for clause in sorted(
            others, key=lambda c: (c.mood == "refusal", c.first.start > at, abs(c.first.start - at))
        ):
            # In "my card ends in 4242", only a label would make the number an order's.
            weight = LABELLED if clause.first.word == "my" else FAIR
            yield Place(
                [other for other in others if other is clause or other in items], (), weight
            )

    def _find(self, wanted: Field, waiting: Chain, places: list[Place]) -> list[Value]:
        """Return values from the first place that has them, or can feed a look-up for them."""
        taken = [value.value for value in chain(*self.values.values())]
        for place in places:
            found = self._look(place, waiting[-1], wanted)
            if found := [
                v for v in found if v.value not in taken or waiting[1:] or wanted.kind in NUMERIC
            ]:
                return found
            if feeder := self._feeder(wanted, waiting, place):
                return self._fed(wanted, (*waiting, feeder), place)
        return []

    def _look(self, place: Place, tool: ToolSketch, wanted: Field) -> list[Value]:
        if not place.least_weight:
            return [] if tool is self.goal.tool else self._in_own_words(tool, wanted)
        if wanted.kind in NUMERIC:
            # A number in the last result is "the result", but it is no amount to pay.
            return [] if tool.action else from_results(wanted, place.steps[-1:])
        if place == Place() and tool is not self.goal.tool and wanted.kind == "date":
            return default_for(wanted, tool, {}, self.toolset.today)
        if not self._may_borrow(tool, wanted, place):
            return []
        reference = self.reference
        if wanted.kind in ("date", "time") or not place.history:
            reference = replace(reference, descriptions=[])
        found = latest = self._held_in(place, tool, wanted)
        if (
            found
            and place.history
            and reference.picks_among_many
            and (reference.descriptions or not found[1:])
        ):
            found = [value for turn in place.history for value in self._held_in(turn, tool, wanted)]
        return reference.pick(found, latest)

    def _may_borrow(self, tool: ToolSketch, wanted: Field, place: Place) -> bool:
        if wanted.kind in ("boolean", "sum", *PROSE):
            return False
        if wanted.kind in ("date", "time"):
            return bool(place.history) and not tool.action
        is_pointed_at = bool(self.reference.pointers) or self.goal.follows_on
        return not (tool.action and place.history) or is_pointed_at or wanted.kind in ("id", "path")

    def _held_in(self, place: Place, tool: ToolSketch, wanted: Field) -> list[Value]:
        if found := from_arguments(wanted, place.steps, self.toolset):
            return found
        # These words may be about another tool, whose name is then no value.
        reading = read(
            replace(tool, known=self.toolset.known, action=None), list(place.clauses), self.toolset
        )
        said = [
            value for value in reading.values.get(wanted, []) if value.weight >= place.least_weight
        ]
        return said or from_results(wanted, place.steps)

    def _in_own_words(self, tool: ToolSketch, wanted: Field) -> list[Value]:
        """Return what the goal holds for a look-up that might feed it."""
        own = self.goal.tool
        feeder = replace(
            tool, named=tool.named | own.named | own.verbs, known=tool.known | own.known
        )
        reading = read(feeder, self.goal.clauses, self.toolset)
        said = (reading.values | free_texts(reading)).get(wanted, [])
        spent = tokens_of(chain(*self.values.values()))
        same = [v for f, found in self.values.items() if f.path == wanted.path for v in found]
        said = [
            v for v in said if spent.isdisjoint(v.tokens) and (wanted.kind != "id" or v.weight > 1)
        ]
        return same if same and wanted.kind == "id" else said

    def _feeder(self, wanted: Field, waiting: Chain, place: Place) -> ToolSketch | None:
        """Return a look-up that promises the field, and that the place has values for."""
        promises = {
            t: promise(t, wanted, waiting[-1]) for t in self.toolset.lookups if t not in waiting
        }
        for tool in sorted(promises, key=lambda tool: -promises[tool]):
            if (
                promises[tool] < (STATED if place.least_weight else POSSIBLE)
                or waiting[MAX_CHAIN_LENGTH:]
            ):
                break
            needs = [other for other in tool.fields if other.required]
            if (needs or place == Place()) and all(
                self._look(place, tool, need)
                or (promises[tool] >= STATED and self._feeder(need, (*waiting, tool), place))
                for need in needs
            ):
                return tool
        return None

    def _fed(self, wanted: Field, waiting: Chain, place: Place) -> list[Value]:
        """Ask for the chain's last look-up, and return what it gave if it has been made."""
        *_, asker, tool = waiting
        given = {need: self._find(need, waiting, [place]) for need in tool.fields if need.required}
        if not all(given.values()):
            return []
        reason = f"{asker.name} needs the {' '.join(wanted.name)}, which this tool may return."
        calls = intents(replace(self.goal.match, tool=tool, reason=reason), given)
        steps = self._results_of(calls, place)
        # A search's words must still be found in the row that is picked.
        keys = tokens_of(chain(*(found for need, found in given.items() if need.kind not in PROSE)))
        self.spent |= keys
        found = [] if self.is_waiting else from_results(wanted, steps)
        if not asker.may_change or wanted.kind != "id":
            return list({value.value: value for value in found}.values())
        descriptions = [token for token in self.reference.descriptions if token not in keys]
        return replace(self.reference, descriptions=descriptions).pick(found)

    def _results_of(self, calls: list[Intent], place: Place) -> list[Step]:
        """Return the steps that made these calls, there or in this turn, or else wait for them."""
        steps = [step for step in place.steps if any(call.is_call(step) for call in calls)]
        if len(steps) >= len(calls):
            return steps
        self.feeders += calls
        made = [s for s in self.conversation.turn.steps if s.call.name == calls[0].tool.name]
        steps = [step for step in made if any(call.is_call(step) for call in calls)] or made
        is_pending = not_yet_made(calls, made, self.toolset.tools)
        self.is_waiting = bool(is_pending) or all(step.error for step in steps)
        return steps
