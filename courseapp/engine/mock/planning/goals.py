"""What one message asks for: a goal for each request in it, in the order asked."""

import re
from dataclasses import dataclass, field, replace

from courseapp.engine.mock.arguments.evidence import Value
from courseapp.engine.mock.arguments.filling import Reading, Values, read, tokens_of
from courseapp.engine.mock.arguments.free_text import dictation, free_texts
from courseapp.engine.mock.planning.choosing import Match, best_match, by_values, can_start, ranked
from courseapp.engine.mock.reading import Clause, Token, Toolset, ToolSketch, words
from courseapp.engine.mock.reading.fields import PROSE

_BUILDS_ON = re.compile(r"(?i)\bth(?:e|at) (?:result|output|answer)\b")


@dataclass(frozen=True, slots=True)
class Condition:
    """An "if" that a request hangs on, and the look-up that can test it."""

    test: "Goal"
    clauses: list[Clause]
    is_negated: bool


@dataclass(slots=True, eq=False)
class Goal:
    """One thing that the user asked for."""

    match: Match
    clauses: list[Clause]
    # Every clause of the message.
    message: list[Clause]
    # It waits for the goals before it: "then ...", "if so ...".
    waits: bool = False
    condition: Condition | None = None
    dictated: Value | None = None
    values: Values = field(default_factory=dict)
    # It varies or completes an earlier request, whose other values it keeps.
    follows_on: bool = False
    # Words of that request that were not understood, and still are not.
    doubts: list[Token] = field(default_factory=list)
    # It corrects a change that has been made, which a second call would add to and not undo.
    amends: bool = False

    @property
    def tool(self) -> ToolSketch:
        return self.match.tool

    @property
    def tokens(self) -> list[Token]:
        return [token for clause in self.clauses for token in clause.tokens]

    @property
    def reading(self) -> Reading:
        return Reading(self.tool, self.clauses, self.values)

    @property
    def left_over(self) -> list[Token]:
        nouns = self.tool.named - self.tool.verbs | words.CONTAINERS
        is_guess = self.match.is_guess and all(
            words.stem(t.word) not in nouns for c in self.message for t in c.tokens
        )
        return [*(self.match.tokens if is_guess else ()), *self.reading.left_over]

    def filled(self, toolset: Toolset, had: Values | None = None) -> "Goal":
        """Fill in the values that its clauses give, over those that it had."""
        cut = tokens_of([self.dictated] if self.dictated else [])
        clauses = [
            replace(c, tokens=[t for t in c.tokens if t not in cut]) if cut else c
            for c in self.clauses
        ]
        reading = read(self.tool, [clause for clause in clauses if clause.tokens], toolset, had)
        is_fresh = self.dictated or not had or self.tool.fields[0].kind == "query"
        texts = free_texts(reading, self.dictated) if is_fresh else {}
        self.values = (had or {}) | reading.values | texts
        return self


def find_goals(message: list[Clause], toolset: Toolset) -> list[Goal]:
    reader = _Reader(message, toolset)
    for clause in message:
        reader.read(clause)
    goals = reader.goals or reader.implied[:1]
    # In "order 1042, refund it", the first part only says which order.
    while goals[1:] and goals[0].match.is_slight and goals[0].clauses[0].is_verbless:
        goals.pop(0)
    return [goal.filled(toolset) for goal in goals]


def search_for(message: list[Clause], toolset: Toolset) -> list[Goal]:
    """Return a goal to search for a question that no other tool fits."""
    asking = [c for c in message if c.mood == "question" or c.has(words.FETCHING | {"tell"})]
    is_personal = any(clause.has(words.PERSONAL) for clause in asking if clause.mood != "request")
    for tool in toolset.lookups if asking and not is_personal else ():
        if "search" in tool.known and any(field.kind == "query" for field in tool.fields):
            match = Match(tool, "No other tool fits the question, and this one searches.")
            return [Goal(match, asking, message).filled(toolset)]
    return []


@dataclass
class _Reader:
    message: list[Clause]
    toolset: Toolset
    goals: list[Goal] = field(default_factory=list)
    # What statements suggest, which counts only if nothing is asked for outright.
    implied: list[Goal] = field(default_factory=list)
    condition: Condition | None = None
    waits: bool = False

    def read(self, clause: Clause) -> None:
        last = self.goals[-1] if self.goals else None
        if "otherwise" in clause.joints and self.condition:
            self.condition = replace(self.condition, is_negated=not self.condition.is_negated)
        if last and last.dictated and last.dictated.tokens[-1].start >= clause.tokens[0].start:
            last.clauses.append(clause)
        elif clause.mood == "condition":
            self._suppose(clause, last)
        elif clause.mood not in ("refusal", "reason"):
            self._hear(clause, last)

    def _hear(self, clause: Clause, last: Goal | None) -> None:
        match = best_match(clause, self.toolset)
        if clause.has(words.FETCHING) and not any(token.is_content for token in clause.tokens):
            # "Check it" leaves the choice to what "it" is.
            match = match or by_values(self.message, self.toolset)
        is_next = bool(last and ("then" in clause.joints or _BUILDS_ON.search(clause.text)))
        self.waits |= is_next
        if last and not is_next and self._continues(last, clause, match):
            last.clauses.append(clause)
        elif match:
            self._add(clause, match)
        elif (
            last and last.tool.takes_id and clause.joints == {"and"} and clause.first.word == "the"
        ):
            # "Cancel the standup and the dentist" names two things to find.
            self.goals.append(replace(last, clauses=[clause]))

    def _add(self, clause: Clause, match: Match) -> None:
        tool = match.tool
        goal = Goal(match, [clause], self.message, self.waits, self.condition)
        if (
            clause.mood != "statement"
            or tool.hands_off
            or clause.has({tool.name.lower()} & tool.declared)
        ):
            goal.dictated = dictation(tool, clause, self.message)
            goal.clauses[:0] = self._leading(clause, tool)
            self.goals.append(goal)
            return
        # "Order 1042 hasn't come" wants a look-up, and "the weather is lovely" does not.
        is_complaint = any(token.is_negative for token in clause.tokens)
        if tool.takes_id and (is_complaint or can_start(self.message, tool, self.toolset)):
            goal.match = replace(match, is_slight=True)
            self.implied.insert(len(self.implied) if match.is_slight else 0, goal)

    def _leading(self, clause: Clause, tool: ToolSketch) -> list[Clause]:
        """Return the start of "turn the kitchen and hall lights off", which names no tool yet."""
        for before in self.message[: self.message.index(clause)][-1:]:
            # "It" may stand for a whole statement: "I have yoga at 6, add it to my calendar".
            is_told = tool.action in ("add", "create", "schedule") and clause.first.after.word in (
                "it",
                "them",
            )
            is_free = (before.asks or (is_told and before.mood == "statement")) and all(
                before not in goal.clauses for goal in self.goals
            )
            is_usable = is_free and not (tool.action and before.mood == "question")
            is_linked = is_told or (clause.joints <= {"and", ","} and clause.is_verbless)
            if is_usable and is_linked and read(tool, [before], self.toolset).values:
                return [*self._leading(before, tool), before]
        return []

    def _continues(self, last: Goal, clause: Clause, match: Match | None) -> bool:
        """Tell whether the clause is more of the last request: a value, a correction, or words."""
        tool, new = last.tool, read(last.tool, [clause], self.toolset)
        cues = words.CORRECTING - {"make"}
        is_correction = clause.has(words.CORRECTING) or last.clauses[-1].has(cues)
        if last.dictated or last.condition is not self.condition:
            return False
        if match and not (match.is_slight and (clause.is_verbless or not tool.action)):
            # "Refund 1042, I only want 20 back" is one request, said in two parts.
            is_repeat = new.values.keys() & read(tool, last.clauses, self.toolset).values
            return match.tool is tool and (is_correction or not is_repeat)
        if is_correction and new.is_plain:
            return bool(new.values) or clause.is_verbless
        return clause.mood != "statement" and self._adds_to(new, clause)

    def _adds_to(self, new: Reading, clause: Clause) -> bool:
        if new.values or (not new.tool.action and can_start([clause], new.tool, self.toolset)):
            return new.is_plain or (clause.is_verbless and not clause.opens_sentence)
        takes_text = any(field.kind in PROSE for field in new.tool.fields)
        return takes_text and clause.is_verbless and clause.joints in ({"and"}, {":"})

    def _suppose(self, clause: Clause, last: Goal | None) -> None:
        """Look up what an "if" is about, and make the request that it governs wait for that."""
        is_negated = "unless" in clause.joints
        if last and not last.tool.action:
            said = [clause] if any(t.is_content for t in clause.tokens) else [*last.clauses, clause]
            self.waits, self.condition = True, Condition(last, said, is_negated)
        elif tool := self._tester(clause, last):
            reason = f"The request depends on “{clause.text}”, which this tool can tell."
            condition = Condition(
                Goal(Match(tool, reason), [clause], self.message), [clause], is_negated
            )
            if last and not clause.opens_sentence and "and" not in clause.joints:
                last.waits, last.condition = True, condition
                self.goals.insert(-1, condition.test)
            else:
                self.waits, self.condition = True, condition
                self.goals.append(condition.test)

    def _tester(self, clause: Clause, last: Goal | None) -> ToolSketch | None:
        if any(token.kind in ("date", "time") for token in clause.tokens):
            return None
        matches = [match for match in ranked(clause, self.toolset) if not match.tool.action]
        said = [clause, *(last.clauses if last else ())]
        told = [m for c in said for m in matches if read(m.tool, [c], self.toolset).is_telling]
        return next((match.tool for match in told + [m for m in matches if not m.is_slight]), None)
