"""Which tools a prompt asks for, judged by its words against their names and descriptions."""

import re
from dataclasses import dataclass

from courseapp.engine.mock.arguments.filling import looks_like
from courseapp.engine.mock.reading import idioms, words
from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.mentions import QUOTED, find_mentions, find_sums
from courseapp.engine.schemas.budget import time_left

# One word of a tool's name, or a near-synonym of one, is enough to choose it.
ENOUGH = 2.0
MOST_CLAUSES = 24

# What follows these words is a value to pass on, and says nothing about the tool.
_CARRIED = re.compile(
    rf"{QUOTED}|(?:\b(?:saying|that says|because)|(?<=emind me) to)\b.*|\S+@\S+|://\S+"
)
# Far quicker to search for, and missing from most prompts.
_MAY_CARRY = re.compile("[\"'“‘`@:]|say|because|emind")
_BREAK = re.compile(r"(?:[.?!;\n]+\s+|,\s+|\s+(?=(?:and|then|but|also)\s))(?:(?:and|but|also)\s+)*")
_ASKS = re.compile(
    r"(?i)\W*(?:then )?(?:what|when|where|why|how|which|who|is|are|has|have|was|were|did|does)\b"
)
_DEPENDS = re.compile(r"(?i)\W*(?:then|if|after|once)\b|.*\bth(?:e|at) (?:result|output|answer)\b")
_OPENS_WITH_VALUE = re.compile(r"[£$€]?\d")
_IF = re.compile(r"(?i)\W*if\b")
_STATES = re.compile(
    r"(?i)\W*(?:the|it|its|they|my|this|that|i|we)\b(?!.*(?:want|need|like|\?))"
    r".*\b(?:is|was|are|were|has|have|had|came|\w+ed|\w+n['’]t)\b"
)
_DENIALS = words.vocabulary("t not never without no")
_SEARCHING = words.vocabulary("search google browse")
_SMALL_TALK = re.compile(r"(?i)\b(?:you|your|hello|hi|hey|thanks|thank|bye|joke)\b")


@dataclass(slots=True)
class Goal:
    tool: ToolSketch
    text: str
    # It waits for the goals before it: "then ...", "if so ...".
    waits: bool = False
    # The prompt only hints at it, so it is used only if a result supplies what it needs.
    hinted: bool = False
    # What must be true of the results before it: "if it has not shipped".
    condition: str = ""
    # The calls that the goal before it made, whose answer is "the result".
    builds_on: tuple[Step, ...] = ()


class Clause:
    def __init__(self, text: str) -> None:
        self.text = text
        own = _CARRIED.sub(" ", text) if _MAY_CARRY.search(text) else text
        self.words = idioms.meanings(own, words.split(own))
        self.stems = words.stems(self.words)
        self.kin = words.kin(self.words) - self.stems

    def score(self, tool: ToolSketch) -> float:
        exact, near = tool.named & self.stems, tool.named & self.kin
        described = tool.described - tool.named
        score: float = 3 * len(exact) + 2 * bool(near) + min(len(described & self.stems), 3)
        score += 0.5 * bool(described & self.kin)
        if score:
            # Of two tools that match alike, prefer the one with less left unexplained.
            score += 0.4 * len(exact | near) / max(len(tool.named), 1)
        return score * self._willingness(tool.action) if tool.action else score

    def _willingness(self, verb: str) -> float:
        """A tool with effects needs a request, not a question or a passing mention."""
        if _ASKS.match(self.text):
            return 0
        similar = words.kin([verb]) | {words.stem(verb)}
        for index, word in enumerate(self.words):
            if words.stem(word) in similar and not word.endswith("ed"):
                if _DENIALS.intersection(self.words[max(index - 2, 0) : index]):
                    return 0
                return 1.5 if word == verb else 1.1
        if verb in words.DESTRUCTIVE:
            return 0
        return 1 if words.CREATIVE.intersection(self.words[:2]) else 0.8


def find_goals(prompt: str, tools: list[ToolSketch]) -> list[Goal]:
    """One for each part of the prompt that asks for something, in the order asked."""
    if idioms.is_opinion(prompt):
        return []
    goals: list[Goal] = []
    loose, condition, waits = "", "", False
    clauses = [(clause, rank(clause, tools)) for clause in map(Clause, _clauses(prompt))]
    # Beside a request, a statement such as "it arrived broken" is only background.
    is_compound = len(clauses) > 1
    asking = [c for c, r in clauses if is_compound and _is_enough(r) and not _STATES.match(c.text)]
    for clause, ranked in clauses:
        text = clause.text
        if _IF.match(text):
            condition = text
            if goals and not (ranked and ranked[0][1].action):
                # It is about what has been asked for already.
                ranked = []
        waits = waits or bool(is_compound and _DEPENDS.match(text))
        last = next((goal for goal in reversed(goals) if not goal.hinted), None)
        if last and _OPENS_WITH_VALUE.match(text) and _repeats(last, text):
            # It has no verb of its own, whichever tool its nouns suggest.
            ranked = []
        if _is_enough(ranked) and (clause in asking or not asking):
            best = ranked[0][1]
            is_later = waits and bool(goals)
            goals.append(Goal(best, loose + text, is_later, condition=condition * is_later))
            goals += [Goal(t, text, hinted=True) for _, t in ranked[1:4] if _adds(clause, t, best)]
            loose = ""
        elif last is None:
            loose += text
        elif _repeats(last, text):
            goals.append(Goal(last.tool, text))
        else:
            last.text += text
    return goals or _by_values(prompt, tools)


def rank(clause: Clause, tools: list[ToolSketch]) -> list[tuple[float, ToolSketch]]:
    time_left()
    scored = [(score, tool) for tool in tools if (score := clause.score(tool))]
    return sorted(scored, key=lambda pair: -pair[0])


def search_tool(prompt: str, tools: list[ToolSketch]) -> ToolSketch | None:
    """A question that no other tool fits can still be searched for."""
    if _SMALL_TALK.search(prompt) or not words.stems(words.split(prompt)):
        return None
    asks = _ASKS.match(prompt) or words.FETCHING.intersection(words.split(prompt))
    searches = (tool for tool in tools if _SEARCHING.intersection(words.split(tool.name)))
    general = (tool for tool in searches if any(f.kind == "query" for f in tool.fields))
    return next(general, None) if asks or "?" in prompt else None


def _is_enough(ranked: list[tuple[float, ToolSketch]]) -> bool:
    return bool(ranked) and ranked[0][0] >= ENOUGH


def _clauses(prompt: str) -> list[str]:
    masked = prompt
    if _MAY_CARRY.search(prompt):
        masked = _CARRIED.sub(lambda match: "_" * len(match[0]), prompt)
    starts = [0, *(match.end() for match in _BREAK.finditer(masked))][:MOST_CLAUSES]
    return [prompt[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _adds(clause: Clause, tool: ToolSketch, best: ToolSketch) -> bool:
    """Whether the clause has a word for this tool that the best one does not account for."""
    unexplained = [word for word in clause.words if words.stem(word) not in best.named]
    return not tool.action and bool(
        (tool.named - best.named) & (words.stems(unexplained) | words.kin(unexplained))
    )


def _repeats(goal: Goal, text: str) -> bool:
    """Whether the text is the same request with new values: "... and 20 GBP to JPY"."""
    if any("[]" in field.path for field in goal.tool.fields):
        return False
    new, old = ([m.kind for m in find_mentions(t, goal.tool.known)] for t in (text, goal.text))
    return len(new) > 1 and new == old[-len(new) :]


def _by_values(prompt: str, tools: list[ToolSketch]) -> list[Goal]:
    """With few words to go on, a value of just the right sort settles it."""
    clause = Clause(prompt)
    mentions = find_mentions(prompt, frozenset()) + find_sums(prompt)
    scored = []
    for tool in tools:
        time_left()
        fields = [field for field in tool.fields if field.required and not tool.action]
        telling = any(looks_like(field, mention) for field in fields for mention in mentions)
        score = clause.score(tool)
        definite = any(mention.kind not in ("phrase", "opener") for mention in mentions)
        if telling or (score >= 1 and definite and not tool.action):
            scored.append((score + 2 * telling, tool))
    return [Goal(max(scored, key=lambda pair: pair[0])[1], prompt)] if scored else []
