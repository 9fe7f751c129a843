"""What one message asks for: a goal for each request in it, in the order asked."""

import re
from dataclasses import replace
from itertools import takewhile

from courseapp.engine.mock.arguments.evidence import TELLING
from courseapp.engine.mock.arguments.filling import Values
from courseapp.engine.mock.arguments.free_text import dictation_start
from courseapp.engine.mock.planning.choosing import ENOUGH, Match, best_match
from courseapp.engine.mock.planning.toolset import MAX_COMPARED, Goal, Toolset
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import EACH, Field

CORRECTING = words.vocabulary(
    "actually correction instead make mean meant no oops rather sorry wait"
)

_BUILDS_ON = re.compile(r"(?i)(?:after|once)\b|.*\bth(?:e|at) (?:result|output|answer)\b")
_NEXT_REQUEST = re.compile(r"(?i)(?:[.?!]|,? and|,)\s+(?=(?:then|also)\b)")
_CHANGES = words.DESTRUCTIVE | words.vocabulary("add book create keep leave send")
_TO_COME = words.vocabulary("arrive arrives come comes will")
_SEARCHING = words.vocabulary("search google browse wikipedia")
_PERSONAL = words.vocabulary("bye hello hey hi joke thank thanks your yourself")


def find_goals(message: list[Clause], toolset: Toolset) -> list[Goal]:
    return _Reader(message, toolset).read()


def is_verbless(clause: Clause) -> bool:
    """Whether it only names things, as "and order 1043" and "what about the teapot" do."""
    if clause.opening[1:2] == ["about"] and clause.opening[0] in ("what", "how"):
        return True
    is_asking = clause.has(words.FETCHING) or "tell" in clause.opening[:3]
    return clause.mood in ("command", "statement") and not is_asking


def fallback(message: list[Clause], toolset: Toolset) -> list[Goal]:
    """Returns a goal for a message whose words name no tool: by its values, or else a search."""
    return _by_value(message, toolset) or _search(message, toolset)


def _by_value(message: list[Clause], toolset: Toolset) -> list[Goal]:
    asking = [each for each in message if each.mood in ("request", "command", "question")]
    asking = [each for each in asking if each.opening]
    usable = [c for c in message if "except" not in c.joints and not toolset.is_aside(c)]
    if not asking:
        return []
    is_pointed_at = any(each.has(words.FETCHING | {"it"}) for each in asking)
    for tool in (each for each in toolset.tools[:MAX_COMPARED] if not each.action):
        values = toolset.values_in(usable if is_pointed_at else asking, tool)
        telling = [f for f, v in values.items() if f.required and v[0].weight > TELLING]
        is_unmistakable = any(each.kind in ("sum", "url", "path") for each in telling)
        is_coded = any(each.kind in ("id", "email", "name", "currency") for each in telling)
        is_coded |= bool(telling) and len(values) > 1 and values.keys() == set(tool.fields)
        # A set phrase, such as "how much", asks for something that no tool has matched.
        phrases = {s for each in asking for s in each.senses if "_" in s} - {"look_up"}
        is_coded &= len(values) > 1 or not phrases
        if is_unmistakable or (is_coded and not toolset.unexplained(asking, tool)):
            start, end = values[telling[0]][0].span
            said = message[0].source[start:end]
            reason = f"No word names a tool, but “{said}” is what this one takes."
            return [Goal(tool, asking, message, (said,), reason, is_tentative=True)]
    return []


def _search(message: list[Clause], toolset: Toolset) -> list[Goal]:
    asking = [each for each in message if each.mood in ("request", "command", "question")]
    wondering = [c for c in asking if c.mood == "question" or c.has(words.FETCHING | {"tell"})]
    if not wondering or any(
        c.has(_PERSONAL) or "you" in c.opening[1:3] * (c.mood == "question") for c in wondering
    ):
        return []
    for tool in toolset.tools:
        is_general = _SEARCHING.intersection(words.split(tool.name))
        if is_general and any(field.kind == "query" for field in tool.fields):
            reason = "No other tool fits the question, and this one searches."
            return [Goal(tool, wondering, message, (), reason, is_tentative=True)]
    return []


def _has_room(tool: ToolSketch, values: Values, field: Field) -> bool:
    """Whether a second value of this kind has a field of its own, as in "add 2 and 3"."""
    return any(f.required and f.kind == field.kind and f not in values for f in tool.fields)


class _Reader:
    def __init__(self, message: list[Clause], toolset: Toolset) -> None:
        self.message, self.toolset = message, toolset
        self.goals: list[Goal] = []
        # What statements suggest, which counts only if nothing is asked for outright.
        self.implied: list[Goal] = []
        # Clauses that came before any request, and may hold its values.
        self.leading: list[Clause] = []
        self.condition, self.waits, self.is_correcting = "", False, False
        # An "if" that no tool can test, which the next request hangs on.
        self.doubt = ""
        self.dictated_until = 0
        # The tool that a statement mentioned, which a bare question may go on to ask about.
        self.topic: Match | None = None

    def read(self) -> list[Goal]:
        for clause in self.message:
            if clause.tokens[0].start < self.dictated_until or clause.mood == "reason":
                continue
            if clause.opens_sentence:
                self.leading, self.doubt = [], ""
            if "otherwise" in clause.joints:
                self.condition = f"not {self.condition}"
            if clause.mood == "refusal":
                self._retract(clause)
            elif clause.mood == "condition":
                self._suppose(clause)
            else:
                self._hear(clause)
        # In "order 1042, refund it", the first part only says which order.
        asked = [goal for goal in self.goals if goal not in self.implied]
        return asked or self.implied[:1]

    def _hear(self, clause: Clause) -> None:
        found = best_match(clause, self.toolset)
        is_strong = found is not None and found.score >= ENOUGH
        last = next((goal for goal in reversed(self.goals) if goal not in self.implied), None)
        self.is_correcting |= bool(last) and clause.has(CORRECTING)
        if last:
            self.waits |= "then" in clause.joints or bool(_BUILDS_ON.match(clause.text))
        is_same = last is not None and found is not None and found.tool is last.tool
        adds_no_verb = not found or not is_strong or (found.is_by_object and is_verbless(clause))
        if (
            last
            and (is_same or adds_no_verb)
            and self._continue(last, clause, is_same and is_strong)
        ):
            return
        if found and (is_strong or self._is_plain(clause, found)):
            self._add(clause, found)
        elif self.topic and clause.mood == "question" and self._is_about_topic(clause, self.topic):
            self._add(clause, self.topic)
        elif clause.mood != "statement":
            self.leading.append(clause)

    def _is_about_topic(self, clause: Clause, topic: Match) -> bool:
        has_values = bool(self.toolset.values_in([clause], topic.tool))
        return has_values and not self.toolset.unexplained([clause], topic.tool)

    def _is_plain(self, clause: Clause, found: Match) -> bool:
        """Whether a match on the description alone accounts for the whole clause."""
        is_asking = clause.mood != "statement" and not found.tool.action
        return is_asking and set(self.toolset.unexplained([clause], found.tool)) <= set(
            found.tokens
        )

    def _add(self, clause: Clause, found: Match) -> None:
        tool, toolset = found.tool, self.toolset
        leading = [c for c in self.leading if c.opening and not toolset.unexplained([c], tool)]
        others = [each for each in self.leading if each not in leading]
        for index, other in enumerate(others):
            if other.has(words.FETCHING):
                items = [other, *takewhile(is_verbless, others[index + 1 :])]
                found_by_value = _by_value(items, toolset) or _by_value([other], toolset)
                self.goals += [replace(each, message=self.message) for each in found_by_value]
        goal = Goal(tool, [*leading, clause], self.message, found.words, found.reason)
        goal.is_tentative = found.score < ENOUGH
        goal.waits = self.waits or bool(self.condition and self.goals)
        goal.condition, goal.doubt = self.condition * goal.waits, self.doubt
        self.leading, self.is_correcting = [], False
        if clause.mood == "statement" and not tool.hands_off and tool.name not in found.words:
            # "Order 1042 hasn't come" wants a look-up, and "the weather is lovely" does not.
            self.topic = found
            is_complaint = any(token.is_negative for token in clause.tokens)
            takes_id = any(field.kind == "id" and field.required for field in tool.fields)
            if takes_id and (is_complaint or toolset.can_start(self.message, tool)):
                self.implied.insert(len(self.implied) * found.is_by_object, goal)
            return
        if found.is_by_object and is_verbless(clause):
            self.implied.append(goal)
        self._take_dictation(goal, clause)
        self.goals.append(goal)

    def _take_dictation(self, goal: Goal, clause: Clause) -> None:
        if (start := dictation_start(goal.tool, clause)) is None:
            return
        source = clause.source
        stop = _NEXT_REQUEST.search(source, start)
        self.dictated_until = stop.start() if stop else len(source)
        goal.dictated = source[start : self.dictated_until]
        before = [
            each for each in self.message if clause.tokens[0].start <= each.tokens[0].start < start
        ]
        cut = [replace(c, tokens=[t for t in c.tokens if t.start < start]) for c in before]
        goal.clauses[-1:] = cut

    def _continue(self, last: Goal, clause: Clause, has_verb: bool) -> bool:
        """Takes the clause as more of the last request, if it is."""
        toolset, tool = self.toolset, last.tool
        verbs = _CHANGES.intersection(clause.opening[:1])
        is_other = clause.mood == "statement" or not words.stems(verbs) <= tool.known
        if last.dictated or (is_other and not self.is_correcting):
            return False
        new, old = toolset.values_in([clause], tool), toolset.values_in(last.clauses, tool)
        again = [each for each in new if each in old and EACH not in each.path]
        is_whole = not toolset.unexplained([clause], tool)
        is_apart = clause.opens_sentence or clause.mood == "question"
        # "At the Rose and Crown for two" is one booking, since neither half has all that it needs.
        is_completing = any(each.required and each not in old for each in new)
        varied = replace(last, clauses=[clause], follows=last, waits=self.waits)
        if self.is_correcting and again and is_whole:
            self.goals[self.goals.index(last)] = varied
            self.is_correcting = False
        elif again and is_whole and (self.condition or (self.waits and not has_verb)):
            self.goals.append(replace(varied, waits=True, condition=self.condition))
        elif again and clause.joints == {"and"} and _has_room(tool, old, again[0]):
            last.clauses = [*last.clauses, clause]
        elif has_verb and not (new or self.waits) and is_whole:
            return True
        elif has_verb and (again or self.waits or not is_whole):
            return False
        elif len(again) > 1 or (again and tool.action and len(new) > 1 and not is_completing):
            self.goals.append(replace(varied, follows=None) if tool.action else varied)
        elif again and is_apart:
            self.goals += [varied] * (is_whole and is_verbless(clause))
        elif not is_apart or (is_whole and new):
            last.clauses = [*last.clauses, clause]
        else:
            return False
        return True

    def _retract(self, clause: Clause) -> None:
        """Drops the last request for "actually, don't", but not for "don't refund it"."""
        if not self.goals or "except" in clause.joints:
            return
        last = self.goals[-1]
        others = (tool for tool in self.toolset.tools if tool is not last.tool)
        is_about_another = any((t.named - last.tool.named) & clause.senses.keys() for t in others)
        new, old = (self.toolset.values_in(each, last.tool) for each in ([clause], last.clauses))
        is_same = all({v.value for v in new[f]} == {v.value for v in old.get(f, ())} for f in new)
        is_bare = not self.toolset.unexplained([clause], last.tool)
        if is_same and is_bare and not is_about_another:
            self.goals.pop()

    def _suppose(self, clause: Clause) -> None:
        """Looks up what an "if" is about, and makes the request that it governs wait for that."""
        text = "not " * ("unless" in clause.joints) + clause.text
        last = self.goals[-1] if self.goals else None
        if last and not last.tool.action:
            self.condition = text
            return
        found = best_match(clause, self.toolset)
        is_own = found is not None and self.toolset.has_telling_value([clause], found.tool)
        tool = None if is_own or not last or not clause.senses else self._reader_for(last.tool)
        tool = tool or (found.tool if found and found.score >= ENOUGH else None)
        is_trailing = not clause.opens_sentence and clause.joints <= {"if", "unless", ",", "but"}
        is_to_come = any(t.kind in ("date", "time") or t.word in _TO_COME for t in clause.tokens)
        is_stated = any(t.stem and t.word not in words.COMMON for t in clause.tokens)
        if not is_stated and (not is_to_come or clause.has(frozenset({"you"}))):
            # "If possible" and "if you don't mind" are only manners.
            return
        if tool is None or is_to_come:
            doubt = f"{'unless' if 'unless' in clause.joints else 'if'} {clause.text}"
            if last and is_trailing:
                last.doubt = doubt
            else:
                self.doubt = doubt
            return
        reason = f"The request depends on “{clause.text}”, which this tool can tell."
        check = Goal(tool, [clause], self.message, found.words if found else (), reason)
        if last and is_trailing:
            last.waits, last.condition = True, text
            self.goals.insert(-1, check)
        else:
            self.goals.append(check)
            self.condition = text

    def _reader_for(self, writer: ToolSketch) -> ToolSketch | None:
        readers = (tool for tool in self.toolset.tools if not tool.action)
        return next((tool for tool in readers if tool.named and tool.named <= writer.named), None)
