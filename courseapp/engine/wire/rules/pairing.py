"""Which result answers which call: by id where there are ids, and otherwise by position."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, Message, Part, Request, Result, Role


@dataclass(slots=True, eq=False)
class Turn:
    """What the provider reads as one message."""

    role: Role
    messages: list[Message]
    pairs: list["Pair"] = field(default_factory=list)
    answers: list["PlacedResult"] = field(default_factory=list)

    @property
    def parts(self) -> list[Part]:
        return [part for message in self.messages for part in message.parts]


@dataclass(slots=True, eq=False)
class Pair:
    """A call, with the results that answer it."""

    call: Call
    # Index into `Pairing.turns`.
    turn: int
    answers: list["PlacedResult"] = field(default_factory=list)

    @property
    def result(self) -> Result | None:
        return self.answers[-1].result if self.answers else None


@dataclass(slots=True, eq=False)
class PlacedResult:
    """A result, with the call that it answers."""

    result: Result
    turn: int
    pair: Pair | None = field(default=None, repr=False)


@dataclass(slots=True)
class Pairing:
    turns: list[Turn]
    # Every call, in order.
    pairs: list[Pair]
    # The results that answer no call.
    orphans: list[PlacedResult]

    def far_guesses(self) -> set[PlacedResult]:
        """Return the results that only position paired, and with a call before the latest."""
        guesses, latest = set(), -1
        for index, turn in enumerate(self.turns):
            latest = index if turn.pairs else latest
            for answer in turn.answers:
                if answer.pair and answer.pair.turn < latest and not answer.result.call_id:
                    guesses.add(answer)
        return guesses


def pair(request: Request, dialect: Dialect) -> Pairing:
    turns = _turns(request, dialect)
    pairs = [pair for turn in turns for pair in turn.pairs]
    if not any(turn.answers for turn in turns):
        return Pairing(turns, pairs, [])
    _pair_by_id(turns, pairs)
    if any(answer.pair is None for turn in turns for answer in turn.answers):
        _pair_by_position(turns, forgets=dialect.profile.slot != "later")
    orphans = [answer for turn in turns for answer in turn.answers if answer.pair is None]
    return Pairing(turns, pairs, orphans)


def _turns(request: Request, dialect: Dialect) -> list[Turn]:
    # A flat list has one reply in several items; an encoder joins a run of `tool` messages.
    # Merged user messages stay apart here, so that `Placement` can say that they were split.
    joined = {"later": {"assistant"}, "next": {"tool"}}.get(dialect.profile.slot, set())
    if dialect.profile.merges_turns:
        joined.add("assistant")
    turns: list[Turn] = []
    for message in request.messages:
        if not (turns and turns[-1].role == message.role and message.role in joined):
            turns.append(Turn(message.role, []))
        turn, index = turns[-1], len(turns) - 1
        turn.messages.append(message)
        for part in message.parts:
            if isinstance(part, Call):
                turn.pairs.append(Pair(part, index))
            elif isinstance(part, Result):
                turn.answers.append(PlacedResult(part, index))
    return turns


def _join(pair: Pair, answer: PlacedResult) -> None:
    pair.answers.append(answer)
    answer.pair = pair


def _pair_by_id(turns: list[Turn], pairs: list[Pair]) -> None:
    """Pair results by id. Of calls that share one, the latest turn still waiting gets it."""
    # Until a call is passed, a result with its id is an early answer to it.
    latest = {pair.call.id: pair for pair in reversed(pairs) if pair.call.id}
    waiting: dict[str | None, list[Pair]] = defaultdict(list)
    for turn in turns:
        for pair in reversed(turn.pairs):
            if pair.call.id:
                waiting[pair.call.id].append(pair)
        for answer in turn.answers:
            if (call_id := answer.result.call_id) in latest:
                if waiting[call_id]:
                    latest[call_id] = waiting[call_id].pop()
                _join(latest[call_id], answer)


def _pair_by_position(turns: list[Turn], *, forgets: bool) -> None:
    """Pair a result with the first call still waiting, where either of them has no id."""
    waiting = _Waiting()
    straight_after = False
    for turn in turns:
        if turn.pairs:
            waiting = _Waiting() if forgets else waiting
            waiting.extend(turn.pairs)
        elif not turn.answers:
            straight_after = False
        straight_after = straight_after or bool(turn.pairs)
        # Names are matched first, so that an unknown one cannot take another's call.
        for answer in turn.answers:
            if answer.result.name:
                waiting.offer(answer, answer.result.name)
        for answer in turn.answers:
            if straight_after or not answer.result.name:
                waiting.offer(answer, None)


class _Waiting:
    """Unanswered calls in order, queued under each thing that a result might ask for."""

    def __init__(self) -> None:
        self.queues: dict[tuple[str | None, bool], deque[Pair]] = defaultdict(deque)

    def extend(self, pairs: list[Pair]) -> None:
        for pair in pairs:
            for name in (pair.call.name, None):
                self.queues[name, False].append(pair)
                if not pair.call.id:
                    self.queues[name, True].append(pair)

    def offer(self, answer: PlacedResult, name: str | None) -> None:
        if answer.pair is not None:
            return
        # A result that has an id of its own can only belong to a call without one.
        queue = self.queues[name, bool(answer.result.call_id)]
        while queue and queue[0].answers:
            queue.popleft()
        if queue:
            _join(queue.popleft(), answer)
