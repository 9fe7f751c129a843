"""Lossless encoding: what was decoded is written back as it came, apart from any edits.

A dialect writes each node in one plain way, but the wire has many: a string or a list of parts,
null or absent, fields that nobody has heard of. So a decoded node keeps its original object, and
only the difference between its plain form then and its plain form now is applied to that.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from courseapp.engine.wire.codec.fields import Fields, spelling_in
from courseapp.engine.wire.transcript import Call, JSONObject, Node, Opaque, Request, Result

N = TypeVar("N", bound=Node)
Reader = Callable[[Fields], Any]


@dataclass(frozen=True, slots=True)
class Codec:
    dialect: str
    fields: type[Fields] = Fields

    def open(self, body: object) -> Fields:
        return self.fields(body, (), self.dialect)

    def decoded(self, node: Node) -> bool:
        return self.dialect in node.native

    def inverse(self, read: Reader) -> Callable[[Callable[..., Any]], Callable[..., JSONObject]]:
        """Decorate the plain writer of the nodes that `read` decodes."""

        def decorate(plain: Callable[..., JSONObject]) -> Callable[..., JSONObject]:
            def write(node: Node, *context: object) -> JSONObject:
                if isinstance(node, Opaque):
                    return node.value  # type: ignore[no-any-return]
                raw = node.native.get(self.dialect)
                if raw is None:
                    return plain(node, *context)
                if isinstance(node, Call | Result) and node.misshapen:
                    return raw
                old = self._without_old_history(node, raw) if isinstance(node, Request) else raw
                before = read(self.fields(old, node.path, self.dialect))
                if before == node:
                    return raw
                return _apply_edits(raw, plain(before, *context), plain(node, *context))

            return write

        return decorate

    def _without_old_history(self, request: Request, raw: JSONObject) -> JSONObject:
        """Empty a history that has gained a message: it is replaced whole, so need not be read."""
        paths = [message.path for message in request.messages if message.role != "system"]
        key = next((str(path[0]) for path in paths if path), "")
        return raw | {key: []} if key in raw and not all(paths) else raw

    def writable(self, nodes: Iterable[N]) -> list[N]:
        """Return all but the opaque nodes of other dialects."""
        return [n for n in nodes if not isinstance(n, Opaque) or n.dialect == self.dialect]


def present(**fields: Any) -> JSONObject:
    """Return an object of the fields that are not None, in the order given."""
    return {key: value for key, value in fields.items() if value is not None}


def _apply_edits(raw: JSONObject, before: JSONObject, after: JSONObject) -> JSONObject:
    edited = dict(raw)
    for key in before.keys() - after.keys():
        edited.pop(spelling_in(raw, key), None)
    for key, new in after.items():
        if key in before and before[key] == new:
            continue
        spelled = spelling_in(raw, key)
        original, old = raw.get(spelled), before.get(key, {})
        if isinstance(original, dict) and isinstance(old, dict) and isinstance(new, dict):
            new = _apply_edits(original, old, new)
        edited[spelled] = new
    return edited
