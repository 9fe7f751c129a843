"""The object behind the pytest fixture: a script, the requests received, and a check of both."""

import json
import threading
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, get_args

from courseapp.engine.content.names import look_up
from courseapp.engine.mock.api import personal, sent
from courseapp.engine.mock.api.http import RULE_HEADER, Incoming, Response, receive, respond
from courseapp.engine.mock.serving.behaviours import FAILURES
from courseapp.engine.mock.serving.provider import Refused
from courseapp.engine.mock.serving.scripts import Cue, faulty_call, next_cue
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import Refusal
from courseapp.engine.wire.transcript import Call, Request, Result, Stop, Text

# A tool's name and its arguments. Text is sent as it is, so it need not be JSON.
CallPair = tuple[str, Mapping[str, Any] | str]

_BEYOND_THE_SCRIPT = Refusal(
    status=400,
    message="The test's script has no reply left for this request. Script another, or end the "
    "script with mock_llm.will_improvise().",
    code="script_exhausted",
)


class MockLLM:
    """Plays scripted replies in order. If nothing is scripted, the mock model answers."""

    def __init__(self) -> None:
        self.url = ""
        # The compatible server whose rules apply, as the header `X-Mock-Server` would name it.
        self.server = ""
        # Every POST, refused or not.
        self.requests: list[sent.SentRequest] = []
        # An empty cue in it hands over to the model.
        self._queue: list[Cue] = []
        self._is_scripted = False
        self._conversation = Request()
        self._earlier: list[personal.Fingerprint] = []
        self._histories: dict[str, str] = {}
        self._lock = threading.Lock()

    def will_call(self, name: str, /, **arguments: Any) -> None:
        """Queue a reply that calls one tool."""
        self.will_call_together((name, arguments))

    def will_call_together(self, *calls: CallPair) -> None:
        """Queue one reply that makes parallel calls, each given as a name and its arguments."""
        if not calls:
            raise TypeError("Give at least one call, as a pair of a name and its arguments.")
        self.will_say("", *calls)

    def will_say(self, text: str, *calls: CallPair, stop: Stop | None = None) -> None:
        """Queue a reply in words, then any calls. For a typed answer in native JSON, say it."""
        if not isinstance(text, str):
            raise TypeError(f"will_say takes text, not {type(text).__name__}. Try json.dumps.")
        if stop:
            look_up(stop, dict.fromkeys(get_args(Stop)), "stop")
        self._add(Cue.reply(text, [_call(call) for call in calls], stop))

    def will_call_with_broken_json(self, name: str, /, **arguments: Any) -> None:
        """Queue a call whose arguments have a trailing comma."""
        self._add(faulty_call(_call((name, arguments)), "broken-json"))

    def will_call_cut_off(self, name: str, /, **arguments: Any) -> None:
        """Queue a call that the token limit cuts off in its last value."""
        self._add(faulty_call(_call((name, arguments)), "cut-off"))

    def will_call_as_text(self, name: str, /, **arguments: Any) -> None:
        """Queue a reply that has the call in its text, where the server left it unparsed."""
        self._add(faulty_call(_call((name, arguments)), "as-text"))

    def will_fail(self, failure: str) -> None:
        """Queue a failure, such as `overloaded`. An SDK's own retry gets the next reply."""
        look_up(failure, FAILURES, "failure")
        self._add(Cue(failure=failure))

    def will_improvise(self) -> None:
        """Let the mock model answer every request after those that are scripted so far."""
        if all(self._queue):
            self._add(Cue())

    def _add(self, cue: Cue) -> None:
        if not all(self._queue):
            raise RuntimeError("will_improvise() ends a script, so nothing after it is played.")
        self._queue.append(cue)
        self._is_scripted = True

    def _take_cue(self) -> Cue | Refused:
        if self._is_scripted and not self._queue:
            return Refused(_BEYOND_THE_SCRIPT, [])
        cue, used = next_cue(self._queue)
        if not all(self._queue[:used]):
            self._is_scripted = False
        del self._queue[:used]
        return cue

    def _serve(self, incoming: Incoming) -> Response:
        with self._lock:
            received = receive(incoming, self._histories, self.server)
            if isinstance(received, Response):
                if incoming.method == "POST":
                    self.requests.append(_listed(incoming, received, Request(), []))
                return received
            request, now = received.request, datetime.now(UTC)
            outcome, seen = personal.answer(received, now, self._earlier, self._take_cue)
            self._earlier.append(seen)
            self._conversation = request
            response = respond(received, outcome, self._histories)
            tools = [
                sent.SentTool(tool.name, tool.description, received.dialect.json_schema(tool))
                for tool in request.functions
            ]
            self.requests.append(_listed(incoming, response, request, tools, seen.answered))
        return response

    def _script_report(self) -> str:
        """Say how the requests departed from the script. Empty if they followed it."""
        extra = sum(request.error == _BEYOND_THE_SCRIPT.message for request in self.requests)
        unused = [cue for cue in self._queue if cue]
        if not (extra or unused):
            return ""
        lines = [f"Requests beyond the script: {extra}"] if extra else []
        if unused:
            lines += ["Scripted replies that were never asked for:", *map(_describe, unused)]
        lines += ["", f"Requests received: {len(self.requests)}"]
        for number, request in enumerate(self.requests, 1):
            lines.append(f"  {number}. {request.path} {request.status} {request.error or ''}")
        if self._conversation.messages:
            lines += ["", "The conversation in the last of them:", *_transcript(self._conversation)]
        return "\n".join(line[:300].rstrip() for line in lines)


def _call(call: CallPair) -> Call:
    match call:
        case (str(name), str(text)):
            return Call(id=None, name=name, arguments=text)
        case (str(name), Mapping() as arguments):
            # Raises here, in the test's own line, for a value that JSON cannot hold.
            value = jsontext.load(json.dumps(dict(arguments), allow_nan=False))
            return Call(id=None, name=name, arguments=jsontext.dump(value))
    raise TypeError(f"A call is a pair such as ('get_stock', {{'sku': 'A7'}}), not {call!r}.")


def _listed(
    incoming: Incoming,
    response: Response,
    request: Request,
    tools: list[sent.SentTool],
    answered: bool = False,
) -> sent.SentRequest:
    body: Any = incoming.body
    with suppress(jsontext.JSONTextError):
        body = jsontext.load(body)
    return sent.SentRequest(
        path=incoming.path,
        status=response.status,
        rule=response.headers.get(RULE_HEADER),
        error=response.error or None,
        body=body,
        answered=answered,
        tools=tools,
        calls=sent.calls_in(request),
        results=sent.results_in(request),
    )


def _describe(cue: Cue) -> str:
    if cue.calls:
        return "  call " + ", ".join(f"{call.name}({call.arguments})" for call in cue.calls)
    return f"  fail {cue.failure}" if cue.failure else f"  say {cue.said!r}"


def _transcript(request: Request) -> Iterator[str]:
    for message in request.messages:
        for part in message.parts:
            if isinstance(part, Text):
                yield f"  {message.role}: {part.text!r}"
            elif isinstance(part, Call):
                yield f"  call: {part.name}({part.arguments})"
            elif isinstance(part, Result):
                yield f"  result: {part.text!r}"
