"""A run as it would have gone in another dialect."""

import json
from collections.abc import Sequence
from dataclasses import replace

from courseapp.engine.providers import DIALECTS
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime.providers import ProviderEvent, ask_mock
from courseapp.engine.runtime.retries import failure_in
from courseapp.engine.runtime.state import State
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.transcript import Call, JSONObject, Message, Part, Result


def in_dialect(events: Sequence[ev.Event], dialect: Dialect) -> list[ev.Event]:
    """Translate the events' call ids and failures into this dialect.

    A run may have changed dialect part-way, so always read stored events through this.
    """
    ids = _CallIds(events, dialect)
    translated = [ids.in_event(event) for event in events]
    if all(event.dialect == dialect.id for event in events if isinstance(event, ev.RequestSent)):
        return translated
    state = State()
    for position, event in enumerate(translated):
        if isinstance(event, ev.RequestSent) and event.dialect != dialect.id:
            answer = translated[position + 1]
            assert isinstance(answer, ProviderEvent)
            translated[position + 1] = _answered_in(dialect, event, answer, state)
        state.apply(event)
    return translated


def _answered_in(
    dialect: Dialect, sent: ev.RequestSent, answer: ProviderEvent, state: State
) -> ProviderEvent:
    """Restate a mock's refusal or failure in this dialect, and keep any other answer."""
    failure = failure_in(answer)
    if state.transcript.config.real or not (failure or isinstance(answer, ev.Refused)):
        return answer
    again = ask_mock(state.transcript.request(), dialect, sent.number, state.setbacks)
    if type(again) is type(answer) and failure_in(again) == failure:
        return again
    if isinstance(answer, ev.Replied):
        return answer
    return ev.Failed(
        problem=f"{DIALECTS[sent.dialect].label} refused this request. "
        f"{dialect.label} is not known to: send it again to see what happens."
    )


class _CallIds:
    """Respells the ids that a run's replies issued. One that a learner made up is left alone."""

    def __init__(self, events: Sequence[ev.Event], dialect: Dialect) -> None:
        self._prefix = dialect.call_id_prefix
        self._prefixes = sorted({other.call_id_prefix for other in DIALECTS.values()}, reverse=True)
        # Without the last character, so that an id which was tampered with follows its original.
        self._heads: set[str] = set()
        spoken = ""
        for event in events:
            if isinstance(event, ev.RequestSent):
                spoken = DIALECTS[event.dialect].call_id_prefix
            elif isinstance(event, ev.Replied):
                ids = (call.id or "" for call in event.reply.message.calls)
                self._heads |= {id_[len(spoken) : -1] for id_ in ids if id_.startswith(spoken)}

    def respelled(self, call_id: str) -> str:
        stems = (
            call_id.removeprefix(start) for start in self._prefixes if call_id.startswith(start)
        )
        return next((self._prefix + stem for stem in stems if stem[:-1] in self._heads), call_id)

    def in_event(self, event: ev.Event) -> ev.Event:
        match event:
            case ev.Replied(reply=reply):
                return replace(event, reply=replace(reply, message=self._in_message(reply.message)))
            case ev.Started() | ev.Tampered():
                return replace(event, call_ids=tuple(map(self.respelled, event.call_ids)))
            case ev.Edited():
                body = self._in_body(json.loads(event.body), DIALECTS[event.dialect])
                return replace(event, body=jsontext.dump(body))
            case ev.ResultsWritten():
                written_in = DIALECTS[event.dialect]
                key = written_in.history_key
                body = self._in_body({key: json.loads(event.messages)}, written_in)
                return replace(event, messages=jsontext.dump(body[key]))
            case (
                ev.Checked()
                | ev.ReviewAsked()
                | ev.ReviewDecided()
                | ev.Executed()
                | ev.ResultAdded()
            ) if event.call_id and (call_id := self.respelled(event.call_id)) != event.call_id:
                return replace(event, call_id=call_id)
        return event

    def _in_body(self, body: JSONObject, written_in: Dialect) -> JSONObject:
        request = written_in.decode_request(body)
        messages = [self._in_message(message) for message in request.messages]
        if messages == request.messages:
            return body
        return written_in.encode_request(replace(request, messages=messages))

    def _in_message(self, message: Message) -> Message:
        return replace(message, parts=[self._in_part(part) for part in message.parts])

    def _in_part(self, part: Part) -> Part:
        if isinstance(part, Call) and part.id:
            return replace(part, id=self.respelled(part.id))
        if isinstance(part, Result) and part.call_id:
            return replace(part, call_id=self.respelled(part.call_id))
        return part
