"""A request under repair. Menders edit its nodes, and encoding carries only those edits over."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules.checker import as_findings, find_faults
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.transcript import Call, JSONObject, Node, Path, Request, Result

N = TypeVar("N", bound=Node)


@dataclass(frozen=True, slots=True)
class Change:
    rule: str
    call_id: str | None
    description: str
    # The whole payload of a result that was taken out, so that nothing is lost unlisted.
    removed: str | None = None


class Draft:
    def __init__(
        self, body: JSONObject, dialect: Dialect, declarations: bool, model: str | None
    ) -> None:
        self.body, self.dialect = body, dialect
        self._declarations, self._model = declarations, model
        self.request = dialect.decode_request(body)
        self.pairing = pair(self.request, dialect)
        as_sent = replace(self.request, model=self.request.model or model)
        self.faults = find_faults(as_sent, dialect, declarations=declarations, pairing=self.pairing)
        # Fields to set, or with None to remove. A mender edits either these or the nodes.
        self.field_edits: dict[Path, object] = {}

    @cached_property
    def has_misshapen(self) -> bool:
        """Whether a call or result is in a shape that an encoder cannot place."""
        return any(_is_misshapen(fault.node) for fault in self.faults)

    def findings(self) -> list[Finding]:
        return as_findings(self.faults, self.dialect)

    def encode(self) -> JSONObject:
        """Return the body with the edits made. The conversation is written apart, and only once."""
        if self.field_edits:
            body: JSONObject = _with_fields(self.body, self.field_edits)
            return body
        request, dialect, key = self.request, self.dialect, self.dialect.history_key
        if not isinstance(history := self.body.get(key), list):
            return dialect.encode_request(request)
        spoken = [message for message in request.messages if message.path[:1] in ((), (key,))]
        if not any(_is_misshapen(part) for message in spoken for part in message.parts):
            history = dialect.encode_request(Request(messages=spoken))[key]
        prompt = [message for message in request.messages if message.path[:1] not in ((), (key,))]
        rest = replace(request, messages=prompt, native={dialect.id: self.body | {key: []}})
        return dialect.encode_request(rest) | {key: history}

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
            if (call_id := self.dialect.call_id(seed)) not in self._ids:
                self._ids.add(call_id)
                return call_id

    @cached_property
    def _ids(self) -> set[str | None]:
        orphans = {answer.result.call_id for answer in self.pairing.orphans}
        return orphans | {each.call.id for each in self.pairing.pairs}


def _is_misshapen(node: Node) -> bool:
    return isinstance(node, Call | Result) and node.misshapen


def _with_fields(value: Any, edits: dict[Path, object]) -> Any:
    """Return a copy with the fields set or removed, which shares all that it can."""
    edited = value.copy()
    deeper: dict[str | int, dict[Path, object]] = {}
    for (step, *rest), new in edits.items():
        if rest:
            deeper.setdefault(step, {})[tuple(rest)] = new
        elif new is None:
            edited.pop(step, None)
        else:
            edited[step] = new
    for step, inside in deeper.items():
        edited[step] = _with_fields(value[step], inside)
    return edited


Mender = Callable[[Draft], Iterator[Change]]
