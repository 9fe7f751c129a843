"""Picks a piece of a played scenario or a written request, for a `payload` or a question."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from django.utils.safestring import SafeString

from courseapp.engine.content.names import check_options, look_up
from courseapp.engine.providers import DIALECTS
from courseapp.engine.providers.servers import SERVERS
from courseapp.engine.runtime.history import RunExchange, exchanges
from courseapp.engine.runtime.scenarios import load_scenarios, play
from courseapp.engine.wire import rules
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding, format_path
from courseapp.engine.wire.transcript import Message, Reply, Request
from courseapp.engine.wire.transcript import Path as WirePath
from courseapp.learn.course.codec_facts import usage_key
from courseapp.learn.course.written_requests import send_written
from courseapp.web.figures.locate import pruned_to
from courseapp.web.ui.json_lines import lines
from courseapp.web.ui.payload import render_payload

_SHARED_OPTIONS = ("show", "n", "tool", "dialect", "title", "focus")


@dataclass(frozen=True)
class Excerpt:
    title: str
    value: Any
    previous: Any = None
    findings: tuple[Finding, ...] = ()
    focus: tuple[WirePath, ...] = ()

    def render(self) -> SafeString:
        marks = {finding.path: finding.explanation for finding in self.findings}
        return render_payload(
            self.value, title=self.title, previous=self.previous, marks=marks, focus=self.focus
        )


def pick(options: Mapping[str, str], dialect: Dialect, folder: Path | None = None) -> Excerpt:
    """Return what a `payload` directive's options name. Raises `ValueError` if that is nothing.

    A written request is looked for in `folder`.
    """
    own = ("request", "server", "model") if folder and "request" in options else ("scenario",)
    check_options(options, (*own, *_SHARED_OPTIONS))
    if missing := {own[0], "show"} - options.keys():
        raise ValueError(f"a payload needs {' and '.join(sorted(missing))}")
    dialect = look_up(options.get("dialect", dialect.id), DIALECTS, "dialect")
    show = look_up(options["show"], _SHOWS, "show")
    if "tool" in options and show is not _tool:
        raise ValueError("the option 'tool' goes with show=tool")
    server = look_up(options["server"], SERVERS, "server") if "server" in options else None
    if folder and "request" in options:
        run = [send_written(folder, options["request"], dialect.on(server), options.get("model"))]
        if run[0].refusal and show not in (_refusal, _findings, _tool):
            raise ValueError(f"the provider refuses this request: {run[0].refusal.message}")
    else:
        look_up(options["scenario"], load_scenarios(), "scenario")
        run = exchanges(play(options["scenario"], dialect), dialect)
    excerpt = show(_Place(run, _index(run, options), options))
    # A written request is no step of a run, so it has no number.
    title = excerpt.title if "scenario" in options else re.sub(r"( in \w+)? 1\b", "", excerpt.title)
    title = f"{options.get('title', title)} · {(server or dialect).label}"
    return replace(excerpt, title=title, focus=_focus(excerpt.value, options.get("focus")))


def _focus(value: Any, written: str | None) -> tuple[WirePath, ...]:
    if not written:
        return ()
    shown = {format_path(line.path): line.path for line in lines(value) if line.path}
    return tuple(look_up(path, shown, "line of the payload") for path in written.split(","))


@dataclass(frozen=True)
class _Place:
    run: list[RunExchange]
    index: int
    options: Mapping[str, str]

    @property
    def exchange(self) -> RunExchange:
        return self.run[self.index]

    @property
    def n(self) -> int:
        return self.index + 1

    @property
    def dialect(self) -> Dialect:
        return self.exchange.dialect

    @property
    def reply(self) -> Reply:
        if self.exchange.reply is None:
            raise self.lacks("reply")
        return self.exchange.reply

    def lacks(self, what: str) -> ValueError:
        name = self.options.get("scenario") or self.options["request"]
        return ValueError(f"exchange {self.n} of '{name}' has no {what}")

    def history(self, offset: int = 0) -> Any:
        return self.run[self.index + offset].request_json[self.dialect.history_key]

    def encode(self, messages: list[Message]) -> Any:
        body = self.dialect.encode_request(Request(messages=messages))
        return _one_or_all(body[self.dialect.history_key])


def _index(run: list[RunExchange], options: Mapping[str, str]) -> int:
    if "n" in options:
        numbers = {str(index + 1): index for index in range(len(run))} | {"last": len(run) - 1}
        return look_up(options["n"], numbers, "exchange")
    if options["show"] == "refusal":
        return next((index for index, exchange in enumerate(run) if exchange.refusal), 0)
    if options["show"] == "findings":
        return next((index for index, exchange in enumerate(run) if _faults(exchange)), 0)
    return 0


def _request(at: _Place) -> Excerpt:
    previous = at.run[at.index - 1].request_json if at.index else None
    return Excerpt(f"Request {at.n}", at.exchange.request_json, previous)


def _history(at: _Place) -> Excerpt:
    key = at.dialect.history_key
    previous = {key: at.history(-1)} if at.index else None
    return Excerpt(f"The conversation in request {at.n}", {key: at.history()}, previous)


def _added(at: _Place) -> Excerpt:
    earlier = at.history(-1) if at.index else []
    added = [message for message in at.history() if message not in earlier]
    if not added:
        raise at.lacks("new message")
    return Excerpt(f"New in request {at.n}", _one_or_all(added))


def _tools(at: _Place, name: str | None = None) -> Excerpt:
    tools = {tool.name: tool for tool in at.exchange.request.functions}
    if not tools:
        raise at.lacks("tools")
    chosen = [look_up(name, tools, "tool")] if name else tools.values()
    declared = _added_by(Request(tools=[*chosen]), at.dialect)
    return Excerpt(f"Declaring {name or 'the tools'}", declared)


def _tool(at: _Place) -> Excerpt:
    first = next((tool.name for tool in at.exchange.request.functions), None)
    return _tools(at, at.options.get("tool", first))


def _tool_choice(at: _Place) -> Excerpt:
    choice = pruned_to(at.exchange.request_json, at.dialect.tool_choice_path)
    if choice is None:
        raise at.lacks("tool choice")
    return Excerpt(f"The tool choice in request {at.n}", choice)


def _output_format(at: _Place) -> Excerpt:
    wanted = at.exchange.request.output_format
    if wanted is None:
        raise at.lacks("output format")
    return Excerpt(
        "Asking for a typed answer", _added_by(Request(output_format=wanted), at.dialect)
    )


def _reply(at: _Place) -> Excerpt:
    return Excerpt(f"Reply {at.n}", at.dialect.encode_reply(at.reply, at.exchange.request))


def _call(at: _Place) -> Excerpt:
    return Excerpt(f"The model’s turn in reply {at.n}", at.encode([at.reply.message]))


def _result(at: _Place) -> Excerpt:
    earlier = at.exchange.request.messages
    following = at.run[at.n].request.messages if at.n < len(at.run) else []
    results = [message for message in following if message.results and message not in earlier]
    if not results:
        raise at.lacks("result after it")
    title = f"The result{'s' if len(results) > 1 else ''} in request {at.n + 1}"
    return Excerpt(title, at.encode(results))


def _stop(at: _Place) -> Excerpt:
    return Excerpt(f"Why reply {at.n} stopped", pruned_to(_reply(at).value, at.dialect.stop_path))


def _usage(at: _Place) -> Excerpt:
    return Excerpt(f"Usage in reply {at.n}", pruned_to(_reply(at).value, (usage_key(at.dialect),)))


def _stream(at: _Place) -> Excerpt:
    events = at.exchange.fragments or at.dialect.stream(at.reply, at.exchange.request)
    # Where the data does not name its own event, the frame's name stands before it.
    shown = [
        event.data if event.name in (None, event.data.get("type")) else {event.name: event.data}
        for event in events
    ]
    return Excerpt(f"Reply {at.n} as stream events", shown)


def _refusal(at: _Place) -> Excerpt:
    if at.exchange.refusal is None:
        raise at.lacks("refusal")
    return Excerpt(f"HTTP {at.exchange.refusal.status}", at.exchange.response_json)


def _findings(at: _Place) -> Excerpt:
    findings = _faults(at.exchange)
    if not findings:
        raise at.lacks("findings")
    keys = {finding.path[0] for finding in findings if finding.path} | {at.dialect.history_key}
    body = {key: value for key, value in at.exchange.request_json.items() if key in keys}
    return Excerpt(f"The faults in request {at.n}", body, findings=findings)


def _faults(exchange: RunExchange) -> tuple[Finding, ...]:
    """Judge the request afresh, since a run does not record the warnings that got through."""
    request = exchange.dialect.decode_request(exchange.request_json)
    request.model = exchange.request.model
    return tuple(rules.check(request, exchange.dialect))


def _added_by(request: Request, dialect: Dialect) -> Any:
    """Return the fields of its body that an empty request does not have."""
    bare = dialect.encode_request(Request())
    return {key: item for key, item in dialect.encode_request(request).items() if key not in bare}


def _one_or_all(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else items


_SHOWS: dict[str, Callable[[_Place], Excerpt]] = {
    "request": _request,
    "history": _history,
    "added": _added,
    "tools": _tools,
    "tool": _tool,
    "tool-choice": _tool_choice,
    "output-format": _output_format,
    "reply": _reply,
    "call": _call,
    "result": _result,
    "stop": _stop,
    "usage": _usage,
    "stream": _stream,
    "refusal": _refusal,
    "findings": _findings,
}
