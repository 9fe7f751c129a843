"""From a goal to its calls: finding every value, and first calling for those that need it."""

from dataclasses import replace
from itertools import islice, product
from typing import Any

from courseapp.engine.mock.arguments.filling import MONEY, Setting, Values, fill, named_loosely
from courseapp.engine.mock.arguments.fractions import share_in
from courseapp.engine.mock.arguments.inventing import complete, nest
from courseapp.engine.mock.arguments.recalling import from_arguments, from_results
from courseapp.engine.mock.arguments.values import fits
from courseapp.engine.mock.planning.choosing import Clause, Goal
from courseapp.engine.mock.planning.retrying import MOST_CALLS_A_TURN, Intent, not_yet_made
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.conversation import Conversation, Step
from courseapp.engine.mock.reading.declarations import EACH, Field, ToolSketch
from courseapp.engine.mock.reading.mentions import stated_day
from courseapp.engine.schemas.budget import time_left

LONGEST_CHAIN = 3
# The tools that are waiting for a value, the goal's own last.
Chain = tuple[ToolSketch, ...]


class Grounder:
    def __init__(self, conversation: Conversation, tools: list[ToolSketch]) -> None:
        self.conversation = conversation
        self.tools = tools
        ids = tuple(field for tool in tools[:50] for field in tool.fields if field.kind == "id")
        labels = frozenset().union(*(field.about for field in ids))
        self.setting = Setting(stated_day(conversation.system), labels, ids)
        # Tools that it wanted and could not use, each with the field that nothing supplied.
        self.lacking: list[tuple[ToolSketch, Field]] = []

    def calls_for(self, goal: Goal, chain: Chain = ()) -> list[Intent]:
        """Every call that the goal needs so far, made or not, with those its values come from."""
        time_left()
        tool, steps = goal.tool, self.conversation.turn.steps
        others = [step for step in steps if step.call.name != tool.name]
        if goal.hinted:
            fed = {field: from_results(field, others) for field in tool.fields if field.required}
            return intents(tool, fed) if fed and all(fed.values()) else []
        if share := share_in(goal.text, tool):
            goal = replace(goal, text=share.rest)
        whole = share and share.field
        values = fill(tool, goal.text, self.setting)
        wanted: list[Intent] = []
        for field in [f for f in tool.fields if (f.required or f is whole) and f not in values]:
            source, found = self._origin(field, goal, chain, others, is_bare=not values)
            if source:
                needed = self.calls_for(replace(goal, tool=source), (*chain, tool))
                wanted += [each for each in needed if each not in wanted]
                fetched = [step for step in others if step.call.name == source.name]
                fetched = [s for s in fetched if any(each.is_call(s) for each in needed)] or fetched
                if not_yet_made(needed, steps, self.tools) or all(step.error for step in fetched):
                    return wanted
                found = from_results(field, fetched)
            # A made-up identifier would read or change the wrong thing.
            is_vital = field.kind == "id" and (source or tool.action not in words.CREATIVE)
            if not found and (is_vital or field is whole):
                self.lacking.append((tool, field))
                return wanted
            if found:
                values[field] = found
        if share:
            values[share.field] = [share.of(amount) for amount in values[share.field]]
            if not all(fits(share.field.schema, amount) for amount in values[share.field]):
                self.lacking.append((tool, share.field))
                return wanted
        return wanted + intents(tool, values)

    def _origin(
        self, field: Field, goal: Goal, chain: Chain, steps: list[Step], *, is_bare: bool
    ) -> tuple[ToolSketch | None, list[Any]]:
        """The tool to ask for a value, or else the value. What the user just said comes first."""
        if field.kind in ("integer", "number") and (found := from_results(field, goal.builds_on)):
            return None, found
        if source := self._source(field, goal, chain, is_bare, recalls=False):
            return source, []
        found = self._elsewhere_in_prompt(field, goal) or from_results(field, steps)
        if found := found or self._recall(field, goal.tool):
            return None, found
        if source := self._source(field, goal, chain, is_bare, recalls=True):
            return source, []
        is_loose = field.kind == "id" and not goal.tool.action
        return None, named_loosely(field, goal.tool, goal.text) if is_loose else []

    def _source(
        self, field: Field, goal: Goal, chain: Chain, is_bare: bool, *, recalls: bool
    ) -> ToolSketch | None:
        """A tool that only reads, can be got going, and is likely to return this field."""
        if len(chain) >= LONGEST_CHAIN or field.kind in ("enum", "boolean", "text", "title"):
            return None
        chain, scored = (*chain, goal.tool), []
        for tool in self.tools:
            time_left()
            promise = (
                0 if tool.action or tool in chain else _promise(tool, field, goal.tool, is_bare)
            )
            if not promise:
                continue
            given = fill(replace(tool, known=tool.known | goal.tool.named), goal.text, self.setting)
            needs = [each for each in tool.fields if each.required]
            unmet = [each for each in needs if each not in given]
            if recalls:
                unmet = [each for each in unmet if not self._is_known(each, tool, goal)]
            if not unmet and (needs or promise >= 2):
                scored.append((promise + Clause(goal.text).score(tool), tool))
            elif promise >= 2 and all(
                self._source(each, replace(goal, tool=tool), chain, False, recalls=recalls)
                for each in unmet
            ):
                scored.append((promise, tool))
        return max(scored, key=lambda pair: pair[0])[1] if scored else None

    def _is_known(self, field: Field, tool: ToolSketch, goal: Goal) -> bool:
        for_tool = replace(goal, tool=tool)
        return bool(self._recall(field, tool) or self._elsewhere_in_prompt(field, for_tool))

    def _elsewhere_in_prompt(self, field: Field, goal: Goal) -> list[Any]:
        """A value said once for two requests, as in "the weather and the time in Tokyo"."""
        prompt = self.conversation.turn.prompt
        if goal.text == prompt or field.kind in ("integer", "number"):
            return []
        known = goal.tool.known.union(*(tool.named for tool in self.tools))
        return fill(replace(goal.tool, known=known), prompt, self.setting).get(field, [])

    def _recall(self, field: Field, tool: ToolSketch) -> list[Any]:
        """From earlier turns, the most recent first, or from the system prompt."""
        for turn in self.conversation.earlier:
            recent = turn.steps[-MOST_CALLS_A_TURN:]
            if found := from_arguments(field, recent) or from_results(field, recent):
                return found
            if field.kind == "id" and (said := fill(tool, turn.prompt, self.setting).get(field)):
                return said
        system = self.conversation.system
        if field.kind in ("id", "email") and field.about & words.stems(words.split(system)):
            return fill(tool, system, self.setting).get(field, [])
        return []


def intents(tool: ToolSketch, values: Values) -> list[Intent]:
    """One call for each combination of values; lists of equal length go in step."""
    single = {field.path: each for field, each in values.items() if EACH not in field.path}
    arrays = {field.path: each for field, each in values.items() if EACH in field.path}
    longest = max(map(len, single.values()), default=1)
    if all(len(each) in (1, longest) for each in single.values()):
        rows = [tuple(each[i % len(each)] for each in single.values()) for i in range(longest)]
    else:
        rows = list(islice(product(*single.values()), MOST_CALLS_A_TURN))
    return [
        Intent(tool, complete(tool, nest(dict(zip(single, row, strict=True)) | arrays)))
        for row in rows[:MOST_CALLS_A_TURN]
    ]


def _promise(tool: ToolSketch, field: Field, asker: ToolSketch, is_bare: bool) -> float:
    """How likely the tool is to return the field: 2 or more if it says as much."""
    if any(each.required and each.about == field.about for each in tool.fields):
        return 0
    own = frozenset().union(*(each.about for each in tool.fields))
    offers = tool.named | (tool.described - own)
    if field.about & offers:
        return 3
    if words.kin(field.name[-1:]) & offers and field.kind != "name":
        return 1
    is_its_price = MONEY.intersection(field.name) and tool.named & asker.named
    # With nothing else to go on, one identifier may lead to another.
    by_id = all(each.kind in ("id", "email") for each in tool.fields if each.required)
    return 0.5 if is_its_price or (field.kind == "id" and is_bare and by_id) else 0
