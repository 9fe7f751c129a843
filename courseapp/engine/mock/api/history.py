"""The history that a provider keeps on its side, which `previous_response_id` points to."""

import hashlib
from dataclasses import replace
from typing import Protocol

from courseapp.engine.mock.api.reading import UnreadableRequestError
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Message, Reply, Request

MAX_HISTORY_BYTES = 4 * 1024 * 1024


class Store(Protocol):
    """Request bodies, by key. A `dict` will do."""

    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, history: str, /) -> None: ...


def with_history(request: Request, dialect: Dialect, store: Store) -> Request:
    """Write out in full any stored history that the request points to."""
    if not (previous := request.previous_response_id):
        return request
    param = "previous_response_id"
    if request.conversation:
        message = f"Send either '{param}' or 'conversation', not both."
        raise UnreadableRequestError(Refusal(status=400, message=message, param=param))
    key = previous.rpartition("_")[2]
    history = store.get(key) if key.isascii() and key.isalnum() else None
    if history is None:
        message = f"Previous response with id '{previous:.200}' not found."
        code = "previous_response_not_found"
        raise UnreadableRequestError(Refusal(status=400, message=message, param=param, code=code))
    earlier = dialect.decode_request(jsontext.load(history)).messages
    instructions, latest = _split(request, dialect)
    return replace(request, messages=instructions + earlier + latest, previous_response_id=None)


def remember(request: Request, reply: Reply, dialect: Dialect, store: Store) -> Reply:
    """Store the conversation if the API does so, and give the reply the id that finds it."""
    if not dialect.keeps_history or request.store is False:
        return reply
    _, conversation = _split(request, dialect)
    body = dialect.encode_request(Request(messages=[*conversation, reply.message]))
    history = jsontext.dump_bytes(body)
    if len(history) > MAX_HISTORY_BYTES:
        return reply
    # The same conversation gets the same id, and nobody who does not know it can guess the id.
    key = hashlib.sha256(history).hexdigest()[:32]
    store[key] = history.decode()
    return replace(reply, id=key)


def _split(request: Request, dialect: Dialect) -> tuple[list[Message], list[Message]]:
    """Separate the instructions, which apply to one request, from the inherited conversation."""
    leading = request.messages[:1]
    if leading and leading[0].path[:1] != (dialect.history_key,):
        return leading, request.messages[1:]
    return [], request.messages
