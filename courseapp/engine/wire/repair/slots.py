"""Mends that give every call a result in its slot."""

from collections import Counter
from collections.abc import Iterator

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.repair.doubts import Doubts
from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.pairing import Pair, Turn
from courseapp.engine.wire.rules.placement import Placement
from courseapp.engine.wire.transcript import Call, Message, Node, Result, Text

NOT_COMPLETED = "Error: this tool call did not complete, or its result was not recorded."
RESULT_MISSING = "The result of this call is missing from the history. The call may have run."
_MISPLACED = ("result-not-adjacent", "result-not-first", "wrong-result-shape")
_MAX_QUOTE_LENGTH = 80


def fill_slots(draft: Draft) -> Iterator[Change]:
    if draft.faulty(Node, "unanswered-call", "result-count-mismatch", *_MISPLACED):
        yield from _Slots(draft).fill()


def drop_orphans(draft: Draft) -> Iterator[Change]:
    """Remove each result whose call is gone: no provider takes it alone."""
    faulty = draft.faulty(Result, "orphan-result")
    if not faulty:
        return
    doubts = Doubts(draft)
    orphans = [
        answer.result
        for answer in draft.pairing.orphans
        if id(answer.result) in faulty and not doubts.may_have_call(answer)
    ]
    spoken = sum(len(m.parts) for m in draft.request.messages if m.role != "system")
    if len(orphans) == spoken:
        return
    draft.remove(orphans)
    for result in orphans:
        payload = "\n".join(
            part.text if isinstance(part, Text) else jsontext.dump(part.value)
            for part in result.content
        )
        quote = payload if len(payload) <= _MAX_QUOTE_LENGTH else f"{payload[:_MAX_QUOTE_LENGTH]}…"
        whose = result.call_id or result.name
        said = f"Removed the result for {whose}: its call is gone. It said {quote!r}."
        yield Change("orphan-result", result.call_id, said, removed=payload)


class _Slots:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.turns = draft, draft.pairing.turns
        self.slot = draft.dialect.profile.slot
        self.placement = Placement(self.turns, draft.dialect.profile)
        self.unanswered = draft.faulty(Call, "unanswered-call")
        self.miscounted = draft.faulty(Message, "result-count-mismatch")
        self.misplaced = {
            id(fault.node): fault.rule
            for fault in draft.faults
            if fault.rule in _MISPLACED and not fault.key.endswith(("/beside", "/no-name"))
        }
        self.doubts = Doubts(draft)
        self.calls = Counter(pair.call.id for pair in draft.pairing.pairs if pair.call.id)

    def fill(self) -> Iterator[Change]:
        arrivals: dict[int, list[Result]] = {}
        for index, turn in enumerate(self.turns):
            run = self.placement.run_after(index) if turn.pairs else []
            miscounted = bool(run) and id(run[0].messages[0]) in self.miscounted
            if miscounted and _is_ambiguous(turn):
                continue
            for result, change in self._arrivals(turn, miscounted=miscounted):
                arrivals.setdefault(index, []).append(result)
                yield change
        if arrivals:
            self._deliver(arrivals)

    def _arrivals(self, turn: Turn, *, miscounted: bool) -> Iterator[tuple[Result, Change]]:
        counting = "result-count-mismatch" if miscounted else None
        for pair in turn.pairs:
            call = pair.call
            missing = id(call) in self.unanswered or (miscounted and not pair.answers)
            if missing and not self.doubts.may_have_result(pair) and self.calls[call.id or ""] < 2:
                result, said = self._placeholder(pair)
                yield result, Change(counting or "unanswered-call", call.id, said)
            for answer in pair.answers[:1]:
                rule = None if self.placement.in_slot(answer) else counting
                if rule := rule or self.misplaced.get(id(answer.result)):
                    said = f"Moved the result of {call.name} to straight after its call."
                    yield answer.result, Change(rule, call.id, said)

    def _placeholder(self, pair: Pair) -> tuple[Result, str]:
        """Return a result that claims no more than the history shows, and its description."""
        call = pair.call
        result = Result(call_id=call.id, name=call.name, free_text=call.free_text)
        if self.doubts.may_have_run(pair):
            result.content = [Text(text=RESULT_MISSING)]
            return result, f"Answered the call to {call.name} with a note that its result is lost."
        result.content, result.is_error = [Text(text=NOT_COMPLETED)], True
        return result, f"Answered the call to {call.name} with an error: no result was recorded."

    def _deliver(self, arrivals: dict[int, list[Result]]) -> None:
        added: dict[int, list[Message]] = {}
        moved = {id(result) for results in arrivals.values() for result in results}
        emptied = set()
        for message in self.draft.request.messages:
            if any(id(part) in moved for part in message.parts):
                message.parts = [part for part in message.parts if id(part) not in moved]
                emptied.add(id(message))
        for index, results in arrivals.items():
            turn, run = self.turns[index], self.placement.run_after(index)
            if self.slot == "next" and run:
                _put_first(run[0].messages[0], results, turn)
            elif self.slot == "next":
                added[id(turn.messages[-1])] = [Message(role="user", parts=[*results])]
            else:
                last = (run[-1] if run else turn).messages[-1]
                added[id(last)] = [Message(role="tool", parts=[result]) for result in results]
        self.draft.request.messages = [
            placed
            for message in self.draft.request.messages
            for placed in (message, *added.get(id(message), ()))
            if placed.parts or id(placed) not in emptied
        ]


def _is_ambiguous(turn: Turn) -> bool:
    """Return whether a response without an id could belong to either of two calls."""
    answered = {p.call.name for p in turn.pairs if p.result and not p.result.call_id}
    return any(not pair.answers and pair.call.name in answered for pair in turn.pairs)


def _put_first(message: Message, arrivals: list[Result], calls: Turn) -> None:
    results = [*message.results, *arrivals]
    if not all(result.call_id for result in results):
        # Position is all that pairs these, so they must be in the order of their calls.
        place = {id(a.result): n for n, pair in enumerate(calls.pairs) for a in pair.answers}
        free = (n for n, pair in enumerate(calls.pairs) if not pair.answers)
        place |= {id(r): next(free) for r in arrivals if id(r) not in place}
        results.sort(key=lambda result: place.get(id(result), len(calls.pairs)))
    message.parts = [*results, *(part for part in message.parts if not isinstance(part, Result))]
