"""Match results to calls."""

import json
from collections.abc import Iterable
from functools import cached_property
from string import ascii_uppercase
from typing import Any, Literal

from django.utils.safestring import SafeString

from courseapp.engine.wire.transcript import Call, Result
from courseapp.learn.quizzes.kinds.base import (
    Answer,
    Grade,
    Note,
    Picked,
    UnreadableAnswerError,
    pairs,
)
from courseapp.learn.quizzes.kinds.outputs import same_output
from courseapp.learn.quizzes.kinds.scene import Staged
from courseapp.web.figures.locate import value_at
from courseapp.web.ui.json_lines import lines

_NONE = "none"
# Long lines keep the calls in sight of their results.
_WIDTH = 72


class Match(Staged, Picked):
    """Pair results with calls. An answer goes by position, as `r2=c1`, since ids may change."""

    template = "quizzes/kinds/match.html"
    instruction = "Choose a call for each result."

    ids: Literal["shown", "hidden"] = "shown"

    @cached_property
    def calls(self) -> dict[str, Call]:
        return {f"c{number}": call for number, call in enumerate(self.scene.calls, 1)}

    @cached_property
    def results(self) -> dict[str, Result]:
        if len(self.calls) < 2 or not self.scene.results:
            raise ValueError("matching needs a turn with two calls or more, and results after it")
        return {f"r{number}": result for number, result in enumerate(self.scene.results, 1)}

    @cached_property
    def owners(self) -> dict[str, str]:
        owners = {}
        for key, result in self.results.items():
            found = [name for name, call in self.calls.items() if self._answers(result, call)]
            if len(found) > 1:
                raise ValueError("two calls fit the same result, so it cannot be matched")
            owners[key] = found[0] if found else _NONE
        return owners

    def offered(self) -> Iterable[str]:
        return (f"{result}={call}" for result in self.results for call in (*self.calls, _NONE))

    def arrange(self, seed: str) -> tuple[str, ...]:
        return self.shuffled(self.results, seed)

    def solution(self) -> Answer:
        return tuple(sorted(f"{result}={call}" for result, call in self.owners.items()))

    def grade(self, answer: Answer) -> Grade:
        given = pairs(answer)
        if len(answer) != len(self.results) or given.keys() != self.results.keys():
            raise UnreadableAnswerError("Choose a call for every result.")
        wrong = [key for key, owner in self.owners.items() if given[key] != owner]
        notes = dict.fromkeys(self._why_not(self.results[key], given[key]) for key in wrong)
        return Grade(not wrong, tuple(notes), tuple(f"{key}={given[key]}" for key in wrong))

    def describe(self, mistake: str) -> str:
        result, _, call = mistake.partition("=")
        chosen = "no call" if call == _NONE else f"call {call[1:]}"
        return f"Result {result[1:]} matched to {chosen}"

    def controls(self, arrangement: tuple[str, ...], answer: Answer) -> dict[str, Any]:
        labels = {**self._labels, _NONE: "None of them"}
        return {
            "title": self.scene.title,
            "calls": [(self._labels[key], self._listing(call)) for key, call in self.calls.items()],
            "rows": [
                {
                    "listing": self._listing(self.results[key]),
                    "choices": [self.choice(f"{key}={to}", labels[to], answer) for to in labels],
                }
                for key in arrangement
            ],
        }

    @cached_property
    def _labels(self) -> dict[str, str]:
        return {key: f"Call {ascii_uppercase[index]}" for index, key in enumerate(self.calls)}

    def _answers(self, result: Result, call: Call) -> bool:
        if self.ids == "shown":
            return result.call_id == call.id
        output = self.scene.outputs.get(call.id)
        return output is not None and same_output(result.text, output.text)

    def _why_not(self, result: Result, chosen: str) -> Note:
        if chosen not in self.calls:
            return Note("You left a result unmatched, but it does answer one of these calls.")
        if self.ids == "hidden":
            why = "You gave it a result that is not about what this call asked for."
        elif (output := self.scene.outputs.get(self.calls[chosen].id)) and same_output(
            result.text, output.text
        ):
            why = "The content fits, but the result does not carry this call’s id."
        else:
            why = "You gave it a result that carries a different id."
        return Note(why, self._labels[chosen])

    def _listing(self, part: Call | Result) -> SafeString:
        value = value_at(self.scene.body, part.path)
        if isinstance(part, Result) and part.call_id and self.ids == "hidden":
            value = json.loads(json.dumps(value).replace(part.call_id, "?"))
        # Chips would pair the ids by colour, which is the learner's job here.
        laid_out = lines(value, width=_WIDTH, chips=False)
        return SafeString("".join(line.render() for line in laid_out))
