"""Finds where a dialect keeps things, by encoding values that are easy to spot."""

import json
from dataclasses import replace

from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Refusal, format_path
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Path,
    Reply,
    Request,
    Text,
    Tool,
    ToolChoice,
    Usage,
)
from courseapp.web.figures.locate import paths_to, value_at

_TOOL = Tool(name="get_stock", schema={"type": "object", "properties": {}})
_REQUEST = Request(
    model="mock",
    messages=[Message(role="assistant", parts=[Text(text="Hello")])],
    tools=[_TOOL],
    max_tokens=4321,
)
_CALL = Call(id="probe", name=_TOOL.name)
_REPLY = Reply(
    id="1",
    model="mock",
    message=Message(role="assistant", parts=[_CALL]),
    stop="calls",
    usage=Usage(input_tokens=700, output_tokens=55),
)
_CHOICES = {
    "choice-auto": ToolChoice(),
    "choice-required": ToolChoice(mode="required"),
    "choice-named": ToolChoice(mode="required", names=[_TOOL.name]),
    "choice-none": ToolChoice(mode="none"),
}


def codec_facts(dialect: Dialect) -> dict[str, str]:
    """Inline Markdown, by the name that lessons/dialects.yaml gives each fact."""
    fields = _request_fields(dialect) | _reply_fields(dialect)
    includes_cached = any(paths_to(700, _cached_reply(dialect)))
    is_sse = dialect.stream_content_type == "text/event-stream"
    return {name: f"`{value}`" for name, value in fields.items() if value} | {
        "dialect": dialect.label,
        "arguments-type": "a JSON string" if dialect.string_arguments else "a JSON object",
        "name-length": str(dialect.profile.tool_names.longest),
        "cached-counted": "yes" if includes_cached else "no; add them",
        "stream-type": "server-sent events" if is_sse else "binary frames",
    }


def usage_key(dialect: Dialect) -> str | int:
    return _path(55, dialect.encode_reply(_REPLY, _REQUEST))[0]


def _request_fields(dialect: Dialect) -> dict[str, object]:
    body = dialect.encode_request(_REQUEST)
    tool_path = _path(_TOOL.name, body)[:-1]
    choices = {
        name: dialect.encode_request(replace(_REQUEST, tool_choice=choice))
        for name, choice in _CHOICES.items()
    }
    return {
        "endpoint": dialect.url_path("MODEL").replace("MODEL", "{model}"),
        "history": dialect.history_key,
        "max-tokens": format_path(_path(4321, body)),
        "tool-path": format_path(tool_path),
        "schema": format_path(_path(_TOOL.schema, body)[len(tool_path) :]),
        "name-characters": dialect.profile.tool_names.characters,
        "tool-choice": format_path(dialect.tool_choice_path),
        "result-id": format_path(dialect.profile.fields.result_id[-1:]),
        "result-content": format_path(dialect.profile.fields.payload[-1:]),
    } | {name: json.dumps(value_at(b, dialect.tool_choice_path)) for name, b in choices.items()}


def _reply_fields(dialect: Dialect) -> dict[str, object]:
    body = dialect.encode_reply(_REPLY, _REQUEST)
    id_path = _path(_CALL.id, body)
    answer = replace(_REPLY, message=_REQUEST.messages[0], stop="end")
    stops = {"stop-call": _REPLY, "stop-end": answer, "stop-length": replace(answer, stop="length")}
    envelope, _ = dialect.encode_refusal(Refusal(status=400, message="probe"))
    *_, last_event = dialect.stream(_REPLY, _REQUEST)
    return {
        "call-path": format_path(id_path[:-1]),
        "call-id": id_path[-1],
        "arguments": format_path(dialect.profile.fields.arguments[-1:]),
        "stop": dialect.stop_path[-1],
        "input-tokens": format_path(_path(700, body)[1:]),
        "output-tokens": format_path(_path(55, body)[1:]),
        "cached-tokens": format_path(_path(300, _cached_reply(dialect))[1:]),
        "error-path": format_path(_path("probe", envelope)),
        "stream-end": last_event.name,
    } | {
        name: value_at(dialect.encode_reply(reply, _REQUEST), dialect.stop_path)
        for name, reply in stops.items()
    }


def _cached_reply(dialect: Dialect) -> object:
    usage = replace(_REPLY.usage, cached_tokens=300)
    return dialect.encode_reply(replace(_REPLY, usage=usage), _REQUEST)


def _path(wanted: object, body: object) -> Path:
    """Return the value's path, or the empty path if the dialect has no place for it."""
    return next(paths_to(wanted, body), ())
