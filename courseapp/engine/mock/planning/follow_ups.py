"""A message read in the light of the one before: "and B2?", "no, 1043", or an answer."""

from dataclasses import dataclass, replace

from courseapp.engine.mock.arguments.evidence import ENOUGH, Value
from courseapp.engine.mock.arguments.filling import Values, read
from courseapp.engine.mock.arguments.free_text import dictation, passed_on
from courseapp.engine.mock.planning.accounting import unaccounted
from courseapp.engine.mock.planning.choosing import Match, can_start
from courseapp.engine.mock.planning.goals import Goal, find_goals, search_for
from courseapp.engine.mock.reading import Clause, Conversation, Token, Toolset, Turn, words
from courseapp.engine.mock.reading.conversation import asks_again
from courseapp.engine.mock.reading.fields import NUMERIC, PROSE


def is_assent(message: list[Clause]) -> bool:
    """Tell whether it says yes and nothing more."""
    said = {"not" if t.is_negative else t.word for clause in message for t in clause.tokens}
    # "OK, thanks" may close the conversation.
    agreeing = {"yes"} if "thanks" in said else words.AGREEING
    return said <= words.AGREEING | words.WITH_AGREEING and not said.isdisjoint(agreeing)


def goals_of(conversation: Conversation, toolset: Toolset) -> list[Goal]:
    """Return the latest message's goals. Each earlier one is read first, in its own light."""
    before: _Before | None = None
    previous: list[Clause] = []
    for turn in [*reversed(conversation.earlier), conversation.turn]:
        message = toolset.read(turn.prompt)
        goals = find_goals(message, toolset)
        goals = before.followed_by(message, goals) if before and message else goals
        goals = goals or search_for(message, toolset)
        _doubt_the_whole(goals, previous)
        previous = message
        if goals:
            before = _Before(goals, turn, toolset)
        elif turn.steps or any(c.mood == "refusal" or c.has(words.DECLINING) for c in message):
            before = None
        elif before and before.turn.steps:
            # A question stays open through an aside such as "hang on", but "again" does not.
            before = replace(before, is_adjacent=False)
    return goals


def _doubt_the_whole(goals: list[Goal], previous: list[Clause]) -> None:
    """Hold back "refund it" after "I was overcharged £5", since it may not mean the whole."""
    sums = [t for c in previous if c.mood == "statement" for t in c.tokens if t.unit == "money"]
    for goal in (goal for goal in goals if goal.reading.missing):
        if any(field.is_money and field not in goal.values for field in goal.tool.fields):
            goal.doubts += sums


def _says(message: list[Clause], some: frozenset[str]) -> bool:
    return any(clause.has(some) for clause in message)


def _new_values(goal: Goal) -> Values:
    return {f: found for f, found in goal.values.items() if set(found[0].tokens) & set(goal.tokens)}


@dataclass(frozen=True)
class _Before:
    """The last turn that asked for something."""

    goals: list[Goal]
    turn: Turn
    toolset: Toolset
    is_adjacent: bool = True

    @property
    def last(self) -> Goal:
        """Return the goal that the mock asked about, or else the last."""
        tried = {step.call.name for step in self.turn.steps}
        return next((goal for goal in self.goals if goal.tool.name not in tried), self.goals[-1])

    @property
    def is_open(self) -> bool:
        return self.is_adjacent and all(s.call.name != self.last.tool.name for s in self.turn.steps)

    def followed_by(self, message: list[Clause], own: list[Goal]) -> list[Goal]:
        # "Board meeting" names the tool, but has no verb, and may be the title that was asked for.
        is_title = message[0].is_verbless and self._answer_in_words(message)
        if any(not (goal.match.is_slight or goal.match.is_guess or is_title) for goal in own):
            return [self._restated(goal) if goal.tool is self.last.tool else goal for goal in own]
        has_failed = any(step.error for step in self.turn.steps)
        if (is_assent(message) and (has_failed or self.is_open)) or (
            not own and self._is_retry(message)
        ):
            return [goal for goal in self.goals if self.is_adjacent and not self._is_made(goal)]
        return self._varied(message, own) or own

    def _is_retry(self, message: list[Clause]) -> bool:
        reading = read(self.last.tool, message, self.toolset)
        is_plain = all(t.word in words.RETRYING and not t.is_negative for t in reading.left_over)
        is_asked = asks_again(message[0].tokens[0].source) and not is_assent(message)
        return is_asked and is_plain and not reading.values

    def _is_made(self, goal: Goal) -> bool:
        made = (step.call.name for step in self.turn.steps if not step.error)
        return bool(goal.tool.action) and goal.tool.name in made

    def _would_add(self, message: list[Clause]) -> bool:
        """Tell whether a second call would add to a change that is made, unasked."""
        last = self.last
        is_listed = last.tool.action in ("add", "create") and "and" in message[0].joints
        is_wanted = (
            is_listed or _says(message, words.ADDING) or last.tool.action in words.OVERWRITING
        )
        return (self._is_made(last) or last.amends) and not is_wanted

    def _restated(self, goal: Goal) -> Goal:
        """Return a request that has its own verb. It keeps only what completes an open one."""
        last = self.last
        shared = [field for field in goal.values if field.required and field in last.values]
        is_same = all(goal.values[f][0].value == last.values[f][0].value for f in shared)
        if self.is_open and is_same and (goal.reading.missing or last.reading.missing):
            goal.follows_on, goal.values = True, last.values | goal.values
            goal.doubts = self._doubts(goal) if last.reading.missing else []
        goal.amends = _says(goal.message, words.AMENDING) and self._would_add(goal.message)
        return goal

    def _varied(self, message: list[Clause], own: list[Goal]) -> list[Goal]:
        """Return the last request with this message's values, if that is all that it gives."""
        last, tool = self.last, self.last.tool
        corrects = _says(message, words.CORRECTING | {"except", "not"})
        moods = (
            ("refusal", "reason")
            if self.is_open or corrects
            else ("refusal", "reason", "statement")
        )
        clauses = [clause for clause in message if clause.body and clause.mood not in moods]
        text = dictation(tool, message[0], message) or self._answer_in_words(clauses)
        if not clauses or not (text or all(map(self._is_fragment, clauses))):
            return []
        how = "answers the model's question about" if self.is_open else "carries on from"
        match = Match(tool, f"The message {how} “{last.clauses[-1].text}”.", 0, last.match.tokens)
        goal = Goal(match, clauses, message, dictated=text, follows_on=True)
        keeps = self.is_open or read(tool, clauses, self.toolset).values
        goal.filled(self.toolset, last.values if keeps else None)
        goal.doubts = self._doubts(goal) if self.is_open else []
        goal.amends = self._would_add(message)
        # "What about 1043?" is a question, and no reason to repeat a change.
        is_other = own and goal.amends and not corrects
        return [goal] if self._gives_something(goal, own, corrects) and not is_other else []

    def _is_fragment(self, clause: Clause) -> bool:
        """Tell whether it has no verb or question of its own that the last tool does not know."""
        tool, verb = self.last.tool, clause.first
        if clause.mood == "question" and not clause.is_verbless:
            is_plain = read(tool, [clause], self.toolset).is_plain and "_" not in "".join(
                clause.senses
            )
            return is_plain and not tool.may_change and not self.is_open
        is_known = verb.stem in tool.known or verb.word in ("change", "do", "make")
        return clause.is_verbless or is_known or (verb.word in words.FETCHING and not tool.action)

    def _gives_something(self, goal: Goal, own: list[Goal], corrects: bool) -> bool:
        clause = goal.clauses[-1]
        is_elliptical = "and" in clause.joints or clause.first.after.word == "about"
        is_linked = is_elliptical or self.is_open or corrects
        if new := _new_values(goal):
            is_sure = any(found[0].weight > ENOUGH for found in new.values())
            return (
                (is_linked or is_sure)
                if goal.reading.is_plain
                else is_linked and (self.is_open or not own)
            )
        if can_start(goal.clauses, goal.tool, self.toolset):
            return True
        is_choice = clause.has(words.CHOOSING) or (
            goal.tool.takes_id and clause.first.word == "the"
        )
        is_unknown = is_elliptical and not goal.tool.action and not clause.has({"you"})
        return not own and clause.is_verbless and ((is_choice and is_linked) or is_unknown)

    def _answer_in_words(self, clauses: list[Clause]) -> Value | None:
        """Return the message as the text that was asked for, unless it gives another value."""
        missing, tokens = self.last.reading.missing, [t for c in clauses for t in c.tokens]
        given = read(self.last.tool, clauses, self.toolset).values
        is_text = any(f.kind in PROSE for f in missing) and given.keys().isdisjoint(missing)
        is_said = self.is_open and is_text and any(token.is_content for token in tokens)
        return passed_on(tokens, [], []) if is_said else None

    def _doubts(self, goal: Goal) -> list[Token]:
        """Return what was unclear before, less what this message settles."""
        doubts = unaccounted(self.last, self.goals, self.toolset)
        given = {field.kind for field in _new_values(goal)}
        if given.intersection(NUMERIC) or _says(goal.clauses, frozenset({"fully", "whole"})):
            return [t for t in doubts if t.kind in ("date", "time") or t.word in words.SCHEDULING]
        # An address says who "Bob" is.
        return [token for token in doubts if not ("email" in given and token.is_capitalised)]
