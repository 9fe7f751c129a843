"""Single and multiple choice."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import Field

from courseapp.engine.content.explaining import Location
from courseapp.engine.content.files import Authored
from courseapp.learn.quizzes.kinds.base import (
    Answer,
    Grade,
    Id,
    Note,
    Picked,
    Prose,
    UnreadableAnswerError,
    phrase,
    repeated_ids,
)


class Option(Authored):
    id: Id
    text: Prose
    right: bool = False
    why: Prose


class _Choice(Picked):
    template = "quizzes/kinds/choice.html"

    options: tuple[Option, ...] = Field(min_length=2)

    def offered(self) -> Iterable[str]:
        return (option.id for option in self.options)

    def arrange(self, seed: str) -> tuple[str, ...]:
        return self.shuffled(self.offered(), seed)

    def solution(self) -> Answer:
        return tuple(sorted(option.id for option in self.options if option.right))

    def describe(self, mistake: str) -> str:
        return next((option.text for option in self.options if option.id == mistake), mistake)

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        return {
            "type": "radio" if isinstance(self, Single) else "checkbox",
            "choices": [self.choice(id, phrase(self.describe(id)), answer) for id in arrangement],
        }

    def problems(self) -> Iterator[tuple[Location, str]]:
        yield from repeated_ids("options", list(self.offered()))
        if len(self.solution()) in (0, len(self.options)):
            yield ("options",), "needs an option with `right: true`, and one without"

    def chosen(self, answer: Answer) -> list[Option]:
        return [option for option in self.options if option.id in answer]


class Single(_Choice):
    instruction = "Choose one."

    def grade(self, answer: Answer) -> Grade:
        chosen = self.chosen(answer)
        if len(chosen) != 1:
            raise UnreadableAnswerError("Choose one option.")
        [option] = chosen
        note = Note(phrase(option.why), right=option.right)
        return Grade(option.right, (note,), () if option.right else (option.id,))

    def problems(self) -> Iterator[tuple[Location, str]]:
        yield from super().problems()
        if len(self.solution()) > 1:
            yield ("options",), "has more than one right option; make it `kind: multiple`"


class Multiple(_Choice):
    instruction = "Choose all that apply."

    def grade(self, answer: Answer) -> Grade:
        chosen = sorted(self.chosen(answer), key=lambda option: option.right)
        if not chosen:
            raise UnreadableAnswerError("Choose at least one option.")
        notes = [Note(phrase(option.why), phrase(option.text), option.right) for option in chosen]
        mistakes = sorted(option.id for option in chosen if not option.right)
        missed = [id for id in self.solution() if id not in answer]
        if missed:
            notes.append(Note("Something that you left out belongs in the answer."))
        return Grade(
            not (mistakes or missed), tuple(notes), (*mistakes, *(f"-{id}" for id in missed))
        )

    def describe(self, mistake: str) -> str:
        text = super().describe(mistake.removeprefix("-"))
        return f"Left out: {text}" if mistake.startswith("-") else text
