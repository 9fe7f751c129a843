"""Words that narrow a request for a change, and that the tool's arguments cannot carry."""

from itertools import dropwhile, takewhile

from courseapp.engine.mock.arguments.filling import Values
from courseapp.engine.mock.planning.toolset import Goal, Toolset
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.lexing import Token

_LIMITING = words.vocabulary("just only")
_WHOLE = words.MONEY | words.vocabulary("cash money payment")


def doubt_about(goal: Goal, values: Values, toolset: Toolset) -> str:
    """Returns the words to ask about before making a change with these values, if there are any."""
    if not goal.tool.action or goal.is_confirmed:
        return ""
    # An amount says how much of the whole is meant.
    part = "" if any(field.is_money for field in values) else part_named(goal, toolset)
    return goal.doubt or part or _postponement(goal) or _number_left_over(goal, toolset)


def part_named(goal: Goal, toolset: Toolset) -> str:
    """Returns "the postage" for "refund the postage on order 1042", which is not the order."""
    tool = goal.tool
    if tool.action not in words.DESTRUCTIVE or not any(f.kind == "id" for f in tool.fields):
        return ""
    unexplained = toolset.unexplained(goal.clauses, tool)
    # The declarations name these, so "the kettle" may be all that an order holds.
    listed = frozenset().union(*(each.option_stems for each in toolset.identifiers))
    for clause in goal.clauses:
        phrase = _object(clause, words.stem(tool.action))
        things = [t for t in phrase if t.kind != "word" or (t.stem and t.word not in words.COMMON)]
        things = [each for each in things if each.word not in _WHOLE]
        if not things or things[-1] not in unexplained:
            continue
        is_limited = phrase[0].word in _LIMITING or [t.word for t in phrase[1:2]] == ["of"]
        is_other = phrase[0].word in words.DETERMINERS and things[-1].stem not in listed
        if is_limited or is_other:
            return clause.source[phrase[0].start : phrase[-1].end]
    return ""


def _postponement(goal: Goal) -> str:
    """Returns "once I've sent it back", but nothing for "when you get a chance"."""
    for clause in goal.clauses if goal.tool.action in words.DESTRUCTIVE else ():
        rest = list(dropwhile(lambda token: token.word not in ("once", "when"), clause.tokens))
        if any(token.stem and token.word not in words.COMMON for token in rest):
            return clause.source[rest[0].start : rest[-1].end]
    return ""


def _number_left_over(goal: Goal, toolset: Toolset) -> str:
    """Returns "and 3 children" for a table "for 2 adults and 3 children", which is not for 2."""
    has_count = any(each.kind == "integer" for each in goal.tool.fields)
    for token in toolset.unexplained(goal.clauses, goal.tool) if has_count else ():
        for clause in goal.clauses:
            if token.kind == "number" and token is clause.tokens[0] and "and" in clause.joints:
                return f"and {clause.source[token.start : clause.tokens[:2][-1].end]}"
    return ""


def _object(clause: Clause, verb: str) -> list[Token]:
    """Returns the words between the verb and the preposition that leads to the whole."""
    rest = list(dropwhile(lambda token: token.stem != verb, clause.tokens))[1:]
    rest = list(dropwhile(lambda token: token.word in ("for", "me", "on", "us"), rest))
    start = 2 if rest[1:] and rest[1].word == "of" else 0
    phrase = takewhile(lambda token: token.word not in words.PREPOSITIONS, rest[start:])
    return [*rest[:start], *phrase]
