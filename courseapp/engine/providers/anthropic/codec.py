"""Anthropic Messages: requests and replies, to and from the neutral transcript."""

from courseapp.engine.wire.codec import content, foreign, tools, turns
from courseapp.engine.wire.codec.codec import Codec, present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Mode,
    Opaque,
    OutputFormat,
    Part,
    Reasoning,
    Reply,
    Request,
    Result,
    Stop,
    Text,
    Tool,
    ToolChoice,
    Usage,
)

CODEC = Codec("anthropic")
_MODES: dict[str, Mode] = {"auto": "auto", "any": "required", "tool": "required", "none": "none"}
_STOP_REASONS: dict[Stop, str] = {
    "end": "end_turn",
    "calls": "tool_use",
    "length": "max_tokens",
    "refusal": "refusal",
    "bad-call": "schema_enforcement_failed",
    "other": "pause_turn",
}
_STOPS = {reason: stop for stop, reason in _STOP_REASONS.items()} | turns.CLAUDE_STOPS


def read_request(at: Fields) -> Request:
    at.check({"temperature": float, "top_p": float, "top_k": int, "stop_sequences": list})
    system = content.read_content(at, "system", _read_media)
    messages = [Message(role="system", parts=[*system], path=("system",))] if system else []
    messages += map(_read_message, at.each("messages", required=True))
    is_object = isinstance(at.value("tool_choice"), dict)
    serial = at.child("tool_choice").get("disable_parallel_tool_use", bool) if is_object else None
    request = Request(
        model=at.get("model", str),
        messages=messages,
        tools=[_read_tool(tool) for tool in at.each("tools")],
        tool_choice=foreign.read_choice(at, _read_choice),
        output_format=_read_output_format(at),
        parallel=None if serial is None else not serial,
        max_tokens=at.get("max_tokens", int),
        stream=bool(at.get("stream", bool)),
        reasoning=at.child("thinking").get("type", str),
        conversation=at.child("thread").get("previous_message_id", str),
    )
    return at.mark(request)


@CODEC.inverse(read_request)
def write_request(request: Request) -> JSONObject:
    # The limit is required, and must exceed any thinking budget.
    default_limit = 2048 if request.reasoning == "enabled" else 1024
    system = turns.system_parts(CODEC, request)
    return present(
        model=request.model,
        max_tokens=default_limit if request.max_tokens is None else request.max_tokens,
        system=content.write_content(CODEC, system, write_block) or None,
        messages=[_write_message(message) for message in turns.user_turns(CODEC, request)],
        tools=[_write_tool(tool) for tool in CODEC.writable(request.tools)] or None,
        tool_choice=_write_choice(request),
        output_config=_write_output_config(request.output_format),
        thinking=turns.thinking(request),
        stream=request.stream or None,
    )


def _read_output_format(body: Fields) -> OutputFormat | None:
    at = body.child("output_config").child("format")
    # Where the beta kept it.
    at = at if at.raw else body.child("output_format")
    return OutputFormat(schema=at.value("schema"), path=at.path) if at.raw else None


def _write_output_config(output: OutputFormat | None) -> JSONObject | None:
    """Write the answer's schema, if it has one: there is no JSON mode without."""
    if output is None or output.schema is None:
        return None
    return {"format": {"type": "json_schema", "schema": output.schema}}


def _read_choice(body: Fields) -> ToolChoice | None:
    if not (at := body.child("tool_choice")).raw:
        return None
    mode = at.choice("type", _MODES)
    names = [at.need("name", str)] if at.value("type") == "tool" else []
    return ToolChoice(mode=mode, names=names, path=at.path)


def _write_choice(request: Request) -> JSONObject | None:
    if request.tool_choice is None and (request.parallel is not False or not request.tools):
        return None
    choice = request.tool_choice or ToolChoice()
    if choice.mode == "none":
        return {"type": "none"}
    kind = "tool" if choice.forced else "any" if choice.mode == "required" else "auto"
    serial = None if request.parallel is None else not request.parallel
    return present(type=kind, name=choice.forced, disable_parallel_tool_use=serial)


def _read_message(at: Fields) -> Message:
    if result := turns.foreign_result(at):
        return result
    role, calls = at.choice("role", turns.ROLES), foreign.read_listed_calls(at)
    if at.value("content") is None and not calls:
        raise DecodeError(at.path_to("content"), "this field is required")
    parts = content.read_content(at, "content", _read_block)
    return at.mark(Message(role=role, parts=[*parts, *calls]))


@CODEC.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    blocks = content.write_content(CODEC, message.parts, write_block)
    return {"role": message.role, "content": blocks}


def _read_media(at: Fields) -> Text | Opaque:
    is_text = at.need("type", str) == "text"
    return at.mark(Text(text=at.need("text", str))) if is_text else at.opaque()


def _read_block(at: Fields) -> Part:
    match at.get("type", str):
        case "text":
            return _read_media(at)
        case "tool_use" if not foreign.has_moved_arguments(at, "input"):
            name = at.need("name", str)
            return at.mark(content.read_call(at.get("id", str), name, at.value("input"), dict))
        case "tool_result" if not foreign.has_moved_payload(at, "content"):
            result = content.read_result(at, "content", at.get("tool_use_id", str), _read_media)
            result.mistyped &= at.value("content") is not None
            result.is_error = at.get("is_error", bool) or at.value("status") == "failed"
            return at.mark(result)
        case "thinking":
            text = at.get("thinking", str) or ""
            return at.mark(Reasoning(text=text, signature=at.get("signature", str)))
        case "redacted_thinking":
            return at.mark(Reasoning(signature=at.get("data", str)))
    return foreign.read_part(at) or _read_media(at)


@CODEC.inverse(_read_block)
def write_block(part: Text | Call | Result | Reasoning) -> JSONObject:
    match part:
        case Text():
            return {"type": "text", "text": part.text}
        case Call():
            arguments = content.object_arguments(part)
            return present(type="tool_use", id=part.id, name=part.name, input=arguments)
        case Result():
            return present(
                type="tool_result",
                tool_use_id=part.call_id,
                content=content.write_result(CODEC, part, write_block),
                is_error=part.is_error or None,
            )
        case Reasoning():
            return {"type": "thinking", "thinking": part.text, "signature": part.signature or ""}


def _read_tool(at: Fields) -> Tool | Opaque:
    kind = at.get("type", str)
    if kind == "function" or tools.has_other_shape(at, "input_schema"):
        return tools.read_misshapen(at)
    return at.mark(tools.read_tool(at, "input_schema")) if kind in (None, "custom") else at.opaque()


@CODEC.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(CODEC, tool)
    return tools.write_tool(tool, "input_schema", tools.required_schema(CODEC, tool))


def read_reply(at: Fields) -> Reply:
    counts = at.child("usage")
    cached = counts.count("cache_read_input_tokens")
    uncached = counts.count("input_tokens") + counts.count("cache_creation_input_tokens")
    parts = [_read_block(block) for block in at.each("content", required=True)]
    reply = Reply(
        id=(at.get("id", str) or "").removeprefix("msg_"),
        model=at.get("model", str) or "",
        message=Message(role="assistant", parts=parts),
        stop=_STOPS.get(at.get("stop_reason", str) or "", "other"),
        usage=Usage(
            input_tokens=uncached + cached,
            output_tokens=counts.count("output_tokens"),
            cached_tokens=cached,
        ),
    )
    return at.mark(reply)


@CODEC.inverse(read_reply)
def write_reply(reply: Reply) -> JSONObject:
    return {
        "id": f"msg_{reply.id}",
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "stop_reason": _STOP_REASONS[reply.stop],
        "stop_sequence": None,
        "content": [write_block(part) for part in CODEC.writable(reply.message.parts)],
        "usage": present(
            input_tokens=reply.usage.input_tokens - reply.usage.cached_tokens,
            cache_read_input_tokens=reply.usage.cached_tokens or None,
            output_tokens=reply.usage.output_tokens,
        ),
    }
