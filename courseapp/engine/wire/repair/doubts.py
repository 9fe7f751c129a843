"""Whether a call may have been answered after all, or a result's call may be there after all.

Telling a model that a refund "did not complete" when it did is worse than leaving a fault.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.repair.draft import Draft
from courseapp.engine.wire.rules.pairing import Pair, PlacedResult
from courseapp.engine.wire.transcript import Message, Opaque

_WORD = re.compile(r"[\w|-]+(?:[.:][\w|-]+)*")
# A shorter id could be an ordinary word.
_SHORTEST_QUOTED = 4
# How a result begins when a loop sends it as an ordinary message.
_REPORT = re.compile(
    r"""\s*+(?:\[?\s*+\{\s*+["']|\W*+(?:tool|function)(?:\b|_|call)"""
    r"|.{0,80}?(?:result|response|output|observation|return)(?:s|ed)?\W?\s*+(?::|\{|(?:of|from) ))",
    re.IGNORECASE,
)
_INTERRUPTION = re.compile(
    r"\D*+(?<=\?)|\W*+(?:stop|cancel|wait|never mind|request interrupted)\b.*+",
    re.DOTALL | re.IGNORECASE,
)
_USUAL_KEYS = frozenset({"role", "content", "parts", "tool_calls"})


class Doubts:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.pairing = draft, draft.pairing
        waiting = (pair.turn for pair in self.pairing.pairs if not pair.answers)
        self.first_waiting = min(waiting, default=len(self.pairing.turns))
        self._spoken: dict[int, Message | None] = {}

    def may_have_result(self, pair: Pair) -> bool:
        """Return whether an unanswered call's result may be in the request, under another guise."""
        if self._last_spare >= pair.turn or self._is_mentioned(pair.call.id):
            return True
        if (after := self._next_words(pair.turn)) and after.role != "assistant":
            labelled = after.text.lstrip(" [`*").startswith(f"{pair.call.name}:")
            if labelled or _REPORT.match(after.text):
                return True
        return not self._guessed.isdisjoint({(pair.turn, None), (pair.turn, pair.call.name)})

    def may_have_run(self, pair: Pair) -> bool:
        """Return whether the next words may rest on the call's result, as a question does not."""
        if (after := self._next_words(pair.turn)) is None:
            return False
        return after.role == "assistant" or not _INTERRUPTION.fullmatch(after.text)

    def _next_words(self, turn: int) -> Message | None:
        """Return the first message with text after a turn's last call, if no result is between."""
        if turn not in self._spoken:
            own, *following = self.pairing.turns[turn : turn + 2]
            messages = list(takewhile(lambda message: not message.calls, reversed(own.messages)))
            messages += (message for next_turn in following for message in next_turn.messages)
            self._spoken[turn] = next((message for message in messages if message.text), None)
        return self._spoken[turn]

    def may_have_call(self, orphan: PlacedResult) -> bool:
        return self.first_waiting <= orphan.turn or self._is_mentioned(orphan.result.call_id)

    @cached_property
    def _last_spare(self) -> int:
        """Return the last turn with a result that could be any waiting call's."""
        seconds = (answer for pair in self.pairing.pairs for answer in pair.answers[1:])
        spare = (*self.pairing.orphans, *seconds, *self.pairing.far_guesses())
        return max((answer.turn for answer in spare), default=-1)

    @cached_property
    def _guessed(self) -> set[tuple[int, str | None]]:
        """Return each turn with a call paired by position, and the name that its result gave."""
        return {
            (pair.turn, result.name if result.name == pair.call.name else None)
            for pair in self.pairing.pairs
            if (result := pair.result) and not (result.call_id and pair.call.id)
        }

    def _is_mentioned(self, call_id: str | None) -> bool:
        return call_id in self._words

    @cached_property
    def _words(self) -> set[str]:
        prose = _WORD.findall(" ".join(message.text for message in self.draft.request.messages))
        quoted = {word for word in prose if len(word) >= _SHORTEST_QUOTED}
        return quoted.union(_WORD.findall(" ".join(self._unread())))

    def _unread(self) -> Iterator[str]:
        """Yield the JSON of whatever was carried without being read."""
        for message in self.draft.request.messages:
            for raw in message.native.values():
                if not raw.keys() <= _USUAL_KEYS:
                    yield jsontext.dump([raw[key] for key in raw.keys() - _USUAL_KEYS])
            for part in message.parts:
                if isinstance(part, Opaque):
                    yield jsontext.dump(part.value)
