"""A request under repair. Menders edit its nodes, and encoding carries only those edits over."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import check, find_faults
from courseapp.engine.wire.rules.pairing import Pairing, pair
from courseapp.engine.wire.transcript import JSONObject, Node

N = TypeVar("N", bound=Node)


@dataclass(frozen=True, slots=True)
class Change:
    rule: str
    call_id: str | None
    description: str


class Draft:
    def __init__(
        self, body: JSONObject, dialect: Dialect, declarations: bool, model: str | None
    ) -> None:
        self.body, self.dialect = body, dialect
        self._declarations, self._model = declarations, model
        self.request = dialect.decode_request(body)
        self._as_sent = replace(self.request, model=self.request.model or model)
        self.faults = find_faults(self._as_sent, dialect, declarations=declarations)

    @cached_property
    def pairing(self) -> Pairing:
        return pair(self.request, self.dialect)

    def findings(self) -> list[Finding]:
        return check(self._as_sent, self.dialect, declarations=self._declarations)

    def encode(self) -> JSONObject:
        return self.dialect.encode_request(self.request)

    def reread(self, body: JSONObject) -> "Draft":
        return Draft(body, self.dialect, self._declarations, self._model)

    def faulty(self, kind: type[N], *keys: str) -> dict[int, N]:
        """The nodes with one of these faults, by identity. A rule's id covers its variants."""
        return {
            id(fault.node): fault.node
            for fault in self.faults
            if (fault.key in keys or fault.rule in keys) and isinstance(fault.node, kind)
        }

    def remove(self, parts: Iterable[Node]) -> None:
        """A message goes with the last of its parts."""
        gone = {id(part) for part in parts}
        kept = []
        for message in self.request.messages:
            had_parts = bool(message.parts)
            message.parts = [part for part in message.parts if id(part) not in gone]
            if message.parts or not had_parts:
                kept.append(message)
        self.request.messages = kept

    def new_id(self, seed: str) -> str:
        """An id that every dialect accepts, and that is the same each time for one request."""
        while True:
            seed = hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:16]
            if (call_id := self.dialect.call_id_prefix + seed) not in self._ids:
                self._ids.add(call_id)
                return call_id

    @cached_property
    def _ids(self) -> set[str | None]:
        orphans = {answer.result.call_id for answer in self.pairing.orphans}
        return orphans | {each.call.id for each in self.pairing.pairs}


Mender = Callable[[Draft], Iterator[Change]]
