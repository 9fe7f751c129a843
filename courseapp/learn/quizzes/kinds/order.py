"""Put in order."""

from collections.abc import Iterable, Iterator
from itertools import count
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
    digest,
    pairs,
    phrase,
    plain,
    repeated_ids,
)

# Each order's rendering is kept in memory, and six items have 720 of them.
_DEALS = 24


class Item(Authored):
    id: Id
    text: Prose
    why: str = ""


class Order(Picked):
    """Put items in order. An answer gives each a position: `parse=1`."""

    template = "quizzes/kinds/order.html"
    instruction = "Give each row its place, the first at the top."

    items: tuple[Item, ...] = Field(min_length=3, max_length=8)
    hint: Prose
    explanation: Prose

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(item.id for item in self.items)

    @property
    def positions(self) -> list[str]:
        return [str(number) for number in range(1, len(self.items) + 1)]

    def offered(self) -> Iterable[str]:
        return (f"{id}={position}" for id in self.ids for position in self.positions)

    def arrange(self, seed: str) -> tuple[str, ...]:
        deal = int(digest(seed, self.id), 16) % _DEALS
        shuffles = (self.shuffled(self.ids, f"{deal}.{again}") for again in count())
        return next(shuffle for shuffle in shuffles if shuffle != self.ids)

    def solution(self) -> Answer:
        return tuple(sorted(f"{id}={number}" for number, id in enumerate(self.ids, 1)))

    def grade(self, answer: Answer) -> Grade:
        if not answer:
            raise UnreadableAnswerError("Put the items in order first.")
        given = self._sequence(answer)
        if given is None:
            raise UnreadableAnswerError("Give every item a position, and use each position once.")
        if given == self.ids:
            return Grade(True)
        first = next(mine for mine, right in zip(given, self.ids, strict=True) if mine != right)
        item = self.items[self.ids.index(first)]
        why = phrase(f"This comes too early. {item.why}")
        return Grade(False, (Note(why, phrase(item.text)),), (item.id,))

    def describe(self, mistake: str) -> str:
        text = next((item.text for item in self.items if item.id == mistake), mistake)
        return f"Too early: {text}"

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        texts = {item.id: phrase(item.text) for item in self.items}
        return {
            "rows": [
                {
                    "text": texts[id],
                    "name": plain(texts[id]),
                    "choices": [self.choice(f"{id}={at}", at, answer) for at in self.positions],
                }
                for id in self._sequence(answer) or arrangement
            ]
        }

    def problems(self) -> Iterator[tuple[Location, str]]:
        return repeated_ids("items", self.ids)

    def _sequence(self, answer: Answer) -> tuple[str, ...] | None:
        """Return the ids as the answer orders them, unless it leaves a gap or a tie."""
        position = pairs(answer)
        if sorted(position.get(id, "") for id in self.ids) != self.positions:
            return None
        return tuple(sorted(self.ids, key=position.__getitem__))
