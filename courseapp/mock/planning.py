"""What to call next. The whole plan is worked out afresh each time, less what has been done."""

import re
from dataclasses import replace
from itertools import islice, product

from courseapp.mock import words
from courseapp.mock.choosing import Clause, Goal, find_goals, rank, search_tool
from courseapp.mock.correcting import Intent, corrections, is_sequel, is_slip, next_pages
from courseapp.mock.fields import EACH, Field, Profile
from courseapp.mock.filling import MONEY, Setting, Values, fill
from courseapp.mock.inventing import complete, nest
from courseapp.mock.mentions import stated_day
from courseapp.mock.recalling import from_arguments, from_results
from courseapp.mock.turn import Conversation, Step
from courseapp.wire.schemas.budget import time_left

MOST_PARALLEL = 12
MOST_CALLS_A_TURN = 40
LONGEST_CHAIN = 3

_FOLLOWS_ON = re.compile(r"(?i)\W*(?:and|also|now|same|(?:what|how) about)\b")


class Planner:
    def __init__(self, conversation: Conversation, tools: list[Profile]) -> None:
        self.conversation = conversation
        self.tools = tools
        self.steps = conversation.turn.steps
        ids = tuple(field for tool in tools[:50] for field in tool.fields if field.kind == "id")
        labels = frozenset().union(*(field.about for field in ids))
        self.setting = Setting(stated_day(conversation.system), labels, ids)
        # Tools that it wanted and could not use, each with the field that nothing supplied.
        self.lacking: list[tuple[Profile, Field]] = []

    def plan(self) -> list[Intent]:
        if len(self.steps) >= MOST_CALLS_A_TURN:
            return []
        again = corrections(self.steps, self.tools) or next_pages(self.steps, self.tools)
        return again or self.pursue(self.goals())

    def pursue(self, goals: list[Goal]) -> list[Intent]:
        wanted: list[Intent] = []
        for goal in goals:
            if goal.waits and (self._not_yet_made(wanted) or self._failed()):
                break
            wanted += [each for each in self._wants(goal, ()) if each not in wanted]
        return self._not_yet_made(wanted)[:MOST_PARALLEL]

    def insist(self) -> list[Intent]:
        """A call, although there is nothing left to learn from one."""
        by_name = {tool.name: tool for tool in self.tools}
        for step in reversed(self.steps[-MOST_CALLS_A_TURN:]):
            if not is_slip(step, by_name):
                return [Intent(by_name[step.call.name], step.args)]
        prompt = self.conversation.turn.prompt
        ranked = [goal.tool for goal in self.goals()] + [
            t for _, t in rank(Clause(prompt), self.tools)
        ]
        tool = (ranked or sorted(self.tools, key=lambda tool: bool(tool.action)))[0]
        return self._intents(tool, fill(tool, prompt, self.setting))

    def goals(self) -> list[Goal]:
        prompt = self.conversation.turn.prompt
        goals = find_goals(prompt, self.tools) or self._carried_on(prompt)
        if not goals and (tool := search_tool(prompt, self.tools)):
            return [Goal(tool, prompt)]
        return goals

    def _carried_on(self, prompt: str) -> list[Goal]:
        """Goals for "And London?", "Try again", or the value that it asked for."""
        for turn in self.conversation.earlier:
            if not (goals := find_goals(turn.prompt, self.tools)):
                continue
            tool = next(goal.tool for goal in reversed(goals) if not goal.hinted)
            if self.conversation.asks_again:
                return goals
            is_short = len(prompt.split()) <= 3 and any(c.isdigit() for c in prompt)
            if (is_short or _FOLLOWS_ON.match(prompt)) and not (tool.action and turn.steps):
                # The lead-in makes a value out of what would be a sentence's first word.
                return [Goal(tool, f"for {prompt}")] if self._has_values(tool, prompt) else []
            break
        return []

    def _has_values(self, tool: Profile, prompt: str) -> bool:
        return any(fill(each, f"for {prompt}", self.setting) for each in [tool, *self.tools[:20]])

    def _wants(self, goal: Goal, chain: tuple[Profile, ...]) -> list[Intent]:
        """Every call that the goal needs so far, with those that its values come from."""
        time_left()
        tool = goal.tool
        values = {} if goal.hinted else fill(tool, goal.text, self.setting)
        missing = [field for field in tool.fields if field.required and field not in values]
        others = [step for step in self.steps if step.call.name != tool.name]
        if goal.hinted:
            found = {field: from_results(field, others) for field in missing}
            return self._intents(tool, found) if found and all(found.values()) else []
        wanted: list[Intent] = []
        for field in missing:
            source = self._source(field, goal, chain, bool(values))
            if source is None:
                if recalled := self._recall(field, goal, others):
                    values[field] = recalled
                    continue
                source = self._source(field, goal, chain, bool(values), from_memory=True)
            if source:
                needed = self._wants(replace(goal, tool=source), (*chain, tool))
                wanted += [each for each in needed if each not in wanted]
                steps = [step for step in others if any(each.is_call(step) for each in needed)]
                steps = steps or [step for step in others if step.call.name == source.name]
                if self._not_yet_made(needed) or all(step.error for step in steps):
                    return wanted
                if found := from_results(field, steps):
                    values[field] = found
                    continue
            # A made-up identifier would change the wrong thing, or follow a trail that has ended.
            if field.kind == "id" and (source or tool.action):
                self.lacking.append((tool, field))
                return wanted
        return wanted + self._intents(tool, values)

    def _source(
        self,
        field: Field,
        goal: Goal,
        chain: tuple[Profile, ...],
        has_values: bool,
        from_memory: bool = False,
    ) -> Profile | None:
        """A tool that only reads, can be called now, and is likely to return this field."""
        if len(chain) >= LONGEST_CHAIN or field.kind in ("enum", "boolean", "text", "title"):
            return None
        clause, about = Clause(goal.text), field.about | words.kin(field.name[-1:])
        scored = []
        for tool in self.tools:
            if tool.action or tool is goal.tool or tool in chain:
                continue
            needs = [each for each in tool.fields if each.required]
            if any(each.about == field.about and each.kind == field.kind for each in needs):
                continue
            promise = 2 * bool(field.about & (tool.named | tool.described)) + bool(
                about & tool.described
            )
            is_money = bool(MONEY.intersection(field.name) and tool.named & goal.tool.named)
            if not (promise or is_money or (field.kind == "id" and not has_values)):
                continue
            given = fill(tool, goal.text, self.setting)
            ready = all(
                each in given or (from_memory and self._recall(each, replace(goal, tool=tool), []))
                for each in needs
            )
            if ready and (promise >= 2 or needs):
                scored.append((promise + clause.score(tool), tool))
            elif (
                promise >= 2
                and from_memory
                and any(
                    self._source(each, replace(goal, tool=tool), (*chain, goal.tool), False)
                    for each in needs
                )
            ):
                scored.append((0, tool))
        best = max(scored, key=lambda pair: pair[0], default=None)
        return best[1] if best else None

    def _recall(self, field: Field, goal: Goal, steps: list[Step]) -> list[object]:
        """From the rest of the prompt, this turn's results, earlier turns or the system prompt."""
        conversation, tool = self.conversation, goal.tool
        if goal.text != conversation.turn.prompt and field.kind not in ("integer", "number"):
            if found := fill(tool, conversation.turn.prompt, self.setting).get(field):
                return found
        if found := from_results(field, steps):
            return found
        for turn in conversation.earlier:
            recent = turn.steps[-MOST_CALLS_A_TURN:]
            if found := from_arguments(field, recent) or from_results(field, recent):
                return found
            if field.kind == "id" and (found := fill(tool, turn.prompt, self.setting).get(field)):
                return found
        if field.kind in ("id", "email") and field.about & words.stems(
            words.split(conversation.system)
        ):
            return fill(tool, conversation.system, self.setting).get(field, [])
        return []

    def _intents(self, tool: Profile, values: Values) -> list[Intent]:
        """One call for each combination of values; lists of equal length go in step."""
        single = {field.path: each for field, each in values.items() if EACH not in field.path}
        arrays = {field.path: each for field, each in values.items() if EACH in field.path}
        longest = max(map(len, single.values()), default=1)
        if all(len(each) in (1, longest) for each in single.values()):
            rows = [[each[i % len(each)] for each in single.values()] for i in range(longest)]
        else:
            rows = [list(row) for row in islice(product(*single.values()), MOST_PARALLEL)]
        return [
            Intent(tool, complete(tool, nest(dict(zip(single, row, strict=True)) | arrays)))
            for row in rows[:MOST_CALLS_A_TURN]
        ]

    def _not_yet_made(self, wanted: list[Intent]) -> list[Intent]:
        """A call whose arguments were since edited still counts, and so does a second slip."""
        if not self.steps:
            return wanted
        by_name = {tool.name: tool for tool in self.tools}
        slips = [step for step in self.steps if is_slip(step, by_name)]
        if len({step.round for step in slips}) > 1:
            return []
        made = [step for step in self.steps if step not in slips]
        pending = [each for each in wanted if not any(map(each.is_call, made))]
        for step in made:
            if not any(each.is_call(step) for each in wanted) and not is_sequel(step, made):
                edited = next((each for each in pending if each.tool.name == step.call.name), None)
                pending = [each for each in pending if each is not edited]
        return pending

    def _failed(self) -> bool:
        return any(step.error for step in self.steps if step.round == self.steps[-1].round)
