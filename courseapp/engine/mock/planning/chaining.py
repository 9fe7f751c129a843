"""From a goal to its calls: finding every value, and first calling for those that need it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from courseapp.engine.mock.arguments.defaults import default_for
from courseapp.engine.mock.arguments.filling import Value, Values
from courseapp.engine.mock.arguments.fractions import fraction_in, hints_at_an_amount
from courseapp.engine.mock.arguments.inventing import complete, nest
from courseapp.engine.mock.arguments.recalling import from_results
from courseapp.engine.mock.arguments.references import UnclearError
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.planning.doubts import doubt_about, part_named
from courseapp.engine.mock.planning.places import Place, Places
from courseapp.engine.mock.planning.retrying import MAX_CALLS_PER_TURN, Intent, not_yet_made
from courseapp.engine.mock.planning.toolset import STATED, Goal, Toolset, promise
from courseapp.engine.mock.reading.conversation import Conversation
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import EACH, Field
from courseapp.engine.schemas.budget import time_left

MAX_CHAIN_LENGTH = 3

# The tools that are waiting for a value, the goal's own first.
Chain = tuple[ToolSketch, ...]


@dataclass(frozen=True, slots=True)
class Lack:
    """A tool that it wanted and could not use."""

    goal: Goal
    fields: list[Field]
    # The values that the user may have meant.
    options: Sequence[object] = ()
    # The tool that was called for the value, and did not give it.
    source: ToolSketch | None = None
    # The words that it could not account for, and the call that it would make but for them.
    doubt: str = ""
    held_back: Intent | None = None


class Chainer:
    def __init__(self, conversation: Conversation, toolset: Toolset) -> None:
        self.conversation, self.toolset = conversation, toolset
        self.lacking: list[Lack] = []

    def calls_for(
        self, goal: Goal, chain: Chain = (), fed_from: Place | None = None
    ) -> list[Intent]:
        """Returns every call that the goal needs so far, made or not, with those that feed it."""
        time_left()
        tool = goal.tool
        values = {} if fed_from else self.toolset.gathered(goal)
        fraction = fraction_in(goal.clauses, tool)
        wanted: list[Intent] = []
        missing: list[Field] = []
        for field in tool.fields:
            is_whole = fraction is not None and field is fraction.field
            if tool.action and _are_alternatives(said := values.get(field, []), goal):
                self.lacking.append(Lack(goal, [field], [each.value for each in said]))
                return wanted
            if field in values:
                continue
            if not field.required and not is_whole:
                missing += [field] * (field.is_money and self._is_for_a_part(goal))
                continue
            place = _among(values) if is_whole and values else fed_from
            try:
                found = self._find(field, goal, (*chain, tool), wanted, place, values)
            except UnclearError as unclear:
                self.lacking.append(Lack(goal, [field], unclear.options))
                return wanted
            if found is None:
                return wanted
            values[field] = found or default_for(field, tool, values, self.toolset.today)
            missing += [field] * (not values[field])
        if fraction and not missing:
            values[fraction.field] = [fraction.of(each) for each in values[fraction.field]]
            is_allowed = all(fits(fraction.field.schema, v.value) for v in values[fraction.field])
            missing += [fraction.field] * (not is_allowed)
        if missing:
            self.lacking.append(Lack(goal, missing))
            return wanted
        return wanted + self._unless_in_doubt(goal, values)

    def _unless_in_doubt(self, goal: Goal, values: Values) -> list[Intent]:
        calls = intents(goal, values)
        if calls and goal.tool.action and not goal.is_confirmed:
            doubt = doubt_about(goal, values, self.toolset)
            if doubt or goal.amends:
                self.lacking.append(Lack(goal, [], doubt=doubt, held_back=calls[0]))
                return []
        return calls

    def _is_for_a_part(self, goal: Goal) -> bool:
        """Whether a change with no amount, and so for the whole, would be more than was asked."""
        return bool(goal.tool.action) and (
            bool(part_named(goal, self.toolset)) or hints_at_an_amount(goal.clauses, goal.message)
        )

    def _find(
        self,
        field: Field,
        goal: Goal,
        chain: Chain,
        wanted: list[Intent],
        fed_from: Place | None,
        given: Values,
    ) -> list[Value] | None:
        """Returns the field's values, or None while it waits for calls, which join `wanted`."""
        for place in [fed_from] if fed_from else Places(goal, self.conversation, self.toolset):
            taken = {
                each.value for values in given.values() for each in values if field.kind != "number"
            }
            if found := [each for each in place.find(goal.tool, field) if each.value not in taken]:
                return found
            if (source := self._source(field, chain, place)) is None:
                continue
            reason = (
                f"{goal.tool.name} needs the {' '.join(field.name)}, which this tool may return."
            )
            needed = self.calls_for(replace(goal, tool=source, reason=reason), chain, place)
            steps = [step for step in place.steps if any(each.is_call(step) for each in needed)]
            if not needed or len(steps) < len(needed):
                wanted += [each for each in needed if each not in wanted]
                made = self.conversation.turn.steps
                steps = [step for step in made if step.call.name == source.name]
                steps = [s for s in steps if any(each.is_call(s) for each in needed)] or steps
                if not_yet_made(needed, made, self.toolset.tools) or all(s.error for s in steps):
                    return None
            if found := [value for value, _ in from_results(field, steps)]:
                return found
            self.lacking.append(Lack(goal, [field], source=source))
            wanted += [each for each in needed if each not in wanted]
            return None
        return []

    def _source(self, field: Field, chain: Chain, place: Place) -> ToolSketch | None:
        """Returns a tool that is likely to return the field, and that the place has values for."""
        if len(chain) > MAX_CHAIN_LENGTH:
            return None
        promised = [(promise(tool, field, chain[-1]), tool) for tool in self.toolset.tools]
        for likelihood, tool in sorted(promised, key=lambda pair: -pair[0]):
            time_left()
            if likelihood < place.least_promise:
                break
            needs = [each for each in tool.fields if each.required]
            is_open = needs or (
                likelihood >= STATED and not chain[0].action and place.least_promise < STATED
            )
            if (
                tool not in chain
                and is_open
                and all(
                    place.find(tool, each)
                    or (likelihood >= STATED and self._source(each, (*chain, tool), place))
                    for each in needs
                )
            ):
                return tool
        return None


def _among(values: Values) -> Place:
    """Returns a call's own values as a place, for the tool that knows what "half of it" halves."""
    by_path = {field.path: each for field, each in values.items()}
    return Place(lambda _, field: by_path.get(field.path, []), least_promise=0.5)


def _are_alternatives(values: list[Value], goal: Goal) -> bool:
    """Whether only one of them is wanted, as in "1043 or 1044"."""
    between = goal.message[0].source[values[0].span[1] : values[-1].span[0]] if values[1:] else ""
    return re.search(r"(?i)\bor\b", between) is not None


def intents(goal: Goal, values: Values) -> list[Intent]:
    """Returns one call for each combination of values; lists of equal length go in step."""
    single = {field.path: each for field, each in values.items() if EACH not in field.path}
    arrays = {field.path: each for field, each in values.items() if EACH in field.path}
    longest = max(map(len, single.values()), default=1)
    if all(len(each) in (1, longest) for each in single.values()):
        rows = [tuple(each[i % len(each)] for each in single.values()) for i in range(longest)]
    else:
        rows = list(islice(product(*single.values()), MAX_CALLS_PER_TURN))
    made = []
    for row in rows[:MAX_CALLS_PER_TURN]:
        given = {path: each.value for path, each in zip(single, row, strict=True)}
        given |= {path: [each.value for each in items] for path, items in arrays.items()}
        sources: dict[str, str] = {}
        for path, each in [
            *zip(single, row, strict=True),
            *((p, v) for p in arrays for v in arrays[p]),
        ]:
            sources[path[0]] = f"{sources.get(path[0], '')} {each.source}".strip()
        args = complete(goal.tool, nest(given))
        made.append(Intent(goal.tool, args, goal.words, goal.reason, sources))
    return made
