"""An amount that the prompt gives as a share of another: "half", "a third", "25%"."""

import re
from dataclasses import dataclass

from courseapp.engine.mock.arguments.filling import MONEY
from courseapp.engine.mock.reading import words
from courseapp.engine.mock.reading.declarations import Field, ToolSketch

_PARTS = {"half": 2, "a third": 3, "a quarter": 4, "a tenth": 10}
_SHARE = re.compile(rf"(?ai)\b(?:({'|'.join(_PARTS)})\b|(\d\d?\d?(?:\.\d\d?)?) ?(?:%|per ?cent))")
_LARGEST = 10**15
_RATES = words.vocabulary("discount fraction pct percent percentage rate ratio share")


@dataclass(frozen=True, slots=True)
class Share:
    field: Field
    fraction: float
    # The request without the share, whose digits are no value for any field.
    rest: str

    def of(self, whole: float) -> float:
        # No float can hold the largest integers that a result may.
        part = round(max(min(whole, _LARGEST), -_LARGEST) * self.fraction, 2)
        return round(part) if self.field.kind == "integer" or part.is_integer() else part


def share_in(text: str, tool: ToolSketch) -> Share | None:
    """Only for a tool that moves money, and has no field of its own for a rate."""
    if not tool.action or not (match := _SHARE.search(text)):
        return None
    numbers = [field for field in tool.fields if field.kind in ("integer", "number")]
    amounts = [field for field in numbers if MONEY.intersection(field.name)]
    if not amounts or any(_RATES.intersection(field.name) for field in numbers):
        return None
    fraction = 1 / _PARTS[match[1].lower()] if match[1] else float(match[2]) / 100
    return Share(amounts[0], fraction, text[: match.start()] + text[match.end() :])
