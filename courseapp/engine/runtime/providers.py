"""The far side of the wire, as the loop sees it."""

import json
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from courseapp.engine.mock.api import http
from courseapp.engine.mock.serving import failures, provider
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.mock.serving.streams import SLOW_SECONDS, FaultyStream
from courseapp.engine.runtime.events import Failed, Refused, Replied
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, Reply, Request

ProviderEvent = Replied | Refused | Failed
# Takes the request, its dialect, its number in the run, and how many tries failed before it.
Provider = Callable[[Request, Dialect, int, int], ProviderEvent]


def received(request: Request, dialect: Dialect) -> Request:
    """Encode and decode the request, which drops whatever the dialect cannot send."""
    body = json.loads(jsontext.dump_bytes(dialect.encode_request(request)))
    # Some dialects put these two in the URL.
    return replace(dialect.decode_request(body), model=request.model, stream=request.stream)


def refusal_of(request: Request, dialect: Dialect) -> Refused | None:
    """Return the mock API's 400 for this request, if it refuses it."""
    admitted = _admitted(request, dialect)
    return admitted if isinstance(admitted, Refused) else None


def _admitted(request: Request, dialect: Dialect) -> Request | Refused:
    """Pass the request through the mock API's own decoding and rules."""
    url = dialect.url_path(request.model or "mock", stream=request.stream)
    body = jsontext.dump_bytes(dialect.encode_request(request))
    incoming = http.Incoming("POST", unquote(urlsplit(url).path), body, lambda name: None)
    read = http.receive(incoming, {})
    if isinstance(read, http.Response):
        assert read.refusal is not None
        return Refused(refusal=read.refusal)
    if refused := provider.judge(read.request, read.dialect):
        return Refused(refusal=refused.refusal, findings=tuple(refused.findings))
    return read.request


def ask_mock(
    request: Request,
    dialect: Dialect,
    number: int,
    setbacks: int,
    said: str | list[Call] | None = None,
) -> ProviderEvent:
    """Return the mock provider's answer, with `said` in place of its model's reply."""
    admitted = _admitted(request, dialect)
    if isinstance(admitted, Refused):
        return admitted
    request = admitted
    match provider.play(Cue(said), request, dialect, attempt=setbacks):
        case provider.Refused(refusal=refusal):
            is_overflow = failures.chosen_by_model(request, setbacks) == "context-overflow"
            return Refused(refusal=refusal, is_overflow=is_overflow)
        case FaultyStream(is_broken=True) as broken:
            is_error = broken.failure == "stream-error"
            events = tuple(broken.events(request, dialect, seed=number))
            how = "in an error event" if is_error else "unfinished" if events else "with no event"
            return Failed(problem=f"The stream ended {how}.", stream=events, ends_in_error=is_error)
        case FaultyStream(reply=reply):
            ms = round(1000 * SLOW_SECONDS)
            return Replied(reply=_delivered(reply, request, dialect, number), ms=ms)
        case reply:
            reply = _delivered(reply, request, dialect, number)
            return Replied(reply=reply, by_learner=said is not None)


def _delivered(sent: Reply, request: Request, dialect: Dialect, number: int) -> Reply:
    """Encode and decode the reply, as a client would read it."""
    if request.stream:
        frames = dialect.frame(dialect.stream(sent, request, seed=number))
        reply = dialect.accumulate(dialect.unframe(frames))
    else:
        reply = dialect.decode_reply(dialect.encode_reply(sent, request))
    # Some envelopes leave these out (a Chat stream has no usage unless asked), and one repeats
    # every tool, which is not worth storing.
    return replace(reply, id=sent.id, model=sent.model, usage=sent.usage, native={})
