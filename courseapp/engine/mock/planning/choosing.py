"""Which tool a clause asks for, judged by its words against the names and descriptions."""

from dataclasses import dataclass, replace
from itertools import pairwise

from courseapp.engine.mock.planning.toolset import MAX_COMPARED, Toolset
from courseapp.engine.mock.reading import thesaurus, words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.lexing import Token, find_sums
from courseapp.engine.schemas.budget import time_left

# What a word is worth. One of a tool's name, or a synonym of one, is enough to choose it.
NAME, SYNONYM, DESCRIPTION, VALUE = 3, 2, 1, 1.5
# The thing that a tool takes says less: `order` for `get_order`, and still less in "order 1042".
OBJECT, LABEL = 1.8, 1
ENOUGH = OBJECT

# After any of these, a verb is talked about and not asked for.
_REPORTING = (words.FETCHING - {"get", "list"}) | words.QUESTION_WORDS
_REPORTING |= words.vocabulary("""
    about already avoid before considering explain if know maybe might no perhaps see should still
    tell thinking whether without
""")
_NOT_ASKED_FOR = words.vocabulary("fee fees history options policy process rules status terms")
_HAVING_DONE = words.DESIRES | words.vocabulary("be get have mark")
_MATHS = words.stems(words.split("arithmetic calculate calculator math mathematical mathematics"))


@dataclass(frozen=True, slots=True)
class Match:
    tool: ToolSketch
    score: float
    tokens: list[Token]
    reason: str
    # The clause only names the thing that the tool takes, and says nothing of what to do.
    is_by_object: bool

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(token.text for token in sorted(set(self.tokens), key=lambda t: t.start))


def best_match(clause: Clause, toolset: Toolset) -> Match | None:
    """Returns the tool that fits best, which may yet score less than `ENOUGH`."""
    time_left()
    found = [each for tool in toolset.tools if (each := match(clause, tool, toolset))]
    if len(found) == 1 and found[0].score >= ENOUGH:
        return found[0]
    found = sorted(found, key=lambda each: -each.score)[:MAX_COMPARED]
    found = [_with_values(each, clause, toolset) for each in found]
    return max(found, key=lambda each: each.score, default=None)


def match(clause: Clause, tool: ToolSketch, toolset: Toolset) -> Match | None:
    senses = clause.senses
    if (said := senses.get(tool.name)) and said[0].kind == "identifier":
        is_wanted = not tool.action or (clause.mood != "question" and _is_asked_for(clause, said))
        reason = "You named the tool."
        return Match(tool, 3 * NAME, said, reason, is_by_object=False) if is_wanted else None
    if tool.hands_off and (sums := _sums_for(clause, tool)):
        # A sum says more than a stray word of it, such as "times" in another agent's description.
        reason = f"“{sums[0].text}” is arithmetic, which this agent is for."
        return Match(tool, 2 * NAME + 1, sums[:1], reason, is_by_object=False)
    named, like = tool.named & senses.keys(), tool.like_named & senses.keys()
    described = (tool.described | tool.like_described) & senses.keys() - like - named
    # In "what did I buy", "buy" is spoken for by another tool's phrase.
    taken = [senses[each][-1] for each in (toolset.phrases & senses.keys()) - like]
    like = frozenset(each for each in like if "_" in each or senses[each][0] not in taken)
    if not tool.named and (verbs := [t for t in clause.tokens if t.word in words.FETCHING]):
        reason = f"“{verbs[0].text}” matches its name."
        return Match(tool, DESCRIPTION, verbs[:1], reason, is_by_object=False)
    if not (named or like or described):
        return _by_outcome(clause, tool, toolset)
    objects = {stem for each in tool.fields if each.kind == "id" for stem in each.about & named}
    objects = objects if len(tool.named) == 1 or tool.action else set()
    labels = {a.stem for a, b in pairwise(clause.tokens) if b.kind != "word"} if objects else ()
    score = NAME * len(named - objects) + sum(LABEL if n in labels else OBJECT for n in objects)
    in_prose = min(len(described & tool.described), 3) + bool(described - tool.described) * (
        1 if tool.hands_off else 0.15
    )
    # A hand-off's description is all that says what the other agent is for.
    is_more = like and (not named or like & thesaurus.suggesting(tool.named - named))
    score += SYNONYM * bool(is_more) + in_prose * (NAME if tool.hands_off else DESCRIPTION)
    # Of two tools that match alike, prefer the one with less left unexplained.
    score += 0.1 * (len(named) + bool(like)) / max(len(tool.named), 1) + 0.05 * len(like)
    score *= _willingness(clause, tool, toolset) if tool.action else _suits_reading(clause, tool)
    if not score:
        return None
    how = {"its name": named, "a synonym of its name": like, "its description": described}
    reason = "; ".join(
        [f"{_quoted(senses[each])} matches {where}" for where in how for each in sorted(how[where])]
    )
    tokens = [token for each in named | like | described for token in senses[each]]
    return Match(tool, score, tokens, f"{reason}.", named == objects and not like and not described)


def _sums_for(clause: Clause, tool: ToolSketch) -> list[Token]:
    if _MATHS.isdisjoint(tool.named | tool.described):
        return []
    sums = find_sums(clause.source, clause.tokens[0].start, clause.tokens[-1].end)
    return [replace(each, text=clause.source[each.start : each.end]) for each in sums]


def _quoted(tokens: list[Token]) -> str:
    return f"“{' … '.join(token.text for token in tokens)}”"


def _with_values(found: Match, clause: Clause, toolset: Toolset) -> Match:
    tool = found.tool
    values = toolset.values_in([clause], tool)
    is_complete = all(each in values for each in tool.fields if each.required)
    bonus = VALUE * toolset.can_start([clause], tool) + 0.15 * is_complete + 0.02 * len(values)
    return Match(tool, found.score + bonus, found.tokens, found.reason, found.is_by_object)


def _by_outcome(clause: Clause, tool: ToolSketch, toolset: Toolset) -> Match | None:
    """Matches "was it cancelled?" to the tool that reads what `cancel_order` changes."""
    if clause.mood != "question" or tool.action or len(toolset.tools) > MAX_COMPARED:
        return None
    pairs = pairwise(clause.tokens)
    for token in (b for a, b in pairs if b.word.endswith("ed") or a.word in ("my", "the")):
        if any(t.action and token.stem in t.named and t.named & tool.named for t in toolset.tools):
            reason = f"“{token.text}” asks about a change that this tool would show."
            return Match(tool, DESCRIPTION, [token], reason, is_by_object=False)
    return None


def _suits_reading(clause: Clause, tool: ToolSketch) -> bool:
    """Whether a look-up would serve: it would not for "delete user 42"."""
    verb = next((word for word in clause.opening if word not in words.FUNCTION_WORDS), "")
    is_change = verb in words.DESTRUCTIVE and clause.mood in ("request", "command")
    is_news = verb == "update" or words.stem(verb) in tool.known | tool.described
    return tool.hands_off or not is_change or is_news


def _willingness(clause: Clause, tool: ToolSketch, toolset: Toolset) -> float:
    """Returns 0 unless the clause asks for the tool's effect, and does not just mention it."""
    if clause.mood not in ("request", "command"):
        return 0
    action = words.stem(tool.action or "")
    verbs = (thesaurus.suggesting([action]) | {action}) & clause.senses.keys()
    nouns = (tool.named | tool.like_named) & clause.senses.keys() - verbs
    said = sorted((clause.senses[each] for each in verbs), key=lambda tokens: tokens[0].start)
    if not said:
        first = min((clause.senses[each][0] for each in nouns), key=lambda t: t.start, default=None)
        is_harmless = tool.action not in words.DESTRUCTIVE
        return _asks_by_noun(clause, first) if first and is_harmless else 0
    if not _is_asked_for(clause, said[0]):
        return 0
    if not nouns and len(said) == 1 and tool.named != {action}:
        if said[0][-1].word in words.VAGUE_VERBS:
            return 1.1 * toolset.has_telling_value([clause], tool)
        # On its own, a mere synonym such as "Stop!" is an exclamation.
        is_bare = all(t.word in words.OPENERS or t is said[0][0] for t in clause.tokens)
        if is_bare and action not in verbs:
            return 0
        if _has_other_object(clause, said[0][-1], tool, toolset):
            return 0
    return 1.5 if action in verbs else 1.3


def _is_asked_for(clause: Clause, verb: list[Token]) -> bool:
    tokens = clause.tokens
    if verb[0].kind == "mark":
        return False
    first, last = tokens.index(verb[0]), tokens.index(verb[-1])
    lead = [each for each in tokens[:first] if each.word != "no" or each is not tokens[0]]
    after = tokens[last + 1].word if last + 1 < len(tokens) else ""
    if any(each.word == "forget" for each in lead):
        lead = []
    if any(t.is_negative or t.word in _REPORTING or t.word in words.DESTRUCTIVE for t in lead):
        return False
    if last > first:
        # "give me £5 back" is one phrase, but "get back to me" and "give me a call back" are not.
        between = [each.word for each in tokens[first + 1 : last] if each.stem]
        is_sum = all(words.currency(w) or w in ("half", "money", "cash", "%") for w in between)
        return is_sum and after != "to"
    is_past = verb[0].word.endswith("ed") and not any(t.word in _HAVING_DONE for t in lead)
    return not is_past and after not in _NOT_ASKED_FOR and (verb[0].word, after) != ("tell", "me")


def _asks_by_noun(clause: Clause, noun: Token) -> float:
    """Weighs "remind me" for `create_reminder`, or "I need a table" for `book_table`."""
    before = [each.word for each in clause.tokens if each.start < noun.start]
    is_listing = noun.word.endswith("s") and not clause.has(frozenset({"on", "off"}))
    if not _is_asked_for(clause, [noun]) or is_listing or before[-1:] in (["my"], ["any"]):
        return 0
    if "list" in before or ("get" in before and "a" not in before):
        return 0
    if clause.opening[:2] == [noun.word, "me"]:
        # It is the verb, and outweighs what follows: "remind me to call Sam tomorrow".
        return 2
    return 0.8 if before[-1:] == ["the"] else 1.2


def _has_other_object(clause: Clause, verb: Token, tool: ToolSketch, toolset: Toolset) -> bool:
    """Whether the verb is applied to something else, as in "book a flight" for `book_table`."""
    rest = clause.tokens[clause.tokens.index(verb) + 1 :]
    rest = rest[1:] if rest and rest[0].word == "me" else rest
    if len(rest) < 2 or rest[0].word not in ("a", "an", "my") or not rest[1].text.islower():
        return False
    explained = tool.described | tool.like_described | tool.known
    is_option = any(
        rest[1].word.rstrip("s") in said for f in toolset.identifiers for said in f.options
    )
    is_noun = bool(rest[1].stem) and rest[1].word not in words.COMMON
    return is_noun and not is_option and rest[1].stem not in explained
