"""An amount that the message gives as a fraction of another: "half", "a third", "25%"."""

import re
from dataclasses import dataclass

from courseapp.engine.mock.arguments.filling import Value
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.clauses import Clause
from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.mock.reading.fields import Field

_PARTS = {"half": 2, "a third": 3, "a quarter": 4, "a tenth": 10}
_FRACTION = re.compile(
    rf"(?ai)\b(?:({'|'.join(_PARTS)})\b|(\d\d?\d?(?:\.\d\d?)?) ?(?:%|per ?cent))"
)
_LARGEST = 10**15
_RATES = words.vocabulary("discount fraction pct percent percentage rate ratio share")
_PARTLY = words.vocabulary("bit excluding less minus part partial partially partly portion some")
_SPENT = words.vocabulary("bought cost costs paid price spent total was worth")


@dataclass(frozen=True, slots=True)
class Fraction:
    field: Field
    size: float
    said: str

    def of(self, whole: Value) -> Value:
        # No float can hold the largest integers that a result may.
        part = round(max(min(whole.value, _LARGEST), -_LARGEST) * self.size, 2)
        amount = round(part) if self.field.kind == "integer" or part.is_integer() else part
        return Value(amount, f"You wrote “{self.said}”, and the whole is {whole.value}.")


def fraction_in(clauses: list[Clause], tool: ToolSketch) -> Fraction | None:
    """Returns one only for a tool that moves money, and has no field of its own for a rate."""
    amounts = [field for field in tool.fields if field.is_money] if tool.action else []
    if not amounts or any(_RATES.intersection(field.name) for field in tool.fields):
        return None
    for match in filter(None, (_FRACTION.search(clause.text) for clause in clauses)):
        size = 1 / _PARTS[match[1].lower()] if match[1] else float(match[2]) / 100
        return Fraction(amounts[0], size, match[0])
    return None


def hints_at_an_amount(asking: list[Clause], message: list[Clause]) -> bool:
    """Whether to leave an amount out would be a guess: "a partial refund", "I'm £5 short"."""
    return any(clause.has(_PARTLY) for clause in asking) or any(
        token.currency or words.currency(token.word)
        for clause in message
        if not clause.has(_SPENT) or "overcharged" in clause.opening
        for token in clause.tokens
    )
