"""Checks on how calls and results are paired, and on where they stand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.pairing import Pair, Pairing, PlacedResult, Turn
from courseapp.engine.wire.rules.placement import Placement
from courseapp.engine.wire.rules.wording import MAX_QUOTE_LENGTH
from courseapp.engine.wire.transcript import Node, Opaque, Part, Request


def history_faults(request: Request, pairing: Pairing, dialect: Dialect) -> Iterator[Fault]:
    return _History(request, pairing, dialect).faults()


def held_by_server(request: Request) -> bool:
    """Return whether the conversation began somewhere that this request does not show."""
    return bool(request.previous_response_id or request.conversation)


def referenced_items(parts: Iterable[Part], prefix: str) -> bool:
    """Return whether an item of some kind is included by its id alone, as Responses allows."""
    values = (part.value for part in parts if isinstance(part, Opaque))
    return any(
        isinstance(value, dict)
        and value.get("type") in ("item_reference", None)
        and str(value.get("id")).startswith(prefix)
        for value in values
    )


class _History:
    def __init__(self, request: Request, pairing: Pairing, dialect: Dialect) -> None:
        self.request, self.dialect, self.profile = request, dialect, dialect.profile
        self.pairing, self.turns = pairing, pairing.turns
        self.placement = Placement(self.turns, self.profile)
        self.calls = Counter(pair.call.id for pair in pairing.pairs if pair.call.id)
        self.answered_in = {(pair.call.id, pair.turn) for pair in pairing.pairs if pair.answers}
        self.answered = {call_id for call_id, _ in self.answered_in if call_id}
        self.placed = {
            pair.call.id
            for pair in pairing.pairs
            if pair.call.id and any(map(self.placement.in_slot, pair.answers))
        }
        self.late_tools = {tool.name for tool in request.functions if self._is_async(tool)}
        # Gemini's ids are optional, so there a call without one is judged like any other.
        self.ids_optional = RULES["missing-call-id"].severity(dialect) is None
        self.counts_turns = RULES["result-count-mismatch"].severity(dialect) is not None
        self.calls_elsewhere = bool(pairing.orphans) and (
            held_by_server(request) or referenced_items(request.parts(), "fc_")
        )
        # Orphans that have been reported already, or that another finding accounts for. One may
        # answer a call of the provider's own kind, such as a tool search.
        own = _built_in_call_ids(request) if pairing.orphans else ()
        self.explained = {answer for answer in pairing.orphans if answer.result.call_id in own}

    def faults(self) -> Iterator[Fault]:
        yield from self._duplicate_calls()
        yield from self._duplicate_results()
        opened = held_by_server(self.request)
        after_calls = False
        for index, turn in enumerate(self.turns):
            if turn.pairs:
                if not opened:
                    call = turn.pairs[0].call
                    yield Fault("call-out-of-turn", call, (), call.id or None, {"name": call.name})
                yield from self._miscount(index) or self._call_turn(index)
            after_calls = bool(turn.pairs) or (after_calls and bool(turn.answers))
            yield from self._orphans(
                turn, "orphan-result/extra" if after_calls else "orphan-result"
            )
            if turn.role != "system":
                opened = opened or turn.role != "assistant" or bool(turn.pairs)

    def _duplicate_calls(self) -> Iterator[Fault]:
        latest: dict[str, Pair] = {}
        items: set[str] = set()
        for pair in self.pairing.pairs:
            call, field = pair.call, self.profile.fields.call_id
            if call.item_id in items:
                details = {"item": call.item_id}
                yield Fault("duplicate-call-id/item", call, ("id",), call.id or None, details)
            elif call.id in latest and latest[call.id].turn == pair.turn:
                yield Fault("duplicate-call-id", call, field, call.id)
            elif call.id in latest:
                yield self._reused_id(latest[call.id], pair)
            if call.id:
                latest[call.id] = pair
            if call.item_id:
                items.add(call.item_id)

    def _reused_id(self, earlier: Pair, later: Pair) -> Fault:
        """Return the fault of a reused id: a call left without a result, or else the reuse."""
        call_id, field = later.call.id, self.profile.fields.call_id
        for pair in (earlier, later) if call_id in self.answered else ():
            if (call_id, pair.turn) not in self.answered_in:
                return Fault(
                    "duplicate-call-id/unanswered", pair.call, field, call_id, {"ids": call_id}
                )
        return Fault("duplicate-call-id/later-turn", later.call, field, call_id)

    def _duplicate_results(self) -> Iterator[Fault]:
        seen: Counter[str] = Counter()
        for turn in self.turns:
            for answer in turn.answers:
                call_id = answer.result.call_id
                if call_id and call_id in self.calls and not self._is_running(answer):
                    seen[call_id] += 1
                    if seen[call_id] > self.calls[call_id]:
                        variant = "" if self.placement.in_run(answer) else "/elsewhere"
                        yield Fault(f"duplicate-result{variant}", answer.result, (), call_id)

    def _miscount(self, index: int) -> list[Fault]:
        """Return a wrong count, which replaces the turn's other faults of pairing."""
        if not self.counts_turns or not (run := self.placement.run_after(index)):
            return []
        pairs, responses = self.turns[index].pairs, len(run[0].answers)
        distinct = len({pair.call.id or pair for pair in pairs})
        if distinct <= responses <= len(pairs):
            return []
        self.explained.update(a for turn in run for a in turn.answers if not a.result.call_id)
        details = {
            "calls": _counted(len(pairs), "call"),
            "results": _counted(responses, "response"),
        }
        in_all = sum(len(turn.answers) for turn in run)
        split = self.profile.merges_turns and distinct <= in_all <= len(pairs)
        key = "result-count-mismatch/split" if split else "result-count-mismatch"
        return [Fault(key, run[0].messages[0], details=details)]

    def _call_turn(self, index: int) -> Iterator[Fault]:
        pairs = self.turns[index].pairs
        unanswered = [pair for pair in pairs if self._is_unanswered(pair)]
        misplaced = [found for pair in pairs if (found := self._misplaced(pair))]
        if not unanswered and not misplaced:
            return
        lacking = {*unanswered, *(answer.pair for _, answer in misplaced)}
        ids = (pair.call.id or pair.call.name for pair in pairs if pair in lacking)
        shared: dict[str, object] = {"ids": ", ".join(islice(ids, MAX_QUOTE_LENGTH))}
        shared |= _message_index(pairs[0].call)
        strays = self._unclaimed_after(index)
        for pair in unanswered:
            call = pair.call
            details = {**shared, "name": call.name}
            if call.id and (stray := next(strays, None)):
                self.explained.add(stray)
                other, field = stray.result.call_id, self.profile.fields.result_id
                yield Fault(
                    "orphan-result/wrong-id", stray.result, field, other, {"other": call.id}
                )
                yield Fault(
                    "unanswered-call/wrong-id", call, (), call.id, details | {"other": other}
                )
            else:
                key = "unanswered-call/custom" if call.free_text else "unanswered-call"
                yield Fault(key, call, (), call.id or None, details)
        for key, answer in misplaced:
            assert answer.pair is not None
            call = answer.pair.call
            # An early result is refused where it stands; the others, where their call does.
            details = {"name": call.name, **({} if key.endswith("/early") else shared)}
            yield Fault(key, answer.result, (), answer.result.call_id or call.id or None, details)

    def _unclaimed_after(self, index: int) -> Iterator[PlacedResult]:
        """Yield the results straight after a turn of calls whose ids belong to no call."""
        for turn in [] if self.calls_elsewhere else self.placement.run_after(index):
            strays = (a for a in turn.answers if a.pair is None and a.result.call_id)
            yield from (answer for answer in strays if answer not in self.explained)

    def _orphans(self, turn: Turn, key: str) -> Iterator[Fault]:
        for answer in turn.answers:
            call_id = answer.result.call_id or None
            if answer.pair or self.calls_elsewhere or answer in self.explained:
                continue
            if call_id:
                yield Fault(key, answer.result, (), call_id)
            elif self.ids_optional:
                details = {"id": f"a call to {answer.result.name}"}
                yield Fault("orphan-result", answer.result, details=details)

    def _is_unanswered(self, pair: Pair) -> bool:
        call = pair.call
        if pair.answers or call.id in self.answered:
            return False
        if call.name in self.late_tools or self._is_async(call):
            return False
        return bool(call.id) or self.ids_optional

    def _misplaced(self, pair: Pair) -> tuple[str, PlacedResult] | None:
        """Return what is wrong with the place of a call's best-placed result, and that result."""
        answer = next(filter(self.placement.in_slot, pair.answers), None)
        if answer is None:
            if not pair.answers or pair.call.id in self.placed:
                return None
            answer = pair.answers[0]
        if not (self.ids_optional or (pair.call.id and answer.result.call_id)):
            return None
        key = self.placement.fault(answer)
        return (key, answer) if key else None

    def _is_async(self, node: Node) -> bool:
        flag = self.profile.async_flag
        return flag is not None and node.native.get(self.dialect.id, {}).get(flag) is True

    def _is_running(self, answer: PlacedResult) -> bool:
        status = answer.result.native.get(self.dialect.id, {}).get("status")
        return status is not None and status == self.profile.running_status


def _built_in_call_ids(request: Request) -> set[str]:
    values = (part.value for part in request.parts() if isinstance(part, Opaque))
    return {value["call_id"] for value in values if isinstance(value.get("call_id"), str)}


def _message_index(node: Node) -> dict[str, int]:
    return next(({"i": step} for step in node.path if isinstance(step, int)), {})


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
