"""Gemini generateContent: requests, to and from the neutral transcript."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from courseapp.engine.wire.codec import content, foreign, tools, turns
from courseapp.engine.wire.codec.codec import Codec, present
from courseapp.engine.wire.codec.fields import Fields, ProtoFields, spelling_in
from courseapp.engine.wire.codec.openapi import to_json_schema
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Mode,
    Opaque,
    OutputFormat,
    Part,
    Path,
    Reasoning,
    Request,
    Result,
    Role,
    Text,
    Tool,
    ToolChoice,
)

CODEC = Codec("gemini", ProtoFields)
SIGNATURE = "thoughtSignature"
_JSON = "application/json"
_ROLES: dict[str, Role] = {"user": "user", "model": "assistant", "function": "user", "tool": "user"}
_MODES: dict[str, Mode] = {"AUTO": "auto", "VALIDATED": "auto", "ANY": "required", "NONE": "none"}


def read_request(at: Fields) -> Request:
    config = at.child("generationConfig")
    config.check({"temperature": float, "topP": float, "topK": float, "stopSequences": list})
    messages = []
    if at.value("systemInstruction") is not None:
        parts = _read_system(at)
        messages.append(Message(role="system", parts=parts, path=at.path_to("systemInstruction")))
    messages += map(_read_message, at.each("contents", required=True))
    level = config.child("thinkingConfig").get("thinkingLevel", str)
    request = Request(
        model=(at.get("model", str) or "").removeprefix("models/") or None,
        messages=messages,
        tools=[tool for group in at.each("tools") for tool in _read_group(group)],
        tool_choice=foreign.read_choice(at, _read_choice, at.child("toolConfig")),
        output_format=_read_output_format(config),
        max_tokens=config.get("maxOutputTokens", int),
        reasoning=level and level.lower(),
    )
    return at.mark(request)


def _read_system(at: Fields) -> list[Part]:
    if isinstance(text := at.value("systemInstruction"), str):
        return [Text(text=text, path=at.path_to("systemInstruction"))]
    return read_parts(at.child("systemInstruction"))


@CODEC.inverse(read_request)
def write_request(request: Request) -> JSONObject:
    system = [_write_part(part) for part in turns.system_parts(CODEC, request)]
    level = turns.effort(request)
    thinking = {"thinkingLevel": "MINIMAL" if level == "none" else level.upper()} if level else None
    config = present(maxOutputTokens=request.max_tokens, thinkingConfig=thinking)
    if output := request.output_format:
        config |= present(responseMimeType=_JSON, responseJsonSchema=output.schema)
    return present(
        systemInstruction={"parts": system} if system else None,
        contents=[_write_message(m) for m in _name_results(turns.user_turns(CODEC, request))],
        tools=_write_groups(request) or None,
        toolConfig=_write_choice(request.tool_choice),
        generationConfig=config or None,
    )


def _read_output_format(config: Fields) -> OutputFormat | None:
    schema = config.value("responseJsonSchema") or to_json_schema(config.value("responseSchema"))
    mime_type = config.get("responseMimeType", str)
    if mime_type == _JSON or (schema and mime_type is None):
        return OutputFormat(schema=schema, path=config.path_to("responseMimeType"))
    return None


def _read_choice(body: Fields) -> ToolChoice | None:
    if not (at := body.child("toolConfig").child("functionCallingConfig")).raw:
        return None
    mode = (at.get("mode", str) or "AUTO").upper().replace("MODE_UNSPECIFIED", "AUTO")
    if mode not in _MODES:
        raise DecodeError(at.path_to("mode"), f"expected one of {', '.join(_MODES)}")
    return ToolChoice(mode=_MODES[mode], names=at.strings("allowedFunctionNames"), path=at.path)


def _write_choice(choice: ToolChoice | None) -> JSONObject | None:
    if choice is None:
        return None
    modes = {"auto": "VALIDATED" if choice.names else "AUTO", "required": "ANY", "none": "NONE"}
    config = present(mode=modes[choice.mode], allowedFunctionNames=choice.names or None)
    return {"functionCallingConfig": config}


def _name_results(messages: Iterable[Message]) -> Iterator[Message]:
    """Name each result after the call that it quotes, or else after the one in its place."""
    names: dict[str | None, str] = {}
    waiting: list[str] = []
    for message in messages:
        if calls := message.calls:
            names |= {call.id: call.name for call in calls if call.id}
            waiting = [call.name for call in reversed(calls)]
        parts = list(message.parts)
        for index, part in enumerate(parts):
            if isinstance(part, Result):
                in_place = waiting.pop() if waiting else "unknown"
                if part.name is None and not CODEC.decoded(part):
                    parts[index] = replace(part, name=names.get(part.call_id, in_place))
        yield replace(message, parts=parts)


def _read_message(at: Fields) -> Message:
    if "parts" not in at.raw and (result := turns.foreign_result(at)):
        return result
    role = at.choice("role", _ROLES) if at.get("role", str) else "user"
    if "content" in at.raw and "parts" not in at.raw:
        raise DecodeError(at.path_to("parts"), "this field is required")
    return at.mark(Message(role=role, parts=read_parts(at) + foreign.read_listed_calls(at)))


@CODEC.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    role = "model" if message.role == "assistant" else "user"
    return {"role": role, "parts": write_parts(message)}


def read_parts(turn: Fields) -> list[Part]:
    """Read a turn's parts, with each signature as reasoning just before the part that had it."""
    parts: list[Part] = []
    for at in turn.each("parts"):
        part = _read_part(at)
        signature = at.get(SIGNATURE, str)
        if signature and not isinstance(part, Reasoning):
            if parts and isinstance(thought := parts[-1], Reasoning) and not thought.signature:
                thought.signature = signature
            else:
                parts.append(Reasoning(signature=signature, path=at.path_to(SIGNATURE)))
        parts.append(part)
    return parts


def write_parts(message: Message) -> list[JSONObject]:
    written, signature = [], None
    # Gemini looks for a signature on the first call, so text before that call lets it pass.
    call = next(iter(message.calls), None)
    for part in CODEC.writable(message.parts):
        raw = part.value if isinstance(part, Opaque) else part.native.get(CODEC.dialect, {})
        key = spelling_in(raw, SIGNATURE)
        if isinstance(part, Reasoning) and not raw.get(key):
            signature = part.signature or signature
            if part.text or raw:
                written.append(_write_part(replace(part, signature=None)))
            continue
        wire = _write_part(part)
        call = None if part is call else call
        if signature and (raw.get(key) or call is None):
            wire, signature = wire | {key: signature}, None
        elif raw.get(key) and not isinstance(part, Reasoning):
            wire = {name: value for name, value in wire.items() if name != key}
        written.append(wire)
    return [*written, {"text": "", SIGNATURE: signature}] if signature else written


def _read_part(at: Fields) -> Part:
    if at.value("functionCall") is not None:
        call = at.child("functionCall")
        if foreign.has_moved_arguments(call, "args") and (moved := foreign.read_call(at)):
            return moved
        arguments = {} if call.value("args") is None else call.value("args")
        name = call.need("name", str)
        return at.mark(content.read_call(call.get("id", str), name, arguments, dict))
    if at.value("functionResponse") is not None:
        if foreign.has_moved_payload(result := at.child("functionResponse"), "response"):
            return foreign.read_result(at)
        return at.mark(_read_result(result))
    if (text := at.get("text", str)) is None:
        return foreign.read_part(at) or at.opaque()
    if at.get("thought", bool):
        return at.mark(Reasoning(text=text, signature=at.get(SIGNATURE, str)))
    return at.mark(Text(text=text))


@CODEC.inverse(_read_part)
def _write_part(part: Text | Call | Result | Reasoning) -> JSONObject:
    match part:
        case Text():
            return {"text": part.text}
        case Call():
            arguments = content.object_arguments(part)
            return {"functionCall": present(id=part.id, name=part.name, args=arguments)}
        case Result():
            result = present(id=part.call_id, name=part.name, response=_write_response(part))
            return {"functionResponse": result}
        case Reasoning():
            return present(text=part.text, thought=True, thoughtSignature=part.signature)


def _read_result(at: Fields) -> Result:
    response = at.value("response")
    if isinstance(response, dict):
        is_error = response.get("error") not in (None, False)
        wrapper = "error" if is_error else "output"
        payload = response[wrapper] if response.keys() == {wrapper} else response
        text = Text(text=content.as_text(payload), path=at.path_to("response"))
        result = Result(call_id=at.get("id", str), content=[text], is_error=is_error)
    else:
        result = content.mistyped_result(at, "response", at.get("id", str))
    result.name = at.get("name", str)
    return result


def _write_response(result: Result) -> Any:
    if result.mistyped:
        return result.text
    value = content.as_value(result.text)
    if result.is_error and isinstance(value, dict) and value.get("error"):
        return value
    return {"error" if result.is_error else "output": value}


def _read_group(at: Fields) -> Iterator[Tool | Opaque]:
    if "name" in at.raw or tools.has_other_shape(at, "functionDeclarations"):
        yield tools.read_misshapen(at)
        return
    yield from map(_read_tool, at.each("functionDeclarations"))
    declarations = at.spelling("functionDeclarations")
    if built_in := {k: v for k, v in at.raw.items() if k != declarations and v is not None}:
        yield Opaque(dialect=CODEC.dialect, value=built_in, path=at.path)


def _write_groups(request: Request) -> list[JSONObject]:
    """Write decoded tools in the groups that they came in, and the rest in one more."""
    groups: dict[Path, JSONObject] = {}
    for tool in CODEC.writable(request.tools):
        path = tool.path if isinstance(tool, Opaque) or CODEC.decoded(tool) else ()
        key = next((key for key in tools.GROUPS if key in path), None)
        group = groups.setdefault(path[: path.index(key)] if key else path, {})
        if isinstance(tool, Opaque):
            group |= tool.value
        elif tool.misshapen and path and not key:
            group |= tools.write_misshapen(CODEC, tool)
        else:
            group.setdefault(key or "functionDeclarations", []).append(_write_tool(tool))
    return list(groups.values())


def _read_tool(at: Fields) -> Tool:
    if "type" in at.raw or tools.has_other_shape(at, "parameters", "parametersJsonSchema"):
        return tools.read_misshapen(at)
    if at.value("parameters") is None:
        return at.mark(tools.read_tool(at, "parametersJsonSchema"))
    if at.value("parametersJsonSchema") is not None:
        raise DecodeError(at.path, "set `parameters` or `parametersJsonSchema`, not both")
    return at.mark(tools.read_tool(at, "parameters"))


@CODEC.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(CODEC, tool)
    key = "parameters" if is_openapi(tool) else "parametersJsonSchema"
    return tools.write_tool(replace(tool, strict=None), key, tool.schema)


def is_openapi(tool: Tool) -> bool:
    """Return whether a tool was declared with `parameters`, in a group of declarations."""
    raw = tool.native.get(CODEC.dialect, {})
    return raw.get("parameters") is not None and "type" not in raw
