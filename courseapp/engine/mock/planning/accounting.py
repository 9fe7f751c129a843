"""The rule for changes: every word of the message is accounted for, or the mock asks first."""

from courseapp.engine.mock.arguments.filling import read
from courseapp.engine.mock.planning.goals import Goal
from courseapp.engine.mock.reading import Clause, Token, Toolset, words
from courseapp.engine.mock.reading.fields import NUMERIC

_HEDGES = words.vocabulary("before first if once only part unless until will")
_COURTESY = words.FILLER | words.OPENERS | {"afternoon", "evening", "morning"}


def unaccounted(goal: Goal, goals: list[Goal], toolset: Toolset) -> list[Token]:
    """Return the words that stand between a goal and its call."""
    left = list(goal.doubts)
    tested = [clause for other in goals if other.condition for clause in other.condition.clauses]
    owners = {clause: other for other in (*goals, goal) for clause in other.clauses}
    for clause in (clause for clause in goal.message if clause not in tested):
        if owner := owners.get(clause):
            left += [token for token in _left_by(owner, goal) if token in clause.tokens]
        elif clause.mood != "refusal" or not _refuses_something_else(clause, goal, toolset):
            left += _left_in_aside(clause, goal, toolset)
    return [token for token in left if token.word != "otherwise" or not goal.condition]


def is_retracted(goal: Goal, toolset: Toolset) -> bool:
    """Tell whether a later clause takes it back, as "actually, don't" does."""
    return any(
        _only_refuses(clause, goal, toolset) and not _refuses_something_else(clause, goal, toolset)
        for clause in goal.message[goal.message.index(goal.clauses[-1]) + 1 :]
        if clause.mood == "refusal" and not clause.excludes
    )


def _left_by(owner: Goal, goal: Goal) -> list[Token]:
    """Return a goal's words left over, less those by which another may yet find its subject."""
    is_describing = owner is not goal and owner.tool.action and owner.reading.missing
    return [token for token in owner.left_over if not (is_describing and token.may_be_name)]


def _left_in_aside(clause: Clause, goal: Goal, toolset: Toolset) -> list[Token]:
    """Return what a clause that is part of no request leaves unclear."""
    is_before = clause.tokens[0].start < goal.tokens[0].start
    # Before "cancel it", "I don't want order 1044" is a circumstance like any other.
    is_told = is_before and clause.mood == "refusal" and goal.tool.verbs.isdisjoint(clause.senses)
    is_told = clause.mood == "statement" or (is_told and clause.first.word in ("i", "we"))
    if clause.mood == "reason" or (is_told and clause.has(words.GRIEVANCES)):
        return [token for token in clause.tokens if _qualifies(token, clause, toolset)]
    if is_told:
        return [
            t
            for t in clause.tokens
            if _qualifies(t, clause, toolset) or not _is_detail(t, goal, toolset)
        ]
    polite = _COURTESY | words.CORRECTING if is_before else _COURTESY
    return [
        t
        for t in clause.tokens
        if t.is_negative or not (t.word in polite or t.stem in toolset.nouns)
    ]


def _qualifies(token: Token, clause: Clause, toolset: Toolset) -> bool:
    """Tell whether, even in a reason, it may bear on how much is wanted, or when."""
    if token.kind == "date":
        return str(token.value) > str(toolset.today) and clause.mood != "reason"
    is_part = token.kind == "fraction" or token.unit == "%" or token.word in _HEDGES
    return is_part or (
        token.unit == "money" and not clause.has({"bought", "cost", "paid", "spent"})
    )


def _is_detail(token: Token, goal: Goal, toolset: Toolset) -> bool:
    """Tell whether it is an everyday circumstance, a product, or plainly no argument."""
    if token.kind != "word":
        return (
            bool(token.has_noun or token.unit)
            or token.kind == "date"
            or token.label.stem in toolset.nouns
        )
    is_thing = (
        token.stem in toolset.known - goal.tool.verbs
        or token.word.removesuffix("s") in toolset.aliases
    )
    return is_thing or token.word in words.CIRCUMSTANCES | _COURTESY


def _only_refuses(clause: Clause, goal: Goal, toolset: Toolset) -> bool:
    left = read(goal.tool, [clause], toolset).left_over
    return all(token.is_negative or token.word in words.REFUSING for token in left)


def _refuses_something_else(clause: Clause, goal: Goal, toolset: Toolset) -> bool:
    """Tell whether it rules out another tool or another subject, as "not 1042" does."""
    if goal.tool.verbs.isdisjoint(clause.senses) and any(
        clause.senses.keys() & t.verbs for t in toolset.changes
    ):
        return True
    return _only_refuses(clause, goal, toolset) and any(
        all(value.value != found[0].value for value in goal.values[field])
        for field, found in read(goal.tool, [clause], toolset).values.items()
        if field in goal.values and field.kind not in NUMERIC
    )
