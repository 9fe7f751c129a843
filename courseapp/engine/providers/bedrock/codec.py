"""Amazon Bedrock Converse: requests and replies, to and from the neutral transcript."""

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec import content, foreign, tools, turns
from courseapp.engine.wire.codec.codec import Codec, present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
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

CODEC = Codec("bedrock")
_STOP_REASONS: dict[Stop, str] = {
    "end": "end_turn",
    "calls": "tool_use",
    "length": "max_tokens",
    "refusal": "content_filtered",
    "bad-call": "malformed_tool_use",
    "other": "malformed_model_output",
}
_STOPS: dict[str, Stop] = (
    {reason: stop for stop, reason in _STOP_REASONS.items()}
    | turns.CLAUDE_STOPS
    | {"guardrail_intervened": "refusal"}
)
_MEDIA = {"image", "document", "video", "searchResult"}


def read_request(at: Fields) -> Request:
    inference, config = at.child("inferenceConfig"), at.child("toolConfig")
    inference.check({"temperature": float, "topP": float, "stopSequences": list})
    system = [_read_block(block) for block in at.each("system")]
    messages = [Message(role="system", parts=system, path=("system",))] if system else []
    messages += map(_read_message, at.each("messages", required=True))
    request = Request(
        model=at.get("modelId", str),
        messages=messages,
        tools=[_read_tool(tool) for tool in config.each("tools")],
        tool_choice=foreign.read_choice(at, _read_choice, config),
        output_format=_read_output_format(at.child("outputConfig").child("textFormat")),
        max_tokens=inference.get("maxTokens", int),
        reasoning=at.child("additionalModelRequestFields").child("thinking").get("type", str),
    )
    return at.mark(request)


@CODEC.inverse(read_request)
def write_request(request: Request) -> JSONObject:
    declared = [_write_tool(tool) for tool in CODEC.writable(request.tools)]
    config = present(tools=declared, toolChoice=_write_choice(request.tool_choice))
    return present(
        system=[write_block(part) for part in turns.system_parts(CODEC, request)] or None,
        messages=[_write_message(message) for message in turns.user_turns(CODEC, request)],
        toolConfig=config if declared else None,
        outputConfig=_write_output_config(request.output_format),
        inferenceConfig=present(maxTokens=request.max_tokens) or None,
        additionalModelRequestFields=present(thinking=turns.thinking(request)) or None,
    )


def _read_output_format(at: Fields) -> OutputFormat | None:
    if not at.raw:
        return None
    about = at.child("structure").child("jsonSchema")
    if (schema := jsontext.structure(about.need("schema", str))) is None:
        raise DecodeError(about.path_to("schema"), "expected a JSON Schema, written as a string")
    name, description = about.get("name", str), about.get("description", str)
    return OutputFormat(schema=schema, name=name, description=description, path=at.path)


def _write_output_config(output: OutputFormat | None) -> JSONObject | None:
    """Write the answer's schema, if it has one: there is no JSON mode without."""
    if output is None or output.schema is None:
        return None
    schema = jsontext.dump(output.schema)
    about = present(name=output.name, description=output.description, schema=schema)
    return {"textFormat": {"type": "json_schema", "structure": {"jsonSchema": about}}}


def _read_choice(body: Fields) -> ToolChoice | None:
    if not (at := body.child("toolConfig").child("toolChoice")).raw:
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
    if result := turns.foreign_result(at):
        return result
    role, calls = at.choice("role", turns.ROLES), foreign.read_listed_calls(at)
    parts = [_read_block(block) for block in at.each("content", required=not calls)]
    return at.mark(Message(role=role, parts=[*parts, *calls]))


@CODEC.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    blocks = [write_block(part) for part in CODEC.writable(message.parts)]
    return {"role": message.role, "content": blocks}


def _read_block(at: Fields) -> Part:
    if (text := at.get("text", str)) is not None:
        return at.mark(Text(text=text))
    # The blocks of a tool that Bedrock runs itself have a `type`.
    use = at.child("toolUse")
    if at.value("toolUse") is not None and use.value("type") != "server_tool_use":
        if foreign.has_moved_arguments(use, "input") and (moved := foreign.read_call(at)):
            return moved
        call_id, name = use.get("toolUseId", str), use.need("name", str)
        return at.mark(content.read_call(call_id, name, use.value("input"), dict))
    if at.value("toolResult") is not None and not at.child("toolResult").get("type", str):
        if foreign.has_moved_payload(result := at.child("toolResult"), "content"):
            return foreign.read_result(at)
        return at.mark(_read_result(result))
    if at.value("reasoningContent") is not None:
        reasoning = at.child("reasoningContent")
        said = reasoning.child("reasoningText")
        signature = said.get("signature", str) or reasoning.get("redactedContent", str)
        return at.mark(Reasoning(text=said.get("text", str) or "", signature=signature))
    is_own = "toolUse" in at.raw or "toolResult" in at.raw
    return (None if is_own else foreign.read_part(at)) or at.opaque()


@CODEC.inverse(_read_block)
def write_block(part: Text | Call | Result | Reasoning) -> JSONObject:
    match part:
        case Text():
            return {"text": part.text}
        case Call():
            arguments = content.object_arguments(part)
            return {"toolUse": present(toolUseId=part.id, name=part.name, input=arguments)}
        case Result():
            blocks = [_write_output(block) for block in CODEC.writable(part.content)]
            payload = part.text if part.mistyped else blocks
            # Success is left unsaid: another dialect's result may be an error without a flag.
            status = "error" if part.is_error else None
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


@CODEC.inverse(_read_output)
def _write_output(part: Text) -> JSONObject:
    was_text = "text" in part.native.get(CODEC.dialect, {})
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


@CODEC.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(CODEC, tool)
    schema = present(json=tools.required_schema(CODEC, tool)) or None
    return {"toolSpec": tools.write_tool(tool, "inputSchema", schema)}


def read_reply(at: Fields) -> Reply:
    """Read a reply, which on Bedrock has neither an id nor a model's name."""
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


@CODEC.inverse(read_reply)
def write_reply(reply: Reply) -> JSONObject:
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
