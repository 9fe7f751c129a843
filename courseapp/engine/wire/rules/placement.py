"""Whether a result is in its call's slot, and first in its message."""

from functools import cached_property
from itertools import accumulate

from courseapp.engine.wire.profile import Profile
from courseapp.engine.wire.rules.pairing import PlacedResult, Turn
from courseapp.engine.wire.transcript import Result, Text


class Placement:
    def __init__(self, turns: list[Turn], profile: Profile) -> None:
        self.turns, self.profile, self.slot = turns, profile, profile.slot
        # For each turn that holds results: the turn that its unbroken run of them comes after.
        self.follows: dict[int, int] = {}
        for index, turn in enumerate(turns):
            if turn.answers and turn.role != "assistant":
                self.follows[index] = self.follows.get(index - 1, index - 1)

    def run_after(self, index: int) -> list[Turn]:
        """Return the turns of results that come straight after a turn."""
        end = index + 1
        while self.follows.get(end) == index:
            end += 1
        return self.turns[index + 1 : end]

    def in_run(self, answer: PlacedResult) -> bool:
        """Return whether nothing but other results stands between it and its call."""
        assert answer.pair is not None
        return self.follows.get(answer.turn) == answer.pair.turn

    def in_slot(self, answer: PlacedResult) -> bool:
        assert answer.pair is not None
        called = answer.pair.turn
        if self.slot == "later":
            return answer.turn > called
        return self.in_run(answer) and (self.slot == "run" or answer.turn == called + 1)

    def fault(self, answer: PlacedResult) -> str | None:
        assert answer.pair is not None
        if self.in_slot(answer):
            if answer not in self._behind:
                return None
            return "result-not-first" if self._behind[answer] else "result-not-first/other-block"
        if self.turns[answer.turn].role == "assistant" and answer.turn >= answer.pair.turn:
            return "wrong-result-shape/model-turn"
        if answer.turn <= answer.pair.turn:
            return "result-not-adjacent/early"
        if self.in_run(answer) and answer not in self._behind:
            return "result-not-adjacent/split"
        if self.profile.merges_turns and self._merged_after[answer.turn] == answer.pair.turn:
            return "result-not-adjacent/merged"
        return "result-not-adjacent"

    @cached_property
    def _merged_after(self) -> list[int]:
        """Return, for each turn, the latest one that is not the user's."""
        others = (-1 if t.role in ("user", "tool") else n for n, t in enumerate(self.turns))
        return list(accumulate(others, max))

    @cached_property
    def _behind(self) -> dict[PlacedResult, bool]:
        """Map each result that follows another block in its run to whether any is text."""
        behind = {}
        other = text = False
        for index, start in self.follows.items():
            if start == index - 1:
                other = text = False
            answers = iter(self.turns[index].answers)
            for part in self.turns[index].parts:
                if isinstance(part, Result):
                    answer = next(answers)
                    if other:
                        behind[answer] = text
                else:
                    other, text = True, text or isinstance(part, Text)
        return behind
