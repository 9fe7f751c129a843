"""A number, typed as people write them."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from pydantic import Field

from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import Authored
from courseapp.learn.quizzes.kinds.base import (
    Answer,
    Grade,
    Id,
    Note,
    Prose,
    Typed,
    UnreadableAnswerError,
    paragraphs,
    phrase,
    repeated_ids,
)

_SEPARATOR = "[, _'’]"
# Groups of two are for lakhs and crores.
_GROUPED = rf"[1-9]\d{{0,2}}(?:{_SEPARATOR}\d{{2,3}}){{0,5}}{_SEPARATOR}\d{{3}}"
_NUMBER = re.compile(rf"-?(?:(?:{_GROUPED}|\d{{1,20}})(?:\.\d{{0,20}})?|\.\d{{1,20}})", re.ASCII)
_POINT_AS_SEPARATOR = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Mistake(Authored):
    id: Id
    value: Decimal
    why: Prose


class Number(Typed):
    template = "quizzes/kinds/number.html"
    instruction = "Type a number."

    answer: Decimal
    tolerance: Decimal = Field(Decimal(0), ge=0)
    unit: str = ""
    mistakes: tuple[Mistake, ...] = ()
    hint: Prose
    explanation: Prose

    def solution(self) -> Answer:
        return (f"{self.answer:f}",)

    def grade(self, answer: Answer) -> Grade:
        value = self._parse(self.typed(answer, "Type a number first."))
        if self._near(value, self.answer):
            return Grade(True)
        for mistake in self.mistakes:
            if self._near(value, mistake.value):
                return Grade(False, (Note(phrase(mistake.why)),), (mistake.id,))
        if value > self.answer:
            return Grade(False, (Note("That is too high."),), ("_high",))
        return Grade(False, (Note("That is too low."),), ("_low",))

    def describe(self, mistake: str) -> str:
        known = {mistake.id: self._spelt(mistake.value) for mistake in self.mistakes}
        known |= {"_high": "Another number, too high", "_low": "Another number, too low"}
        return known.get(mistake, mistake)

    def worked_answer(self) -> str:
        return paragraphs(f"**{self._spelt(self.answer)}.** {self.explanation}")

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        return {"text": answer[0] if answer else ""}

    def problems(self) -> Iterator[tuple[Location, str]]:
        yield from repeated_ids("mistakes", [mistake.id for mistake in self.mistakes])
        for index, mistake in enumerate(self.mistakes):
            if self._near(mistake.value, self.answer):
                yield ("mistakes", index, "value"), "this value would be graded right"

    def _spelt(self, value: Decimal) -> str:
        return f"{value:,f} {self.unit}".strip()

    def _near(self, value: Decimal, target: Decimal) -> bool:
        return abs(value - target) <= self.tolerance

    def _parse(self, typed: str) -> Decimal:
        # NFKC turns thin and non-breaking spaces and full-width digits into plain ones.
        text = unicodedata.normalize("NFKC", typed).casefold().replace("−", "-").strip()
        text = text.removesuffix(self.unit.casefold()).strip("$£€%~ ")
        scale = 1000 if text.endswith("k") else 1
        text = text.removesuffix("k").rstrip()
        if not _NUMBER.fullmatch(text):
            raise UnreadableAnswerError(
                "That does not read as one number. Write it like 12,300 or 0.25."
            )
        # 42.500 is forty-two thousand five hundred in much of the world.
        if scale == 1 and _POINT_AS_SEPARATOR.fullmatch(text) and self.answer == int(self.answer):
            raise UnreadableAnswerError(
                "Is that point a decimal point? Write thousands like 12,300 or 12300."
            )
        return Decimal(re.sub(_SEPARATOR, "", text)) * scale
