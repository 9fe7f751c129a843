"""What went over the wire, worked out from a run's events."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile

from courseapp.engine import providers
from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import tampering
from courseapp.engine.runtime.config import Config
from courseapp.engine.wire.dialect import Dialect, StreamEvent
from courseapp.engine.wire.findings import Finding, Refusal
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Reply,
    Request,
    Result,
    Text,
    Tool,
    ToolChoice,
)


@dataclass(kw_only=True)
class RunExchange:
    """One request and what came back. Wire JSON is encoded only when it is asked for."""

    number: int
    # Index of its `RequestSent` in the events; the answer is the next event.
    position: int
    dialect: Dialect
    request: Request
    reply: Reply | None = None
    refusal: Refusal | None = None
    findings: tuple[Finding, ...] = ()
    # What arrived of a stream that broke off.
    broken_stream: tuple[StreamEvent, ...] = ()
    # It went to the operator's model, not the mock.
    is_real: bool = False

    @property
    def url_path(self) -> str:
        return self.dialect.url_path(self.request.model or "mock", stream=self.request.stream)

    @cached_property
    def request_json(self) -> JSONObject:
        return self.dialect.encode_request(self.request)

    @cached_property
    def response_json(self) -> JSONObject | None:
        """Encode the reply or the error envelope, or return None if neither came."""
        if self.reply:
            return self.dialect.encode_reply(self.reply, self.request)
        return self.dialect.encode_refusal(self.refusal)[0] if self.refusal else None

    @cached_property
    def fragments(self) -> list[StreamEvent]:
        """Return the reply's stream events, or none if it was not streamed."""
        if not (self.reply and self.request.stream):
            return list(self.broken_stream)
        return list(self.dialect.stream(self.reply, self.request, seed=self.number))


@dataclass
class Transcript:
    """The runtime's memory: its settings, and the messages that it will send next."""

    config: Config = field(default_factory=Config)
    # Without the system prompt, which is a setting.
    messages: list[Message] = field(default_factory=list)
    # A request edited by hand overrides the settings until the model has replied to it.
    _edited: Request | None = None
    _from_config: Request | None = None

    def apply(self, event: ev.Event) -> None:
        match event:
            case ev.Checked(gate="parse", passed=False, call_id=call_id):
                self.messages = [_with_empty_arguments(sent, call_id) for sent in self.messages]
            case ev.Configured():
                self.config, self._edited, self._from_config = event.config, None, None
            case ev.UserSaid():
                self.messages.append(Message(role="user", parts=[Text(text=event.text)]))
            case ev.Replied():
                self.messages.append(event.reply.message)
                self._edited = None
            case ev.ResultAdded() | ev.ResultsWritten():
                self._add_results(event)
            case ev.Tampered():
                self.messages = tampering.apply(event, self.messages)
            case ev.Edited():
                self._adopt(self._read_edit(event))
            case ev.Recap():
                self._adopt(event.request)
            # An empty message is no use to the model, and most providers refuse one.
            case ev.Stopped(reason=reason) if reason != "budget" and (
                reason != "answered" or not self.messages[-1].parts
            ):
                self.messages.pop()

    def request(self) -> Request:
        """Build the request that would be sent now."""
        self._from_config = self._from_config or _empty_request(self.config)
        base = self._edited or self._from_config
        return replace(base, messages=[*base.messages, *self.messages])

    def _add_results(self, event: ev.ResultAdded | ev.ResultsWritten) -> None:
        self.messages += results_in(event)
        if isinstance(event, ev.ResultAdded) and event.in_call_order:
            self._sort_results()

    def _sort_results(self) -> None:
        """Put the latest results in their calls' order, because some servers pair by position."""
        after = len(self.messages)
        while not self.messages[after - 1].calls:
            after -= 1
        places = {call.id: place for place, call in enumerate(self.messages[after - 1].calls)}
        results = self.messages[after:]
        self.messages[after:] = sorted(results, key=lambda sent: places[sent.results[0].call_id])

    def _read_edit(self, event: ev.Edited) -> Request:
        dialect = providers.DIALECTS[event.dialect]
        request = dialect.decode_request(json.loads(event.body))
        if dialect.url_path("one") == dialect.url_path("another"):
            return request
        # This dialect keeps these in the URL, where an edit cannot reach them.
        return replace(request, model=self.config.model, stream=self.config.stream)

    def _adopt(self, request: Request) -> None:
        system = list(takewhile(lambda message: message.role == "system", request.messages))
        self.messages = request.messages[len(system) :]
        self._edited = replace(request, messages=system)


def transcript(events: Iterable[ev.Event]) -> Transcript:
    memory = Transcript()
    for event in events:
        memory.apply(event)
    return memory


def exchanges(events: Iterable[ev.Event], dialect: Dialect) -> list[RunExchange]:
    memory = Transcript()
    found: list[RunExchange] = []
    for position, event in enumerate(events):
        match event:
            case ev.RequestSent(number=number):
                request = memory.request()
                found.append(
                    RunExchange(number=number, position=position, dialect=dialect, request=request)
                )
                found[-1].is_real = memory.config.real
            case ev.Replied():
                found[-1].reply = event.reply
            case ev.Refused():
                found[-1].refusal, found[-1].findings = event.refusal, event.findings
            case ev.Failed():
                found[-1].broken_stream = event.stream or ()
        memory.apply(event)
    return found


def results_in(event: ev.Event) -> list[Message]:
    """Return the result messages that the event adds, if any."""
    if isinstance(event, ev.ResultsWritten):
        dialect = providers.DIALECTS[event.dialect]
        return dialect.decode_request({dialect.history_key: json.loads(event.messages)}).messages
    return [result_message(event)] if isinstance(event, ev.ResultAdded) else []


def result_message(event: ev.ResultAdded) -> Message:
    result = Result(
        call_id=event.call_id,
        name=event.name,
        content=[Text(text=event.text)],
        is_error=event.is_error,
    )
    return Message(role="tool", parts=[result])


def _with_empty_arguments(message: Message, call_id: str | None) -> Message:
    """Replace that call's broken JSON with `{}`, because strict servers refuse it."""
    parts = [
        replace(part, arguments="{}") if isinstance(part, Call) and part.id == call_id else part
        for part in message.parts
    ]
    return replace(message, parts=parts)


def _empty_request(config: Config) -> Request:
    request = Request(model=config.model, max_tokens=config.max_tokens, stream=config.stream)
    if config.system:
        request.messages = [Message(role="system", parts=[Text(text=config.system)])]
    request.tools = [
        Tool(
            name=tool.name,
            description=tool.description or None,
            schema=json.loads(tool.parameters),
            strict=tool.strict or None,
        )
        for tool in config.offered.values()
    ]
    if request.tools:
        forced = config.tool_choice == "required" and config.forced_tool
        request.tool_choice = ToolChoice(mode=config.tool_choice, names=[forced] if forced else [])
        request.parallel = None if config.parallel else False
    return request
