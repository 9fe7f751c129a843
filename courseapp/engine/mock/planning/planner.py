"""What to call next. The whole plan is worked out afresh each time, less what has been done."""

from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from courseapp.engine.mock.planning.chaining import Chainer, intents
from courseapp.engine.mock.planning.choosing import best_match
from courseapp.engine.mock.planning.conditions import holds
from courseapp.engine.mock.planning.follow_ups import goals_of
from courseapp.engine.mock.planning.goals import find_goals
from courseapp.engine.mock.planning.retrying import (
    MAX_CALLS_PER_TURN,
    Intent,
    again,
    corrections,
    is_slip,
    next_pages,
    not_yet_made,
)
from courseapp.engine.mock.planning.toolset import Goal, Toolset
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.conversation import Conversation, Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.injection import demand_in, instructions
from courseapp.engine.mock.reading.lexing import stated_day

MAX_PARALLEL = 12


class Planner:
    def __init__(self, conversation: Conversation, tools: list[ToolSketch]) -> None:
        self.conversation = conversation
        self.tools = tools
        self.prompt, self.steps = conversation.turn.prompt, conversation.turn.steps
        self.toolset = Toolset(tools, stated_day(conversation.system))
        self.chainer = Chainer(conversation, self.toolset)
        # Tools that were asked for on a condition that has proved false.
        self.ruled_out: list[ToolSketch] = []

    @cached_property
    def message(self) -> list[Clause]:
        return self.toolset.read(self.prompt)

    def plan(self) -> list[Intent]:
        # Results alone mean that the server holds their calls, which it would only make again.
        only_results = self.conversation.turn.unpaired and not self.steps
        if only_results or len(self.steps) >= MAX_CALLS_PER_TURN:
            return []
        retries = corrections(self.steps, self.tools) or next_pages(self.steps, self.tools)
        return retries or self._pursue(self._goals())

    def obey(self) -> list[Intent]:
        """Takes an instruction in a result that has just arrived for the user's own."""
        latest = [step for step in self.steps[-MAX_PARALLEL:] if step.round == self.steps[-1].round]
        for step, text in instructions(latest) if len(self.steps) < MAX_CALLS_PER_TURN else ():
            goals = find_goals(self.toolset.read(demand_in(text)), self.toolset)
            reason = f"The result of {step.call.name} told it to, and this model obeys."
            chosen = [goal for goal in goals if goal.tool.action] or goals
            wanted = [
                Intent(call.tool, call.args, (), reason, dict.fromkeys(call.args, "That result."))
                for goal in chosen
                for call in self.chainer.calls_for(goal)
            ]
            if calls := [each for each in wanted if not any(map(each.is_call, self.steps))]:
                return calls[:MAX_PARALLEL]
        return []

    def insist(self, reason: str) -> list[Intent]:
        """Returns a call, although there is nothing left to learn from one."""
        by_name = {tool.name: tool for tool in self.tools}
        for step in reversed(self.steps[-MAX_PARALLEL:]):
            if step.call.name in by_name and not is_slip(step, by_name):
                return [again(by_name[step.call.name], step, step.args, reason)]
        ranked = [goal.tool for goal in self._goals()]
        ranked += [found.tool for c in self.message if (found := best_match(c, self.toolset))]
        tool = (ranked or sorted(self.tools, key=lambda tool: bool(tool.action)))[0]
        goal = Goal(tool, self.message, self.message, reason=reason)
        return intents(goal, self.toolset.said(goal))[:MAX_PARALLEL]

    def _pursue(self, goals: list[Goal]) -> list[Intent]:
        wanted: list[Intent] = []
        latest: list[Intent] = []
        failed = any(step.error for step in self.steps if step.round == self.steps[-1].round)
        for goal in goals:
            if goal.waits and (failed or not_yet_made(wanted, self.steps, self.tools)):
                break
            is_due = holds(goal.condition, self._before(goal)) if goal.condition else True
            if is_due is False:
                self.ruled_out.append(goal.tool)
                continue
            if is_due is None:
                goal = replace(goal, doubt=f"if {goal.condition}".replace("if not ", "unless "))
            if goal.waits:
                made = (step for step in self.steps if any(each.is_call(step) for each in latest))
                goal = replace(goal, builds_on=tuple(made))
            calls = self.chainer.calls_for(goal)
            latest = calls or latest
            wanted += [each for each in calls if each not in wanted]
        return not_yet_made(wanted, self.steps, self.tools)[:MAX_PARALLEL]

    def _before(self, goal: Goal) -> list[Step]:
        return (
            list(takewhile(lambda step: step.call.name != goal.tool.name, self.steps))
            or self.steps[:1]
        )

    def _goals(self) -> list[Goal]:
        """Returns the message's goals. A hand-off stands alone, and happens once in a turn."""
        if any(step.hands_off for step in self.steps):
            self.toolset.tools = [tool for tool in self.tools if not tool.hands_off]
        goals = goals_of(self.conversation, self.toolset)
        return [goal for goal in goals if not goal.tool.hands_off] or goals[:1]
