"""Traffic as the provider saw it: what the rules found, then the diagram with its payloads."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from typing import Any

from django.template.defaultfilters import pluralize, truncatechars
from django.template.loader import render_to_string
from django.utils.functional import cached_property
from django.utils.safestring import SafeString

from courseapp.engine.mock.api.captures import CLIENT_LEFT, Capture
from courseapp.engine.mock.serving.behaviours import name_warning
from courseapp.engine.mock.serving.provider import findings_in
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import check_behaviour
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.rules.rule import Rule
from courseapp.engine.wire.transcript import Message, Path, Reply, Request
from courseapp.web.ui import tiles
from courseapp.web.ui.code import render_code
from courseapp.web.ui.diagram import Step, render_diagram
from courseapp.web.ui.messages import message_label
from courseapp.web.ui.payload import render_payload

# In characters. Highlighting makes about ten times as much HTML.
_MAX_SHOWN_LENGTH = 33_000
_MAX_MARKS = 50
_MAX_TILES = 60
_STOPS = {"length": "Cut off", "bad-call": "Malformed call", "refusal": "Declined"}
_DROPPED = "The stream ends with no stop reason and no error. Run nothing from it, and ask again."
_STREAM_ERROR = "The status was 200, and then an error came. Run nothing from it, and ask again."


@dataclass
class ShownExchange:
    """A capture, read once for all that a page says of it."""

    number: int
    capture: Capture
    with_warnings: bool = True

    @cached_property
    def request(self) -> Request | None:
        return self.capture.read_request()

    @cached_property
    def reply(self) -> Reply | None:
        return self.capture.read_reply()

    @cached_property
    def body(self) -> Any:
        return _parsed(self.capture.request)

    @cached_property
    def response(self) -> Any:
        return _parsed(self.capture.response)

    @cached_property
    def findings(self) -> list[Finding]:
        if not self.request:
            return []
        found = findings_in(self.request, self.capture.api)
        if not self.with_warnings:
            return [finding for finding in found if finding.severity == "error"]
        if self.capture.status == 200:
            found = [_accepted(finding) for finding in found]
        return found + check_behaviour(self.request, self.reply, self.capture.api)

    @property
    def is_broken(self) -> bool:
        return self.capture.status == 200 and isinstance(self.response, list)

    @property
    def failed(self) -> bool:
        return self.capture.status != 200 or self.is_broken

    @cached_property
    def error(self) -> str:
        """Return the message in an error's envelope, or in the event that ended a stream."""
        return _message_in(self.response[-1:] if self.is_broken else self.response)

    @property
    def for_inspector(self) -> str:
        """Write the request and any reply as a paste, with the path, which may name the model."""
        capture = self.capture
        reply = f"\n{capture.response}" if self.reply else ""
        return f"POST {capture.url_path}\n\n{capture.history or capture.request}{reply}"

    @property
    def outcome(self) -> str:
        """Describe the response in two or three words."""
        if self.reply:
            return _STOPS.get(self.reply.stop) or message_label(self.reply.message)
        if self.is_broken:
            return "Error in the stream" if self.error else "Stream stopped"
        if self.capture.status == CLIENT_LEFT:
            return "No answer"
        return "Token count" if self.capture.counts_tokens else f"HTTP {self.capture.status}"


@dataclass
class Notice:
    """One rule, as first broken, and the requests that break it."""

    rule: Rule
    finding: Finding
    numbers: list[int] = field(default_factory=list)


def read_exchanges(
    captures: Sequence[Capture], first: int = 1, *, with_warnings: bool = True
) -> list[ShownExchange]:
    return [
        ShownExchange(number, capture, with_warnings)
        for number, capture in enumerate(captures, first)
    ]


def render_exchanges(
    exchanges: Sequence[ShownExchange], *, id: str, label: str = "Your traffic"
) -> SafeString:
    """Render findings and diagram. They need `diagram.css`, `exchanges.css` and `diagram.js`."""
    steps = list(_steps(exchanges))
    # A refusal opens on the request that caused it, and anything else on the latest step.
    current = -2 if exchanges and exchanges[-1].capture.status == 400 else -1
    context = {
        "notices": _notices(exchanges),
        "warnings": [*filter(None, {name_warning(e.capture.model): 0 for e in exchanges})],
        "diagram": render_diagram(steps, id=id, label=label, current=current, wire_only=True),
    }
    return SafeString(render_to_string("ui/exchanges.html", context))


def _accepted(finding: Finding) -> Finding:
    """Lower an error to a warning, for a request that a real server has answered all the same."""
    if finding.severity != "error":
        return finding
    explanation = f"{finding.explanation} This server accepted the request, but others may not."
    return replace(finding, severity="warning", explanation=explanation)


def _parsed(text: str) -> Any:
    with suppress(jsontext.JSONTextError):
        return jsontext.load(text)
    return None


def _message_in(value: Any) -> str:
    """Find the first string under a key `message`, which each envelope nests differently."""
    if isinstance(value, dict):
        # Ollama and LM Studio put the words straight under `error`.
        message = value.get("message", value.get("error"))
        return message if isinstance(message, str) else _message_in(list(value.values()))
    return next(filter(None, map(_message_in, value)), "") if isinstance(value, list) else ""


def _notices(exchanges: Sequence[ShownExchange]) -> list[Notice]:
    notices: dict[tuple[str, str], Notice] = {}
    for exchange in exchanges:
        for finding in exchange.findings:
            key = (finding.severity, finding.rule)
            notice = notices.setdefault(key, Notice(RULES[finding.rule], finding))
            # Every later request repeats a faulty reply, and is not to blame for it.
            is_alike = finding.in_reply == notice.finding.in_reply
            if is_alike and exchange.number not in notice.numbers:
                notice.numbers.append(exchange.number)
    return sorted(notices.values(), key=lambda notice: notice.finding.severity)


def _steps(exchanges: Sequence[ShownExchange]) -> Iterator[Step]:
    previous = None
    transcript: Sequence[Message] = []
    for exchange in exchanges:
        if exchange.request:
            transcript = _reusing(transcript, exchange.request.messages[-_MAX_TILES:])
        added = takewhile(lambda message: message.role != "assistant", reversed(transcript))
        yield Step(
            source="app",
            target="model",
            label=f"Request {exchange.number}",
            caption=_request_caption(exchange),
            call_ids=tuple(id for m in reversed([*added]) for id in tiles.call_ids(m)),
            payload=partial(_request_payload, exchange, previous),
            transcript=transcript,
        )
        previous = exchange.body if exchange.request else previous
        reply = exchange.reply
        transcript = [*transcript, reply.message] if reply and reply.message.parts else transcript
        yield Step(
            source="model",
            target="app",
            label=exchange.outcome,
            caption=truncatechars(_response_caption(exchange), 300),
            call_ids=tiles.call_ids(reply.message) if reply else (),
            failed=exchange.failed,
            payload=partial(_response_payload, exchange),
            transcript=transcript,
        )


def _reusing(earlier: Sequence[Message], messages: list[Message]) -> list[Message]:
    """Replace messages with equal earlier objects, since the diagram follows them by identity."""
    unused = list(earlier)
    return [unused.pop(unused.index(new)) if new in unused else new for new in messages]


def _request_caption(exchange: ShownExchange) -> str:
    if not exchange.capture.request:
        return "The body was empty, or too large to keep."
    if not exchange.request:
        return (
            "Your program asks for a count."
            if exchange.capture.counts_tokens
            else "Your program sends this."
        )
    count, tools = len(exchange.request.messages), len(exchange.request.tools)
    declared = f"{tools or 'no'} tool{pluralize(tools)}"
    if exchange.capture.history or exchange.request.previous_response_id:
        return f"Your program sends what is new, and {declared}. The provider holds the rest."
    return f"Your program sends {count} message{pluralize(count)} and {declared}."


def _response_caption(exchange: ShownExchange) -> str:
    status, reply = exchange.capture.status, exchange.reply
    if reply and reply.stop == "refusal":
        return f"The model declines, although the status is 200. {reply.message.text}"
    if reply:
        names = ", ".join(dict.fromkeys(call.name for call in reply.message.calls))
        said = f"The model asks for {names}." if names else reply.message.text
        return said or "The reply is empty."
    if exchange.is_broken:
        return _STREAM_ERROR if exchange.error else _DROPPED
    if status == CLIENT_LEFT:
        return "Your program hung up before the answer came. Its timeout may be too short."
    if not exchange.capture.response:
        return "The response was too large to keep, empty, or compressed in an unknown way."
    if exchange.capture.counts_tokens:
        return "The provider counts the tokens, and asks no model."
    if status == 200:
        return f"The status is 200, but the body is not a reply in this API. {exchange.error}"
    if status == 429 or status >= 500:
        return f"The request is not at fault: wait, then send it again. {exchange.error}"
    return f"The request is refused. {exchange.error}"


def _request_payload(exchange: ShownExchange, previous: Any) -> SafeString:
    capture, body = exchange.capture, exchange.body
    title = f"POST {capture.url_path}"
    if len(capture.request) > _MAX_SHOWN_LENGTH and exchange.request:
        return _newest_messages(body, capture.api.history_key, title)
    # The places of faults in a stored history are not in this body.
    marks = {} if capture.history else _marks(exchange, in_reply=False)
    return _listing(capture.request, body, title, previous=previous, marks=marks)


def _marks(exchange: ShownExchange, *, in_reply: bool) -> dict[Path, str]:
    findings = [finding for finding in exchange.findings if finding.in_reply == in_reply]
    return {finding.path: finding.explanation for finding in reversed(findings[:_MAX_MARKS])}


def _newest_messages(body: Any, key: str, title: str) -> SafeString:
    messages = body.get(key)
    newest = {key: messages[-2:] if isinstance(messages, list) else messages}
    return _listing(jsontext.dump(newest), newest, f"{title}: the end of a long request")


def _response_payload(exchange: ShownExchange) -> SafeString:
    capture = exchange.capture
    title = "200 OK" if capture.status == 200 else f"HTTP {capture.status}"
    if capture.streamed and capture.status == 200:
        title += ", the events that arrived" if exchange.is_broken else ", the stream put together"
    return _listing(
        capture.response, exchange.response, title, marks=_marks(exchange, in_reply=True)
    )


def _listing(text: str, value: Any, title: str, **options: Any) -> SafeString:
    if len(text) > _MAX_SHOWN_LENGTH:
        return render_code(text[:_MAX_SHOWN_LENGTH], "text", title=f"{title} (cut short)")
    if value is None:
        return render_code(text, "text", title=title) if text else SafeString("")
    return render_payload(value, title=title, **options)
