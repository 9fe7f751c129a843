"""Words that narrow a request for a change, and that the tool's arguments cannot carry."""

import re
from itertools import dropwhile, takewhile

from courseapp.engine.mock.arguments.filling import Values
from courseapp.engine.mock.planning.toolset import Goal, Toolset
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.lexing import Token

_LIMITING = words.vocabulary("just only")
_WHOLE = words.MONEY | words.vocabulary("cash money payment")
_AWAITING = words.vocabulary("after once when")
_DESCRIBING = words.vocabulary("by for from my of the")
_INTENDING = words.DESIRES | words.vocabulary("decided love trying")
_PERIOD = "(?:minute|hour|day|night|week|weekend|month|year)"
_SCHEDULE = re.compile(
    rf"(?i)\b(?:twice|thrice|(?:\d+|two|three|four|five|ten|several) times|daily|weekly|monthly"
    rf"|(?:every|each) (?:{_PERIOD}|\w+day)"
    rf"|(?P<delay>(?<!the )later|next {_PERIOD}|in \w+ {_PERIOD}s?))\b"
)


def doubt_about(goal: Goal, values: Values, toolset: Toolset) -> str:
    """Returns the words to ask about before making a change with these values, if there are any."""
    # An amount says how much of the whole is meant.
    part = "" if any(field.is_money for field in values) else part_named(goal, toolset)
    return (
        goal.doubt
        or part
        or _postponement(goal)
        or _schedule(goal, toolset)
        or _other_deed(goal, toolset)
        or _number_left_over(goal, toolset)
        # Giving a value that was missing settles nothing else about the request.
        or (doubt_about(goal.follows, values, toolset) if goal.follows and goal.was_asked else "")
    )


def part_named(goal: Goal, toolset: Toolset) -> str:
    """Returns "the postage" for "refund the postage on order 1042", which is not the order."""
    tool = goal.tool
    if tool.action not in words.DESTRUCTIVE or not any(f.kind == "id" for f in tool.fields):
        return ""
    for clause in goal.clauses:
        phrase = _object(clause, words.stem(tool.action))
        things = [t for t in phrase if t.kind != "word" or (t.stem and t.word not in words.COMMON)]
        things = [each for each in things if each.word not in _WHOLE]
        is_plain = not things or (phrase[0].stem in tool.named and "of" not in clause.opening)
        if is_plain or things[-1] not in toolset.unexplained(goal.clauses, tool):
            continue
        # The declarations name these, so "the kettle" may be all that an order holds.
        listed = frozenset().union(*(each.option_stems for each in toolset.identifiers))
        is_limited = phrase[0].word in _LIMITING or [t.word for t in phrase[1:2]] == ["of"]
        is_other = phrase[0].word in words.DETERMINERS and things[-1].stem not in listed
        if is_limited or is_other:
            return clause.source[phrase[0].start : phrase[-1].end]
    return ""


def _postponement(goal: Goal) -> str:
    """Returns "once I've sent it back", but nothing for "when you get a chance"."""
    for clause in goal.clauses if goal.tool.action in words.DESTRUCTIVE else ():
        rest = list(dropwhile(lambda token: token.word not in _AWAITING, clause.tokens))
        # An opening "after" puts the request behind another, which the plan waits for.
        is_sequel = len(rest) == len(clause.opening) and rest[:1] and rest[0].word == "after"
        if not is_sequel and any(token.stem and token.word not in words.COMMON for token in rest):
            return clause.source[rest[0].start : rest[-1].end]
    return ""


def _schedule(goal: Goal, toolset: Toolset) -> str:
    """Returns "twice" or "on Friday", where the call would happen once and at once."""
    is_timed = any(each.kind in ("date", "datetime", "time") for each in goal.tool.fields)
    for clause in goal.clauses:
        if not is_timed and (day := _later_moment(clause, toolset)):
            span: tuple[int, int] | None = (day.start, day.end)
        else:
            found = _SCHEDULE.search(clause.source, clause.tokens[0].start, clause.tokens[-1].end)
            span = found.span() if found and not (is_timed and found["delay"]) else None
        if span and not _is_past(clause, span[0]) and not _is_carried(goal, span, toolset):
            return clause.source[span[0] : span[1]]
    return ""


def _later_moment(clause: Clause, toolset: Toolset) -> Token | None:
    for index, token in enumerate(clause.tokens):
        if token.kind == "time" or (token.kind == "date" and token.text > str(toolset.today)):
            # "From Friday" and "for Friday" say which thing is meant, and not when to act.
            before = [each.word for each in clause.tokens[max(index - 2, 0) : index]]
            if before == ["on", "the"] or _DESCRIBING.isdisjoint(before[-1:]):
                return token
    return None


def _is_carried(goal: Goal, span: tuple[int, int], toolset: Toolset) -> bool:
    """Whether an argument holds the words, or a value taken from them."""
    start, end = span
    source = goal.message[0].source
    return any(
        (each.span[0] < end and start < each.span[1]) or source[start:end] in str(each.value)
        for taken in toolset.said(goal).values()
        for each in taken
    )


def _is_past(clause: Clause, position: int) -> bool:
    """Whether the words there tell what happened, as in "refund the order you charged twice"."""
    return any(
        token.word.endswith("ed") and token.word != "need"
        for token in clause.tokens
        if token.start < position
    )


def _other_deed(goal: Goal, toolset: Toolset) -> str:
    """Returns "remind me to" for "remind me to cancel it", which asks for no cancelling."""
    verb = words.stem(goal.tool.action or "")
    for clause in goal.clauses:
        lead = list(takewhile(lambda token: token.stem != verb, clause.tokens))
        is_governed = 1 < len(lead) < len(clause.tokens) and lead[-1].word == "to"
        if not is_governed or lead[-2].word in _INTENDING:
            continue
        if any(token in lead for token in toolset.unexplained([clause], goal.tool)):
            return clause.source[lead[0].start : lead[-1].end]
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
