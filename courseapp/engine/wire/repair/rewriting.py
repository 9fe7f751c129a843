"""Encoding and decoding a request again after an edit, at a cost that follows the edit's size.

Each item of a conversation decodes to one message, so an untouched message keeps its item, and an
untouched item its message.
"""

from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Node, Path, Request, Result

# All that a mender may change in a part. It replaces a part to change anything else.
_EDITABLE = {
    Call: attrgetter("id", "name", "arguments", "mistyped", "misshapen"),
    Result: attrgetter("call_id", "name", "mistyped", "misshapen"),
}


class Rewriter:
    """Remembers a request as it was decoded from a body, and so can tell what was edited."""

    def __init__(self, body: JSONObject, request: Request, dialect: Dialect) -> None:
        self.body, self.request, self.dialect = body, request, dialect
        self.key = dialect.history_key
        # The messages are held so that their ids stay their own.
        self._messages = list(request.messages)
        self._states = {id(message): _state(message) for message in request.messages}

    def rewrite(self, field_edits: dict[Path, object]) -> tuple[JSONObject, Request]:
        """Return the edited body and its request, which takes over this one's messages."""
        items = self.body.get(self.key)
        if not isinstance(items, list):
            body = _with_fields(self.dialect.encode_request(self.request), field_edits)
            return body, self.dialect.decode_request(body)
        spoken = [message for message in self.request.messages if self._is_spoken(message)]
        untouched = {
            id(message): items[int(message.path[1])]
            for message in spoken
            if self._states.get(id(message)) == _state(message)
        }
        body = (
            _with_fields(self.body, field_edits) if field_edits else self._encode(spoken, untouched)
        )
        known = {id(untouched[id(each)]): each for each in spoken if id(each) in untouched}
        return body, self._decode(body, known)

    def _is_spoken(self, message: Message) -> bool:
        return not message.path or message.path[0] == self.key

    def _encode(self, spoken: list[Message], untouched: dict[int, Any]) -> JSONObject:
        items: list[Any] = []
        for are_untouched, run in groupby(spoken, lambda message: id(message) in untouched):
            if are_untouched:
                items += (untouched[id(message)] for message in run)
            else:
                items += self.dialect.encode_request(Request(messages=list(run)))[self.key]
        prompt = [message for message in self.request.messages if not self._is_spoken(message)]
        native: dict[str, JSONObject] = {self.dialect.id: self.body | {self.key: []}}
        # The model may have come from the URL, and is no edit.
        model = self.dialect.decode_request(native[self.dialect.id]).model
        head = replace(self.request, model=model, messages=prompt, native=native)
        rest = self.dialect.encode_request(head)
        return rest | {self.key: items}

    def _decode(self, body: JSONObject, known: dict[int, Message]) -> Request:
        reused = [known.pop(id(item), None) for item in body[self.key]]
        new = [item for item, message in zip(body[self.key], reused, strict=True) if not message]
        request = self.dialect.decode_request(body | {self.key: new})
        prompts = len(request.messages) - len(new)
        decoded = iter(request.messages[prompts:])
        request.messages[prompts:] = [
            _placed(message or next(decoded), index) for index, message in enumerate(reused)
        ]
        if self.dialect.id in request.native:
            request.native[self.dialect.id] = body
        return request


def _state(message: Message) -> tuple[object, ...]:
    state: list[object] = [message.empty_calls]
    for part in message.parts:
        fields = _EDITABLE.get(type(part))
        state += (id(part), *fields(part)) if fields else (id(part),)
    return tuple(state)


def _placed(message: Message, index: int) -> Message:
    """Return the message, with its paths changed to those of the item at this index."""
    if message.path[1] != index:
        nodes: list[Node] = [message, *message.parts]
        for result in message.results:
            nodes += result.content
        for node in nodes:
            node.path = (message.path[0], index, *node.path[2:])
    return message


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
