"""Anthropic Messages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from zlib import crc32

from courseapp.wire.dialects.base import StreamEvent
from courseapp.wire.dialects.shared import clues, content, tools, turns
from courseapp.wire.dialects.shared.codec import Codec, present
from courseapp.wire.dialects.shared.fields import Fields
from courseapp.wire.dialects.shared.fragments import Fragmenter, keep_broken_arguments
from courseapp.wire.dialects.shared.sse import SSEDialect, typed_event
from courseapp.wire.findings import DecodeError, Refusal
from courseapp.wire.profiles.anthropic import ANTHROPIC
from courseapp.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Mode,
    Opaque,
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

_codec = Codec("anthropic")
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
_ERROR_TYPES = {
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    503: "overloaded_error",
}


class Anthropic(SSEDialect):
    id = _codec.dialect
    label = "Anthropic Messages"
    short_label = "Anthropic"
    call_id_prefix = "toolu_"
    history_key = "messages"
    stop_path = ("stop_reason",)
    profile = ANTHROPIC
    string_arguments = False
    required_fields = ("model", "max_tokens")
    declined_fields = {"thread": "thread_unsupported_request"}
    settings = {"stop": ("stop_sequences",)}

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return "/v1/messages"

    def evidence(self, body: JSONObject) -> dict[str, int]:
        blocks = clues.objects(clues.objects([body], "messages"), "content")
        kinds = ("tool_use", "tool_result", "thinking", "redacted_thinking", "server_tool_use")
        own = ("thinking", "stop_sequences", "anthropic_version")
        return {
            **clues.with_value(blocks, clues.HISTORY, "type", *kinds),
            **clues.with_key(blocks, clues.FIELD, "a block", "cache_control", "source"),
            **clues.with_value(blocks, clues.HINT, "type", "text"),
            **clues.with_key([body], clues.FIELD, "the body", *own),
            **clues.with_key([body], clues.HINT, "the body", "system", "max_tokens"),
            **clues.with_value(
                clues.objects([body], "tool_choice"), clues.TOOLS, "type", "auto", "any", "tool"
            ),
            **clues.with_key(clues.objects([body], "tools"), clues.TOOLS, "a tool", "input_schema"),
            **clues.model_named(body, "claude"),
        }

    def decode_request(self, body: object) -> Request:
        return _read_request(_codec.open(body))

    def encode_request(self, request: Request) -> JSONObject:
        return _write_request(request)

    def decode_reply(self, body: object) -> Reply:
        return _read_reply(_codec.open(body))

    def encode_reply(self, reply: Reply, request: Request) -> JSONObject:
        return _write_reply(reply)

    def encode_refusal(self, refusal: Refusal) -> tuple[JSONObject, dict[str, str]]:
        kind = _ERROR_TYPES.get(refusal.status, "invalid_request_error")
        request_id = f"req_{crc32(ascii(refusal.message).encode()):08x}"
        error: JSONObject = {"type": kind, "message": refusal.message}
        if refusal.code in self.declined_fields.values():
            error["details"] = {"error_code": refusal.code}
        envelope = {"type": "error", "error": error, "request_id": request_id}
        return envelope, {"request-id": request_id, **refusal.headers}

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        body = _write_reply(reply)
        usage = (body.get("usage") or {}) | {"output_tokens": 1}
        empty: JSONObject = {"stop_reason": None, "content": [], "usage": usage}
        yield typed_event("message_start", message=body | empty)
        yield typed_event("ping")
        fragment = Fragmenter(seed)
        for index, part in enumerate(_codec.writable(reply.message.parts)):
            opening, deltas = _split_block(part, fragment)
            yield typed_event("content_block_start", index=index, content_block=opening)
            for delta in deltas:
                yield typed_event("content_block_delta", index=index, delta=delta)
            yield typed_event("content_block_stop", index=index)
        ending = {key: body.get(key) for key in ("stop_reason", "stop_sequence")}
        written = {"output_tokens": reply.usage.output_tokens}
        yield typed_event("message_delta", delta=ending, usage=written)
        yield typed_event("message_stop")

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        body: JSONObject = {}
        blocks: dict[int, JSONObject] = defaultdict(dict)
        for at in (_codec.open(event.data) for event in events):
            delta = at.child("delta")
            match at.need("type", str):
                case "message_start":
                    body = dict(at.need("message", dict))
                case "content_block_start":
                    blocks[at.need("index", int)] = dict(at.need("content_block", dict))
                case "content_block_delta":
                    block = blocks[at.need("index", int)]
                    for key in delta.raw.keys() & {"text", "thinking", "signature", "partial_json"}:
                        block[key] = block.get(key, "") + delta.need(key, str)
                case "message_delta":
                    usage = body.get("usage", {}) | present(**at.child("usage").raw)
                    body |= {**delta.raw, "usage": usage}
                case "error":
                    raise DecodeError(("error",), at.child("error").need("message", str))
        return _join_blocks(body, [blocks[index] for index in sorted(blocks)])


def _read_request(at: Fields) -> Request:
    at.check({"temperature": float, "top_p": float, "top_k": int, "stop_sequences": list})
    system = content.read_content(at, "system", _read_media)
    messages = [Message(role="system", parts=[*system], path=("system",))] if system else []
    messages += map(_read_message, at.each("messages", required=True))
    choice = at.child("tool_choice")
    serial = choice.get("disable_parallel_tool_use", bool)
    request = Request(
        model=at.get("model", str),
        messages=messages,
        tools=[_read_tool(tool) for tool in at.each("tools")],
        tool_choice=_read_choice(choice) if choice.raw else None,
        parallel=None if serial is None else not serial,
        max_tokens=at.get("max_tokens", int),
        stream=bool(at.get("stream", bool)),
        reasoning=at.child("thinking").get("type", str),
        conversation=at.child("thread").get("previous_message_id", str),
    )
    return at.mark(request)


@_codec.inverse(_read_request)
def _write_request(request: Request) -> JSONObject:
    # The limit is required, and must exceed any thinking budget.
    default_limit = 2048 if request.reasoning == "enabled" else 1024
    system = turns.system_parts(_codec, request)
    return present(
        model=request.model,
        max_tokens=default_limit if request.max_tokens is None else request.max_tokens,
        system=content.write_content(_codec, system, _write_block) or None,
        messages=[_write_message(message) for message in turns.user_turns(_codec, request)],
        tools=[_write_tool(tool) for tool in _codec.writable(request.tools)] or None,
        tool_choice=_write_choice(request),
        thinking=turns.thinking(request),
        stream=request.stream or None,
    )


def _read_choice(at: Fields) -> ToolChoice:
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
    role = at.choice("role", turns.ROLES)
    if at.value("content") is None:
        raise DecodeError(at.path_to("content"), "this field is required")
    return at.mark(Message(role=role, parts=content.read_content(at, "content", _read_block)))


@_codec.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    blocks = content.write_content(_codec, message.parts, _write_block)
    return {"role": message.role, "content": blocks}


def _read_media(at: Fields) -> Text | Opaque:
    is_text = at.need("type", str) == "text"
    return at.mark(Text(text=at.need("text", str))) if is_text else at.opaque()


def _read_block(at: Fields) -> Part:
    match at.need("type", str):
        case "tool_use":
            name = at.need("name", str)
            return at.mark(content.read_call(at.get("id", str), name, at.value("input"), dict))
        case "tool_result":
            result = content.read_result(at, "content", at.get("tool_use_id", str), _read_media)
            result.mistyped &= at.value("content") is not None
            result.is_error = bool(at.get("is_error", bool))
            return at.mark(result)
        case "thinking":
            text = at.get("thinking", str) or ""
            return at.mark(Reasoning(text=text, signature=at.get("signature", str)))
        case "redacted_thinking":
            return at.mark(Reasoning(signature=at.get("data", str)))
    return _read_media(at)


@_codec.inverse(_read_block)
def _write_block(part: Text | Call | Result | Reasoning) -> JSONObject:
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
                content=content.write_result(_codec, part, _write_block),
                is_error=part.is_error or None,
            )
        case Reasoning():
            return {"type": "thinking", "thinking": part.text, "signature": part.signature or ""}


def _read_tool(at: Fields) -> Tool | Opaque:
    kind = at.get("type", str)
    if kind == "function" or tools.has_other_shape(at, "input_schema"):
        return tools.read_misshapen(at)
    return at.mark(tools.read_tool(at, "input_schema")) if kind in (None, "custom") else at.opaque()


@_codec.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(_codec, tool)
    return tools.write_tool(tool, "input_schema", tools.required_schema(_codec, tool))


def _read_reply(at: Fields) -> Reply:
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


@_codec.inverse(_read_reply)
def _write_reply(reply: Reply) -> JSONObject:
    return {
        "id": f"msg_{reply.id}",
        "type": "message",
        "role": "assistant",
        "model": reply.model,
        "stop_reason": _STOP_REASONS[reply.stop],
        "stop_sequence": None,
        "content": [_write_block(part) for part in _codec.writable(reply.message.parts)],
        "usage": present(
            input_tokens=reply.usage.input_tokens - reply.usage.cached_tokens,
            cache_read_input_tokens=reply.usage.cached_tokens or None,
            output_tokens=reply.usage.output_tokens,
        ),
    }


def _split_block(part: Part, fragment: Fragmenter) -> tuple[JSONObject, list[JSONObject]]:
    """The block as it opens, and the deltas that fill it."""
    block = _write_block(part)
    if isinstance(part, Call):
        pieces = ["", *fragment(part.arguments)]
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces]
        return block | {"input": {}}, deltas
    if isinstance(part, Text):
        deltas = [{"type": "text_delta", "text": piece} for piece in fragment(part.text)]
        return block | {"text": ""}, deltas
    if isinstance(part, Reasoning) and block["type"] == "thinking":
        deltas = [{"type": "thinking_delta", "thinking": piece} for piece in fragment(part.text)]
        deltas.append({"type": "signature_delta", "signature": part.signature or ""})
        return block | {"thinking": "", "signature": ""}, deltas
    return block, []


def _join_blocks(body: JSONObject, blocks: list[JSONObject]) -> Reply:
    buffers = [block.get("partial_json", "") for block in blocks if block.get("type") == "tool_use"]
    for block in blocks:
        if buffer := block.pop("partial_json", None):
            block["input"] = content.salvage_object(buffer)
    return keep_broken_arguments(_read_reply(_codec.open(body | {"content": blocks})), buffers)
