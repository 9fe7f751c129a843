"""A recorded conversation, as the steps of a script and as a pytest file."""

import keyword
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pprint import pformat
from textwrap import indent

from django.template.loader import render_to_string
from django.utils.text import slugify

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.mock.api import reading, sent
from courseapp.engine.mock.serving.provider import judge
from courseapp.engine.mock.serving.scripts import Cue
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.wire.transcript import Call, Request
from courseapp.practice.traffic.conversations import title_of
from courseapp.web.ui.exchanges import ShownExchange

_FAILURES = {429: "rate-limited", 503: "overloaded", 529: "overloaded"}


class NotReplayableError(Exception):
    """Its message is for the learner."""


def cues_in(exchanges: Sequence[ShownExchange]) -> list[Cue]:
    """List what the provider did. A request that it refused as faulty has no step."""
    for shown in exchanges:
        if not shown.request or (shown.capture.status == 200 and not (shown.reply or shown.failed)):
            raise NotReplayableError(f"Request {shown.number} was too large or unreadable.")
        if shown.reply and any(call.free_text for call in shown.reply.message.calls):
            raise NotReplayableError("A script cannot call a custom tool, whose input is not JSON.")
    return [cue for cue in map(_cue, exchanges) if cue]


def as_test(exchanges: Sequence[ShownExchange]) -> tuple[str, str]:
    """Return a name for the test, and the source of its file."""
    steps = [_step(cue) for cue in cues_in(exchanges)]
    requests = [shown.request for shown in exchanges if shown.request]
    answered = [shown.request for shown in exchanges if shown.request and shown.reply]
    capture, last_reply = exchanges[0].capture, exchanges[-1].reply
    words = slugify(title_of(requests[0])).split("-")[:8]
    name = "test_" + ("_".join(words) or "conversation")
    guessed = reading.on_server(DIALECTS[capture.dialect], "", capture.model)
    # A server that answered what these rules refuse is one of the lenient ones.
    is_lenient = any(judge(request, capture.api) for request in answered)
    server = capture.api.on(SERVERS["compatible"] if is_lenient else None).server
    setting = capture.api.base_url_setting
    context = {
        "name": name,
        "api": capture.api.label,
        "suffix": setting.suffix if setting else "",
        "server": server.id if server and server is not guessed.server else "",
        "prompts": _literal(_prompts(requests), 0),
        "starts_midway": any(message.role == "assistant" for message in requests[0].messages),
        "steps": steps,
        "ends_unanswered": last_reply is None,
        "ends_on_call": last_reply and last_reply.message.calls,
        "tools": _literal(sorted(tool.name for tool in requests[0].functions), 4),
        "checks": list(_checks(answered)),
    }
    return name, render_to_string("traffic/saved_test.py.txt", context)


def _cue(shown: ShownExchange) -> Cue:
    if reply := shown.reply:
        stop = None if reply.stop in ("end", "calls") else reply.stop
        calls = [Call(id=None, name=c.name, arguments=c.arguments) for c in reply.message.calls]
        return Cue.reply(reply.message.text, calls, stop)
    if shown.is_broken:
        return Cue(failure="stream-error" if shown.error else "dropped-stream")
    status, diagnosis = shown.capture.status, diagnose(shown.error)
    if diagnosis and diagnosis.failure and diagnosis.failure.id == "context-overflow":
        return Cue(failure="context-overflow")
    return Cue(failure=_FAILURES.get(status, "server-error" if status >= 500 else ""))


def _step(cue: Cue) -> str:
    """Write the statement that queues the cue, with the simplest method that can."""
    if cue.failure:
        return _statement("will_fail", [repr(cue.failure)])
    calls = [tuple(sent.sent_call(call)) for call in cue.calls]
    written = [_literal(call, 8) for call in calls]
    if cue.text or cue.stop or not calls:
        stop = [f"stop={cue.stop!r}"] if cue.stop else []
        return _statement("will_say", [_literal(cue.text, 8), *written, *stop])
    match calls:
        case [(name, dict(arguments))] if all(map(_is_keyword_argument, arguments)):
            keywords = [f"{key}={_literal(value, 8)}" for key, value in arguments.items()]
            return _statement("will_call", [repr(name), *keywords])
    return _statement("will_call_together", written)


def _is_keyword_argument(key: str) -> bool:
    return key.isascii() and key.isidentifier() and not (keyword.iskeyword(key) or key[:2] == "__")


def _statement(method: str, arguments: list[str]) -> str:
    line = f"mock_llm.{method}({', '.join(arguments)})"
    if len(line) <= 96 and "\n" not in line:
        return line
    return "\n    ".join([f"mock_llm.{method}(", *(f"    {text}," for text in arguments), ")"])


def _literal(value: object, margin: int) -> str:
    """Write a value as Python source. Nothing that was recorded reaches the file another way."""
    lines = pformat(value, width=88 - margin, sort_dicts=False)
    if isinstance(value, list) and "\n" in lines:
        items = "".join(f"    {_literal(item, 4)},\n" for item in value)
        lines = f"[\n{items}]"
    return indent(lines, " " * margin).lstrip()


def _prompts(requests: list[Request]) -> list[str]:
    """List what the user said after the last reply in each request, leaving out retries."""
    prompts: list[str] = []
    for previous, request in zip([None, *requests], requests, strict=False):
        new: list[str] = []
        for message in request.messages:
            if message.role == "assistant":
                new = []
            elif message.role == "user" and message.text:
                new.append(message.text)
        if previous is None or previous.messages != request.messages:
            prompts += new
    return prompts


def _checks(answered: list[Request]) -> Iterator[tuple[int, str, str]]:
    """Yield each request's calls and results, unless the next request repeats them all."""
    sent_back = [
        ([*map(tuple, sent.calls_in(request))], [*map(tuple, sent.results_in(request))])
        for request in answered
    ]
    for index, ((calls, results), later) in enumerate(zip_longest(sent_back, sent_back[1:])):
        if not later or (later[0][: len(calls)], later[1][: len(results)]) != (calls, results):
            yield index, _literal(calls, 4), _literal(results, 4)
