"""Amazon Bedrock Converse."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import quote

from courseapp.wire import jsontext
from courseapp.wire.dialects.base import Dialect, Route, StreamEvent
from courseapp.wire.dialects.shared import clues, content, eventstream, tools, turns
from courseapp.wire.dialects.shared.codec import Codec, present
from courseapp.wire.dialects.shared.fields import Fields
from courseapp.wire.dialects.shared.fragments import Fragmenter, keep_broken_arguments
from courseapp.wire.findings import DecodeError, Refusal
from courseapp.wire.profiles.bedrock import BEDROCK
from courseapp.wire.transcript import (
    Call,
    JSONObject,
    Message,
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

_codec = Codec("bedrock")
_URL = re.compile(r"/model/(.+)/converse(-stream)?")
_STOP_REASONS: dict[Stop, str] = {
    "end": "end_turn",
    "calls": "tool_use",
    "length": "max_tokens",
    "refusal": "content_filtered",
    "bad-call": "malformed_tool_use",
    "other": "malformed_model_output",
}
_STOPS = {reason: stop for stop, reason in _STOP_REASONS.items()} | turns.CLAUDE_STOPS
_STOPS["guardrail_intervened"] = "refusal"
_EXCEPTIONS = {
    403: "AccessDeniedException",
    404: "ResourceNotFoundException",
    429: "ThrottlingException",
    500: "InternalServerException",
    503: "ServiceUnavailableException",
}
_MEDIA = {"image", "document", "video", "searchResult"}


class Bedrock(Dialect):
    id = _codec.dialect
    label = "Bedrock Converse"
    short_label = "Bedrock"
    call_id_prefix = "tooluse_"
    history_key = "messages"
    stop_path = ("stopReason",)
    tool_choice_path = ("toolConfig", "toolChoice")
    profile = BEDROCK
    string_arguments = False
    stream_content_type = eventstream.CONTENT_TYPE
    settings = {
        "temperature": ("inferenceConfig", "temperature"),
        "top_p": ("inferenceConfig", "topP"),
        "stop": ("inferenceConfig", "stopSequences"),
    }

    def url_path(self, model: str, *, stream: bool = False) -> str:
        return f"/model/{quote(model, safe='')}/converse{'-stream' if stream else ''}"

    def route(self, path: str) -> Route | None:
        match = _URL.fullmatch(path)
        return match and Route(match[1], stream=bool(match[2]))

    def evidence(self, body: JSONObject) -> dict[str, int]:
        blocks = clues.objects(clues.objects([body], "messages"), "content")
        untyped = [block for block in blocks if "type" not in block]
        kinds = ("text", "toolUse", "toolResult", "reasoningContent")
        own = ("modelId", "toolConfig", "inferenceConfig", "additionalModelRequestFields")
        return {
            **clues.with_key(untyped, clues.HISTORY, "a block that has no type", *kinds),
            **clues.with_key([body], clues.FIELD, "the body", *own),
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
        exception = _EXCEPTIONS.get(refusal.status, "ValidationException")
        return {"message": refusal.message}, {"x-amzn-ErrorType": exception, **refusal.headers}

    def stream(self, reply: Reply, request: Request, *, seed: int = 0) -> Iterator[StreamEvent]:
        body, fragment = _write_reply(reply), Fragmenter(seed)
        yield StreamEvent("messageStart", {"role": "assistant"})
        for index, part in enumerate(_codec.writable(reply.message.parts)):
            where = {"contentBlockIndex": index}
            if isinstance(part, Call):
                start = {"toolUse": present(toolUseId=part.id, name=part.name)}
                yield StreamEvent("contentBlockStart", {**where, "start": start})
            for delta in _deltas(part, fragment):
                yield StreamEvent("contentBlockDelta", {**where, "delta": delta})
            yield StreamEvent("contentBlockStop", where)
        yield StreamEvent("messageStop", {"stopReason": body.get("stopReason")})
        yield StreamEvent("metadata", {key: body.get(key) for key in ("usage", "metrics")})

    def accumulate(self, events: Iterable[StreamEvent]) -> Reply:
        body: JSONObject = {}
        blocks: dict[int, JSONObject] = defaultdict(dict)
        for event in events:
            at = _codec.open(event.data)
            if event.name in ("contentBlockStart", "contentBlockDelta"):
                change = at.get("start", dict) or at.need("delta", dict)
                _extend(blocks[at.need("contentBlockIndex", int)], change)
            elif event.name in ("messageStop", "metadata"):
                body |= event.data
            elif (event.name or "").endswith("Exception"):
                raise DecodeError((), at.need("message", str))
        return _join_blocks(body, [blocks[index] for index in sorted(blocks)])

    def frame(self, events: Iterable[StreamEvent]) -> Iterator[bytes]:
        return map(eventstream.frame, events)

    def unframe(self, chunks: Iterable[bytes]) -> Iterator[StreamEvent]:
        return eventstream.unframe(chunks)


def _read_request(at: Fields) -> Request:
    inference, config = at.child("inferenceConfig"), at.child("toolConfig")
    inference.check({"temperature": float, "topP": float, "stopSequences": list})
    system = [_read_block(block) for block in at.each("system")]
    messages = [Message(role="system", parts=system, path=("system",))] if system else []
    messages += map(_read_message, at.each("messages", required=True))
    request = Request(
        model=at.get("modelId", str),
        messages=messages,
        tools=[_read_tool(tool) for tool in config.each("tools")],
        tool_choice=_read_choice(config.child("toolChoice")),
        max_tokens=inference.get("maxTokens", int),
        reasoning=at.child("additionalModelRequestFields").child("thinking").get("type", str),
    )
    return at.mark(request)


@_codec.inverse(_read_request)
def _write_request(request: Request) -> JSONObject:
    declared = [_write_tool(tool) for tool in _codec.writable(request.tools)]
    config = present(tools=declared, toolChoice=_write_choice(request.tool_choice))
    return present(
        system=[_write_block(part) for part in turns.system_parts(_codec, request)] or None,
        messages=[_write_message(message) for message in turns.user_turns(_codec, request)],
        toolConfig=config if declared else None,
        inferenceConfig=present(maxTokens=request.max_tokens) or None,
        additionalModelRequestFields=present(thinking=turns.thinking(request)) or None,
    )


def _read_choice(at: Fields) -> ToolChoice | None:
    if not at.raw:
        return None
    if at.get("tool", dict) is not None:
        return ToolChoice(mode="required", names=[at.child("tool").need("name", str)], path=at.path)
    if at.get("any", dict) is not None:
        return ToolChoice(mode="required", path=at.path)
    if at.get("auto", dict) is None:
        raise DecodeError(at.path, "expected one of the keys `auto`, `any` and `tool`")
    return ToolChoice(path=at.path)


def _write_choice(choice: ToolChoice | None) -> JSONObject | None:
    if choice is None or choice.mode == "none":
        return None
    if choice.forced:
        return {"tool": {"name": choice.forced}}
    return {"any" if choice.mode == "required" else "auto": {}}


def _read_message(at: Fields) -> Message:
    role = at.choice("role", turns.ROLES)
    parts = [_read_block(block) for block in at.each("content", required=True)]
    return at.mark(Message(role=role, parts=parts))


@_codec.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    blocks = [_write_block(part) for part in _codec.writable(message.parts)]
    return {"role": message.role, "content": blocks}


def _read_block(at: Fields) -> Part:
    if (text := at.get("text", str)) is not None:
        return at.mark(Text(text=text))
    # The blocks of a tool that Bedrock runs itself have a `type`.
    use = at.child("toolUse")
    if at.value("toolUse") is not None and use.value("type") != "server_tool_use":
        call_id, name = use.get("toolUseId", str), use.need("name", str)
        return at.mark(content.read_call(call_id, name, use.value("input"), dict))
    if at.value("toolResult") is not None and not at.child("toolResult").get("type", str):
        return at.mark(_read_result(at.child("toolResult")))
    if at.value("reasoningContent") is not None:
        reasoning = at.child("reasoningContent")
        said = reasoning.child("reasoningText")
        signature = said.get("signature", str) or reasoning.get("redactedContent", str)
        return at.mark(Reasoning(text=said.get("text", str) or "", signature=signature))
    return at.opaque()


@_codec.inverse(_read_block)
def _write_block(part: Text | Call | Result | Reasoning) -> JSONObject:
    match part:
        case Text():
            return {"text": part.text}
        case Call():
            arguments = content.object_arguments(part)
            return {"toolUse": present(toolUseId=part.id, name=part.name, input=arguments)}
        case Result():
            blocks = [_write_output(block) for block in _codec.writable(part.content)]
            payload = part.text if part.mistyped else blocks
            status = "error" if part.is_error else "success"
            return {"toolResult": present(toolUseId=part.call_id, content=payload, status=status)}
        case Reasoning():
            said = present(text=part.text, signature=part.signature)
            return {"reasoningContent": {"reasoningText": said}}


def _read_result(at: Fields) -> Result:
    call_id, blocks = at.get("toolUseId", str), at.value("content")
    if isinstance(blocks, list) and all(map(_is_output, blocks)):
        outputs = list(at.each("content"))
        result = Result(call_id=call_id, content=[_read_output(block) for block in outputs])
        result.mistyped = any(not isinstance(b.raw.get("json", {}), dict) for b in outputs)
    else:
        result = content.mistyped_result(at, "content", call_id)
    if at.get("status", str) is not None:
        result.is_error = at.choice("status", {"success": False, "error": True})
    return result


def _is_output(block: object) -> bool:
    if not isinstance(block, dict):
        return False
    return "json" in block or isinstance(block.get("text"), str) or bool(_MEDIA & block.keys())


def _read_output(at: Fields) -> Text | Opaque:
    if "json" in at.raw:
        text = Text(text=content.as_text(at.value("json")), path=at.path)
        # Anything but an object is a fault, and is better written anew, as text.
        return at.mark(text) if isinstance(at.value("json"), dict) else text
    return at.mark(Text(text=at.need("text", str))) if "text" in at.raw else at.opaque()


@_codec.inverse(_read_output)
def _write_output(part: Text) -> JSONObject:
    was_text = "text" in part.native.get(_codec.dialect, {})
    value = None if was_text else jsontext.structure(part.text)
    return {"json": value} if isinstance(value, dict) else {"text": part.text}


def _read_tool(at: Fields) -> Tool | Opaque:
    spec = at.child("toolSpec")
    if "name" in at.raw or any(
        (tools.has_other_shape(at, "toolSpec"), tools.has_other_shape(spec, "inputSchema"))
    ):
        return tools.read_misshapen(at)
    if "toolSpec" not in at.raw:
        return at.opaque()
    holder = spec.child("inputSchema")
    if holder.raw and "json" not in holder.raw:
        return tools.read_misshapen(at)
    return at.mark(tools.read_tool(spec, "json", holder))


@_codec.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(_codec, tool)
    schema = present(json=tools.required_schema(_codec, tool)) or None
    return {"toolSpec": tools.write_tool(tool, "inputSchema", schema)}


def _read_reply(at: Fields) -> Reply:
    """Bedrock's reply names neither itself nor the model."""
    counts = at.child("usage")
    cached = counts.count("cacheReadInputTokens")
    uncached = counts.count("inputTokens") + counts.count("cacheWriteInputTokens")
    usage = Usage(
        input_tokens=uncached + cached,
        output_tokens=counts.count("outputTokens"),
        cached_tokens=cached,
    )
    message = _read_message(at.child("output").child("message"))
    stop = _STOPS.get(at.get("stopReason", str) or "", "other")
    return at.mark(Reply(id="", model="", message=message, stop=stop, usage=usage))


@_codec.inverse(_read_reply)
def _write_reply(reply: Reply) -> JSONObject:
    usage = reply.usage
    return {
        "stopReason": _STOP_REASONS[reply.stop],
        "usage": present(
            inputTokens=usage.input_tokens - usage.cached_tokens,
            cacheReadInputTokens=usage.cached_tokens or None,
            outputTokens=usage.output_tokens,
            totalTokens=usage.input_tokens + usage.output_tokens,
        ),
        "metrics": {"latencyMs": 1},
        "output": {"message": _write_message(reply.message)},
    }


def _deltas(part: Part, fragment: Fragmenter) -> Iterator[JSONObject]:
    if isinstance(part, Text):
        yield from ({"text": piece} for piece in fragment(part.text))
    elif isinstance(part, Call):
        yield from ({"toolUse": {"input": piece}} for piece in ["", *fragment(part.arguments)])
    elif isinstance(part, Reasoning):
        yield from ({"reasoningContent": {"text": piece}} for piece in fragment(part.text) or [""])
        if part.signature:
            yield {"reasoningContent": {"signature": part.signature}}
    else:
        yield _write_block(part)


def _extend(block: JSONObject, change: JSONObject) -> None:
    for key, value in change.items():
        if isinstance(value, dict) and isinstance(block.setdefault(key, {}), dict):
            _extend(block[key], value)
        elif isinstance(value, str) and isinstance(block.get(key), str):
            block[key] += value
        else:
            block[key] = value


def _join_blocks(body: JSONObject, blocks: list[JSONObject]) -> Reply:
    buffers = []
    for at in map(_codec.open, blocks):
        if use := at.get("toolUse", dict):
            buffer = at.child("toolUse").get("input", str) or ""
            use["input"] = content.salvage_object(buffer)
            buffers += [] if "type" in use else [buffer]
        if (said := at.get("reasoningContent", dict)) and "redactedContent" not in said:
            at.raw["reasoningContent"] = {"reasoningText": said}
    output = {"message": {"role": "assistant", "content": blocks}}
    return keep_broken_arguments(_read_reply(_codec.open(body | {"output": output})), buffers)
