"""The rule for changes: every word of the message is accounted for, or the mock asks first."""

from courseapp.engine.mock.planning.goals import Goal
from courseapp.engine.mock.reading import Clause, Token, Toolset, words

_HEDGES = words.vocabulary("but first once only other part rest will")
_COURTESY = words.FILLER | words.OPENERS | {"afternoon", "evening", "morning"}


def unaccounted(goal: Goal, goals: list[Goal], toolset: Toolset) -> list[Token]:
    """Return the words that stand between a goal and its call."""
    left = list(goal.doubts)
    tested = [clause for other in goals if other.condition for clause in other.condition.clauses]
    owners = {clause: other for other in (*goals, goal) for clause in other.clauses}
    for clause in (clause for clause in goal.message if clause not in tested):
        if owner := owners.get(clause):
            left += [token for token in owner.left_over if token in clause.tokens]
        else:
            left += _left_in_aside(clause, goal, toolset)
    return [token for token in left if token.word != "otherwise" or not goal.condition]


def _left_in_aside(clause: Clause, goal: Goal, toolset: Toolset) -> list[Token]:
    """Return what a clause that is part of no request leaves unclear."""
    is_before = clause.tokens[0].start < goal.tokens[0].start
    # Before "cancel it", "I don't want order 1044" is a circumstance like any other.
    is_told = is_before and clause.mood == "refusal" and goal.tool.verbs.isdisjoint(clause.senses)
    if clause.mood in ("statement", "reason") or (is_told and clause.first.word in ("i", "we")):
        return [t for t in clause.tokens if not _is_circumstance(t, clause, goal, toolset)]
    polite = _COURTESY | words.CORRECTING if is_before else _COURTESY
    return [
        t
        for t in clause.tokens
        if t.is_negative or not (t.word in polite or t.stem in toolset.nouns)
    ]


def _is_circumstance(token: Token, clause: Clause, goal: Goal, toolset: Toolset) -> bool:
    """Tell whether a word of a reason is known to have no bearing on what is wanted, or when."""
    if token.kind == "date":
        return str(token.value) <= str(toolset.today) or clause.mood == "reason"
    if token.unit == "money":
        return clause.has({"bought", "cost", "paid", "spent"})
    if token.kind == "fraction" or token.unit == "%" or token.word in _HEDGES:
        return False
    if token.kind != "word":
        # "One mug is broken" may ask for a part.
        is_count = token.has_noun and not clause.has(words.GRIEVANCES)
        return bool(is_count or token.unit) or token.label.stem in toolset.nouns
    is_thing = (
        token.stem in toolset.known - goal.tool.verbs
        or token.word.removesuffix("s") in toolset.aliases
        or (token.before.word in ("my", "the") and clause.has(words.GRIEVANCES))
    )
    return is_thing or token.word in words.GRIEVANCES | words.CIRCUMSTANCES | _COURTESY
