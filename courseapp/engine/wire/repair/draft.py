"""A request under repair. Menders edit its nodes, and encoding carries only those edits over."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from courseapp.engine.wire.codec.fields import spelling_in
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules import Examination, examine
from courseapp.engine.wire.transcript import Call, JSONObject, Node, Path, Request, Result

N = TypeVar("N", bound=Node)


@dataclass(frozen=True, slots=True)
class Change:
    rule: str
    call_id: str | None
    description: str
    # The whole payload of a result that was taken out, so that nothing is lost unlisted.
    removed: str | None = None


@dataclass(frozen=True, slots=True)
class Context:
    """What a body is judged by."""

    dialect: Dialect
    declarations: bool
    model: str | None

    def examine(self, request: Request) -> Examination:
        request.model = request.model or self.model
        return examine(request, self.dialect, declarations=self.declarations)


class Draft:
    def __init__(
        self, body: JSONObject, context: Context, examined: Examination | None = None
    ) -> None:
        self.body, self.context, self.dialect = body, context, context.dialect
        self.examined = examined = examined or context.examine(self.dialect.decode_request(body))
        self.request, self.pairing, self.faults = (
            examined.request,
            examined.pairing,
            examined.faults,
        )
        # Fields to set, or with None to remove. A mender edits either these or the nodes.
        self.field_edits: dict[Path, object] = {}

    @cached_property
    def has_misshapen(self) -> bool:
        """Return whether a call or result is in a shape that an encoder cannot place."""
        nodes = (fault.node for fault in self.faults)
        return any(isinstance(node, Call | Result) and node.misshapen for node in nodes)

    def rewritten(self) -> "Draft":
        """Return a draft of the body with the edits made. This one is of no use afterwards."""
        if self.field_edits:
            return Draft(_with_fields(self.body, self.field_edits), self.context)
        return Draft(self.dialect.encode_request(self.request), self.context)

    def faulty(self, kind: type[N], *keys: str) -> dict[int, N]:
        """Return the nodes with one of these faults, by identity. A rule covers its variants."""
        return {
            id(fault.node): fault.node
            for fault in self.faults
            if (fault.key in keys or fault.rule in keys) and isinstance(fault.node, kind)
        }

    def remove(self, parts: Iterable[Node]) -> None:
        """Remove the parts, and any message that this leaves empty."""
        gone = {id(part) for part in parts}
        kept = []
        for message in self.request.messages:
            had_parts = bool(message.parts)
            message.parts = [part for part in message.parts if id(part) not in gone]
            if message.parts or not had_parts:
                kept.append(message)
        self.request.messages = kept

    def new_id(self, seed: str) -> str:
        """Return an unused id that the dialect accepts, the same each time for one request."""
        while True:
            seed = hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:16]
            if (call_id := self.dialect.call_id(seed)) not in self._ids:
                self._ids.add(call_id)
                return call_id

    @cached_property
    def _ids(self) -> set[str | None]:
        orphans = {answer.result.call_id for answer in self.pairing.orphans}
        return orphans | {pair.call.id for pair in self.pairing.pairs}


Mender = Callable[[Draft], Iterator[Change]]


def _with_fields(value: Any, edits: dict[Path, object]) -> Any:
    """Return a copy with the fields set or removed, which shares all that it can."""
    edited = value.copy()
    deeper: dict[str | int, dict[Path, object]] = {}
    for (step, *rest), new in edits.items():
        step = spelling_in(value, step) if isinstance(step, str) else step
        if rest:
            deeper.setdefault(step, {})[tuple(rest)] = new
        elif new is None:
            edited.pop(step, None)
        else:
            edited[step] = new
    for step, inside in deeper.items():
        child = value[step] if isinstance(step, int) else value.get(step)
        edited[step] = _with_fields(child or {}, inside)
    return edited
