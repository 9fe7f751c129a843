"""What to call next. The whole plan is worked out afresh each time, less what has been done."""

from dataclasses import dataclass, field, replace

from courseapp.engine.mock.arguments.evidence import Value
from courseapp.engine.mock.planning import retrying
from courseapp.engine.mock.planning.accounting import unaccounted
from courseapp.engine.mock.planning.chaining import Resolution
from courseapp.engine.mock.planning.choosing import Match, by_values, ranked
from courseapp.engine.mock.planning.conditions import holds
from courseapp.engine.mock.planning.follow_ups import goals_of, is_assent
from courseapp.engine.mock.planning.goals import Goal, find_goals
from courseapp.engine.mock.planning.intents import MAX_CALLS_PER_TURN, Intent, intents
from courseapp.engine.mock.reading import (
    Clause,
    Conversation,
    Field,
    Step,
    Token,
    Toolset,
    ToolSketch,
)
from courseapp.engine.mock.reading.injection import demand_in, instructions
from courseapp.engine.mock.reading.quantities import stated_day

MAX_PARALLEL = 12


@dataclass(frozen=True, slots=True)
class Question:
    """Calls that the mock holds back. If no value is missing, "yes" makes them."""

    proposals: list[Intent]
    # The words that it could not account for.
    doubts: list[Token] = field(default_factory=list)
    # What was found for the goal. A second try at a failed call has none.
    found: Resolution | None = None

    @property
    def missing(self) -> list[Field]:
        return self.found.missing if self.found else []


class Planner:
    def __init__(self, conversation: Conversation, tools: list[ToolSketch]) -> None:
        self.conversation, self.tools = conversation, tools
        self.prompt, self.steps = conversation.turn.prompt, conversation.turn.steps
        # A hand-off happens once in a turn.
        is_handed = any(step.hands_off for step in self.steps)
        offered = [tool for tool in tools if not (is_handed and tool.hands_off)]
        self.toolset = Toolset(offered, stated_day(conversation.system))
        goals = goals_of(conversation, self.toolset)
        # A hand-off stands alone.
        self.goals = [goal for goal in goals if not goal.tool.hands_off] or goals[:1]
        is_own = goals and goals[0].message[0].tokens[0].source is self.prompt
        self.message = goals[0].message if is_own else self.toolset.read(self.prompt)
        # What `plan` finds besides the calls.
        self.questions: list[Question] = []
        self.left_over: list[Token] = []
        self.ruled_out: list[ToolSketch] = []
        self.unreached: list[Goal] = []

    @property
    def question(self) -> Question | None:
        """Return what to ask. One "yes" confirms every call that lacks no value."""
        whole = [question for question in self.questions if not question.missing]
        if not whole:
            return next(iter(self.questions), None)
        proposals = [call for question in whole for call in question.proposals]
        return Question(proposals, [t for q in whole for t in q.doubts], whole[0].found)

    @property
    def ignored(self) -> list[Clause]:
        """Return the requests in the message that it neither acted on nor asked about."""
        used = [c for goal in self.goals if goal not in self.unreached for c in goal.clauses]
        asked = {token for question in self.questions for token in question.doubts}
        waiting = [goal.clauses[0] for goal in self.unreached if not self.questions]
        return waiting + [
            clause
            for clause in (self.message if used and not self.unreached else ())
            if clause.asks and clause not in used and asked.isdisjoint(clause.tokens)
            if any(
                t.stem not in self.toolset.nouns for t in clause.tokens if t.stem and t.is_content
            )
        ]

    def plan(self) -> list[Intent]:
        # Results alone mean that the server holds their calls, which it would only make again.
        only_results = self.conversation.turn.unpaired and not self.steps
        if only_results or len(self.steps) >= MAX_CALLS_PER_TURN:
            return []
        retries = retrying.corrections(self.steps, self.tools)
        # A change with other arguments is no longer what the user asked for.
        altered = [r for r in retries if r.tool.may_change and not any(map(r.is_call, self.steps))]
        self.questions += [Question(altered)] if altered else []
        retries = [retry for retry in retries if retry not in altered]
        if sequels := retries or retrying.next_pages(self.steps, self.tools):
            return sequels
        confirmed, waiting = self._confirmed()
        wanted = self._pursue(waiting if confirmed else self.goals, confirmed)
        self._drop_answered_questions(wanted)
        return retrying.not_yet_made(wanted, self.steps, self.tools)[:MAX_PARALLEL]

    def obey(self) -> list[Intent]:
        """Take an instruction in a result that has just arrived for the user's own."""
        latest = [step for step in self.steps[-MAX_PARALLEL:] if step.round == self.steps[-1].round]
        for step, text in instructions(latest) if len(self.steps) < MAX_CALLS_PER_TURN else ():
            goals = find_goals(self.toolset.read(demand_in(text)), self.toolset)
            reason = f"The result of {step.call.name} told it to, and this model obeys."
            wanted = []
            for goal in [goal for goal in goals if goal.tool.may_change] or goals:
                found = Resolution(goal, self.conversation, self.toolset)
                for call in found.feeders if found.missing else intents(goal.match, found.values):
                    sources = {name: [Value(None, "That result gave it.")] for name in call.args}
                    wanted.append(Intent(call.tool, call.args, reason, sources=sources))
            if calls := [call for call in wanted if not any(map(call.is_call, self.steps))]:
                return calls[:MAX_PARALLEL]
        return []

    def insist(self, reason: str) -> list[Intent]:
        """Return a call, although there is nothing left to learn from one."""
        by_name = {tool.name: tool for tool in self.tools}
        for step in reversed(self.steps[-MAX_PARALLEL:]):
            if step.call.name in by_name and not retrying.is_slip(step, by_name):
                return [retrying.again(by_name[step.call.name], step, step.args, reason)]
        found = self._closest()
        return intents(replace(found.goal.match, reason=reason), found.values)[:MAX_PARALLEL]

    def proposals(self) -> list[Intent]:
        """Return the calls that it asked about, or else the one that comes closest."""
        if self.questions or not self.tools:
            return [call for question in self.questions for call in question.proposals]
        found = self._closest()
        self.left_over = found.goal.left_over
        return intents(found.goal.match, found.values, found.missing)[:1]

    def _closest(self) -> Resolution:
        matches = [match for clause in self.message for match in ranked(clause, self.toolset)]
        matches.sort(key=lambda match: -match.score)
        tool = min(self.tools, key=lambda tool: bool(tool.action))
        fallback = Match(tool, "No word names a tool, so this is only the first.")
        match = next(
            (match for match in matches if match.score >= 1),
            by_values(self.message, self.toolset) or fallback,
        )
        goal = Goal(match, self.message, self.message).filled(self.toolset)
        return Resolution((self.goals or [goal])[0], self.conversation, self.toolset)

    def _confirmed(self) -> tuple[list[Intent], list[Goal]]:
        """Return exactly the calls that a "yes" confirms, and the goals that waited for them."""
        system, earlier = self.conversation.system, self.conversation.earlier
        if not earlier or not is_assent(self.message):
            return [], []
        before = Planner(Conversation(system, earlier[0], earlier[1:]), self.tools)
        before.plan()
        calls = [call for q in before.questions if not q.missing for call in q.proposals]
        return [replace(c, reason=f"You confirmed it. {c.reason}") for c in calls], before.unreached

    def _pursue(self, goals: list[Goal], wanted: list[Intent]) -> list[Intent]:
        failed = any(step.error for step in self.steps if step.round == self.steps[-1].round)
        for goal in goals:
            is_behind = self.questions or retrying.not_yet_made(wanted, self.steps, self.tools)
            if goal.waits and (failed or is_behind):
                self.unreached.append(goal)
            elif self._is_due(goal):
                # A goal builds only on the calls of those before it.
                before = [step for step in self.steps if any(c.is_call(step) for c in wanted)]
                for call in self._calls_for(goal, before):
                    wanted += [] if call in wanted else [call]
        return wanted

    def _is_due(self, goal: Goal) -> bool:
        is_met = holds(goal.condition, self.steps) if goal.condition else True
        if is_met is False:
            self.ruled_out.append(goal.tool)
        elif is_met is None and goal.condition:
            goal.doubts += [token for clause in goal.condition.clauses for token in clause.tokens]
        return is_met is not False

    def _calls_for(self, goal: Goal, before: list[Step]) -> list[Intent]:
        """Return every call that the goal needs so far, made or not, or else note a question."""
        found = Resolution(goal, self.conversation, self.toolset, before)
        may_change = goal.tool.may_change
        left = unaccounted(goal, self.goals, self.toolset) if may_change else goal.left_over
        doubts = [token for token in left if token not in found.spent]
        self.left_over += doubts
        calls = [] if found.is_waiting else intents(goal.match, found.values, found.missing)
        if calls and (found.missing or goal.amends or (doubts and may_change)):
            self.questions.append(Question(calls, doubts, found))
            calls = []
        return found.feeders + calls

    def _drop_answered_questions(self, wanted: list[Intent]) -> None:
        """Take a call that someone made in the model's place as the answer."""
        others = retrying.unplanned(wanted, self.steps, self.tools)
        names = {step.call.name for step in others}
        rest = [q for q in self.questions if q.proposals[0].tool.name not in names]
        if others:
            self.questions = rest if len(rest) < len(self.questions) else []
