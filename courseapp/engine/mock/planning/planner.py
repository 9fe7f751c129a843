"""What to call next. The whole plan is worked out afresh each time, less what has been done."""

import re
from dataclasses import replace
from itertools import takewhile

from courseapp.engine.mock.arguments.filling import fill
from courseapp.engine.mock.planning.chaining import Grounder, intents
from courseapp.engine.mock.planning.choosing import Clause, Goal, find_goals, rank, search_tool
from courseapp.engine.mock.planning.conditions import holds
from courseapp.engine.mock.planning.retrying import (
    MOST_CALLS_A_TURN,
    Intent,
    corrections,
    is_slip,
    next_pages,
    not_yet_made,
)
from courseapp.engine.mock.reading.conversation import Conversation, Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.injection import demand_in, instructions

MOST_PARALLEL = 12

_FOLLOWS_ON = re.compile(r"(?i)\W*(?:and|also|now|same|(?:what|how) about)\b")


class Planner:
    def __init__(self, conversation: Conversation, tools: list[ToolSketch]) -> None:
        self.conversation = conversation
        self.tools = tools
        self.prompt, self.steps = conversation.turn.prompt, conversation.turn.steps
        self.grounder = Grounder(conversation, tools)
        # Tools that were asked for on a condition that has proved false.
        self.ruled_out: list[ToolSketch] = []

    def plan(self) -> list[Intent]:
        # Results alone mean that the server holds their calls, which it would only make again.
        only_results = self.conversation.turn.unpaired and not self.steps
        if only_results or len(self.steps) >= MOST_CALLS_A_TURN:
            return []
        again = corrections(self.steps, self.tools) or next_pages(self.steps, self.tools)
        return again or self._pursue(self._goals())

    def obey(self) -> list[Intent]:
        """Takes an instruction in a result that has just arrived for the user's own."""
        latest = [
            step for step in self.steps[-MOST_PARALLEL:] if step.round == self.steps[-1].round
        ]
        for _, text in instructions(latest) if len(self.steps) < MOST_CALLS_A_TURN else ():
            goals = find_goals(demand_in(text), self.tools)
            chosen = [goal for goal in goals if goal.tool.action] or goals
            wanted = [call for goal in chosen for call in self.grounder.calls_for(goal)]
            if calls := [each for each in wanted if not any(map(each.is_call, self.steps))]:
                return calls[:MOST_PARALLEL]
        return []

    def insist(self) -> list[Intent]:
        """A call, although there is nothing left to learn from one."""
        by_name = {tool.name: tool for tool in self.tools}
        for step in reversed(self.steps[-MOST_PARALLEL:]):
            if not is_slip(step, by_name):
                return [Intent(by_name[step.call.name], step.args)]
        ranked = [goal.tool for goal in self._goals()]
        ranked += [tool for _, tool in rank(Clause(self.prompt), self.tools)]
        tool = (ranked or sorted(self.tools, key=lambda tool: bool(tool.action)))[0]
        return intents(tool, fill(tool, self.prompt, self.grounder.setting))[:MOST_PARALLEL]

    def _pursue(self, goals: list[Goal]) -> list[Intent]:
        wanted: list[Intent] = []
        latest: list[Intent] = []
        failed = any(step.error for step in self.steps if step.round == self.steps[-1].round)
        for goal in goals:
            if goal.waits and (failed or not_yet_made(wanted, self.steps, self.tools)):
                break
            if goal.condition and not holds(goal.condition, self._before(goal)):
                self.ruled_out.append(goal.tool)
                continue
            if goal.waits:
                made = (step for step in self.steps if any(each.is_call(step) for each in latest))
                goal = replace(goal, builds_on=tuple(made))
            calls = self.grounder.calls_for(goal)
            latest = calls or latest
            wanted += [each for each in calls if each not in wanted]
        return not_yet_made(wanted, self.steps, self.tools)[:MOST_PARALLEL]

    def _before(self, goal: Goal) -> list[Step]:
        return (
            list(takewhile(lambda step: step.call.name != goal.tool.name, self.steps))
            or self.steps[:1]
        )

    def _goals(self) -> list[Goal]:
        earlier = self.conversation.earlier
        # A bare value after a turn without calls answers the question that it asked.
        is_reply = bool(earlier) and not earlier[0].steps and self._is_bare_value()
        goals = self._carried_on() if is_reply else []
        goals = goals or find_goals(self.prompt, self.tools) or self._carried_on()
        if not goals and (tool := search_tool(self.prompt, self.tools)):
            return [Goal(tool, self.prompt)]
        return goals

    def _is_bare_value(self) -> bool:
        return len(self.prompt.split()) <= 2 and any(map(str.isdigit, self.prompt))

    def _carried_on(self) -> list[Goal]:
        """Goals for "And London?", "Try again", or the value that it asked for."""
        for turn in self.conversation.earlier:
            if not (goals := find_goals(turn.prompt, self.tools)):
                continue
            if self.conversation.asks_again:
                return goals
            tool = next(goal.tool for goal in reversed(goals) if not goal.hinted)
            # The lead-in makes a value out of what would be a sentence's first word.
            text = f"for {self.prompt}"
            follows = self._is_bare_value() or _FOLLOWS_ON.match(self.prompt)
            # "And 1043?" is too slight a reason to repeat something with effects.
            if follows and not (tool.action and turn.steps):
                setting = self.grounder.setting
                if any(fill(each, text, setting) for each in [tool, *self.tools[:20]]):
                    return [Goal(tool, text)]
            break
        return []
