"""Whether the "if" in a prompt is borne out by the results so far."""

import re

from courseapp.engine.mock.arguments.evidence import GUESS
from courseapp.engine.mock.arguments.filling import tokens_of
from courseapp.engine.mock.planning.goals import Condition
from courseapp.engine.mock.reading import Step, Token, words

_NEGATED = re.compile(r"(?i)\b(?:not|no|none|never|out of|sold out)\b|n['’]t\b")
_COMPARED = re.compile(
    r"(?i)\b(?:(?P<above>over|above|more than)|under|below|(?:less|fewer) than) "
)


def holds(condition: Condition, steps: list[Step]) -> bool | None:
    """Judge by a comparison, a state, or a bare count or flag. Return None if in doubt."""
    test = condition.test
    facts = [fact for step in steps if step.call.name == test.tool.name for fact in step.facts]
    text = " ".join(clause.text for clause in condition.clauses)
    given = tokens_of(
        value for found in test.values.values() for value in found if value.weight > GUESS
    )
    tokens = [
        t
        for c in condition.clauses
        for t in c.tokens
        if (t.is_value or not t.is_empty) and t not in given
    ]
    if compared := _COMPARED.search(text):
        is_so = _compare(tokens, facts, is_above=bool(compared["above"]))
    else:
        claimed = {token.stem or token.word for token in tokens}
        claimed -= (test.tool.known | test.tool.described) - words.STATES | {"non", "none", "sold"}
        is_so = _is_in_state(claimed, [value for _, value in facts])
    flips = len(_NEGATED.findall(text)) + condition.is_negated
    return None if is_so is None else is_so != bool(flips % 2)


def _compare(
    tokens: list[Token], facts: list[tuple[tuple[str, ...], object]], *, is_above: bool
) -> bool | None:
    limits = [token.value for token in tokens if token.kind == "number" and token.unit != "time"]
    numbers = [value for _, value in facts if isinstance(value, int | float)]
    if len(limits) != 1 or len(numbers) != 1:
        return None
    return bool(numbers[0] > limits[0] if is_above else numbers[0] < limits[0])


def _is_in_state(claimed: set[str], facts: list[object]) -> bool | None:
    found = words.stems(words.split(" ".join(f[:200] for f in facts if isinstance(f, str))))
    if not claimed:
        return bool(facts[0]) if len(facts) == 1 and not found else None
    if claimed <= found:
        return True
    # "Delivered" does not show that it never shipped.
    is_implied = "ship" in claimed and "deliver" in found
    return False if claimed <= words.STATES and found & words.STATES and not is_implied else None
