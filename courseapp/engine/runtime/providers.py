"""The far side of the wire, as the loop sees it."""

import json
from collections.abc import Callable
from dataclasses import replace

from courseapp.engine.mock.serving import provider
from courseapp.engine.runtime.events import Failed, Refused, Replied
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Reply, Request

ProviderEvent = Replied | Refused | Failed
# Takes the request, its dialect, its number in the run, and how many tries failed before it.
Provider = Callable[[Request, Dialect, int, int], ProviderEvent]


def received(request: Request, dialect: Dialect) -> Request:
    """The request as the provider reads it: whatever the dialect cannot say is gone."""
    body = json.loads(jsontext.dump_bytes(dialect.encode_request(request)))
    # Some dialects put these two in the URL.
    return replace(dialect.decode_request(body), model=request.model, stream=request.stream)


def ask_mock(request: Request, dialect: Dialect, number: int, setbacks: int) -> ProviderEvent:
    request = received(request, dialect)
    answer = provider.answer(request, dialect, attempt=setbacks)
    if not isinstance(answer, Reply):
        return Refused(refusal=answer.refusal, findings=tuple(answer.findings))
    if request.stream:
        frames = dialect.frame(dialect.stream(answer, request, seed=number))
        reply = dialect.accumulate(dialect.unframe(frames))
    else:
        reply = dialect.decode_reply(dialect.encode_reply(answer, request))
    # Some envelopes leave these out (a Chat stream has no usage unless asked), and one repeats
    # every tool, which is not worth storing.
    reply = replace(reply, id=answer.id, model=answer.model, usage=answer.usage, native={})
    return Replied(reply=reply)
