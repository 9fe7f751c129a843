"""OpenAI Responses: requests and replies, to and from the neutral transcript."""

from collections.abc import Iterator
from itertools import groupby
from zlib import crc32

from courseapp.engine.providers.openai_shared import dialect as openai
from courseapp.engine.wire.codec import content, foreign, tools
from courseapp.engine.wire.codec.codec import Codec, present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.codec.turns import effort
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Opaque,
    Part,
    Reasoning,
    Reply,
    Request,
    Result,
    Role,
    Stop,
    Text,
    Tool,
)

CODEC = Codec("openai-responses")
_INCOMPLETE: dict[Stop, str] = {"length": "max_output_tokens", "refusal": "content_filter"}
_STOPS = {reason: stop for stop, reason in _INCOMPLETE.items()}


def read_request(at: Fields) -> Request:
    at.check(openai.OTHER_FIELDS)
    messages = []
    if instructions := at.get("instructions", str):
        messages.append(_bare_text("system", instructions, "instructions"))
    if isinstance(text := at.value("input"), str):
        messages.append(_bare_text("user", text, "input"))
    else:
        is_whole = not any(map(at.value, ("prompt", "previous_response_id", "conversation")))
        messages += map(_read_item, at.each("input", required=is_whole))
    conversation = at.value("conversation")
    if not isinstance(conversation, str):
        conversation = at.child("conversation").get("id", str)
    request = Request(
        model=at.get("model", str),
        messages=messages,
        tools=[_read_tool(tool) for tool in at.each("tools")],
        tool_choice=foreign.read_choice(at, lambda at: openai.read_tool_choice(at, _flat)),
        output_format=openai.read_output_format(at.child("text").child("format"), _flat),
        parallel=at.get("parallel_tool_calls", bool),
        max_tokens=at.get("max_output_tokens", int),
        stream=bool(at.get("stream", bool)),
        reasoning=at.child("reasoning").get("effort", str),
        previous_response_id=at.get("previous_response_id", str),
        conversation=conversation,
        store=at.get("store", bool),
    )
    return at.mark(request)


def _flat(at: Fields, key: str) -> Fields:
    return at


def _typed(kind: str, rest: JSONObject) -> JSONObject:
    return {"type": kind, **rest}


def _bare_text(role: Role, text: str, key: str) -> Message:
    return Message(role=role, parts=[Text(text=text, path=(key,))], path=(key,))


@CODEC.inverse(read_request)
def write_request(request: Request) -> JSONObject:
    messages, instructions = request.messages, None
    if messages and messages[0].role == "system" and not CODEC.decoded(messages[0]):
        instructions, messages = messages[0].text, messages[1:]
    return present(
        model=request.model,
        instructions=instructions,
        previous_response_id=request.previous_response_id,
        conversation=request.conversation,
        input=[item for message in messages for item in _write_items(message)],
        tools=_write_tools(request) or None,
        tool_choice=_write_choice(request),
        text=present(format=openai.write_output_format(request.output_format, _typed)) or None,
        parallel_tool_calls=request.parallel,
        max_output_tokens=request.max_tokens,
        reasoning=present(effort=effort(request)) or None,
        store=request.store,
        stream=request.stream or None,
    )


def _write_choice(request: Request) -> str | JSONObject | None:
    return openai.write_tool_choice(request.tool_choice, _typed)


def _read_item(at: Fields) -> Message:
    kind = at.get("type", str)
    if kind in (None, "message") and "role" in at.raw:
        if at.value("role") in ("tool", "function"):
            return foreign.result_message(at)
        return foreign.read_message(at) or _read_message(at)
    # Without a type it is a message, unless it is a bare reference to a stored item.
    if kind in (None, "message") and at.raw.keys() != {"id"} and not foreign.read_part(at):
        return _read_message(at)
    part = _read_bare_item(at)
    is_output = isinstance(part, Result) or (kind or "").endswith(("_output", "_response"))
    return Message(role="tool" if is_output else "assistant", parts=[part], path=at.path)


def _read_message(at: Fields) -> Message:
    role = at.choice("role", openai.ROLES)
    parts = content.read_content(at, "content", _read_block)
    return at.mark(Message(role=role, parts=[*parts, *foreign.read_listed_calls(at)]))


def _read_block(at: Fields) -> Part:
    return (None if "text" in at.raw else foreign.read_part(at)) or _read_part(at)


def _write_items(message: Message) -> Iterator[JSONObject]:
    """Write a message as items: its words share one, and every other part has its own."""
    if CODEC.decoded(message) and not (message.calls or message.results):
        yield _write_message(message)
        return
    role: Role = "user" if message.role == "tool" else message.role
    state = next((part for part in message.parts if isinstance(part, Reasoning)), None)
    for are_words, run in groupby(CODEC.writable(message.parts), _is_content):
        if are_words and state:
            # A reasoning item must be followed by the item that came with it, id and all.
            serial = _write_bare_item(state).get("id", "").removeprefix("rs_")
            yield from (_output_item(part, f"{serial}{n}", False) for n, part in enumerate(run))
        elif are_words:
            yield _write_message(Message(role=role, parts=list(run)))
        else:
            yield from map(_write_bare_item, run)


def _is_content(part: Part) -> bool:
    return isinstance(part, Text) or (isinstance(part, Opaque) and "content" in part.path)


@CODEC.inverse(_read_item)
def _write_message(message: Message) -> JSONObject:
    kind = "output_text" if message.role == "assistant" else "input_text"
    parts = content.write_content(CODEC, message.parts, lambda part: _write_part(part, kind))
    return {"role": message.role, "content": parts}


def _read_part(at: Fields) -> Text | Opaque:
    if at.need("type", str) == "refusal":
        return at.mark(Text(text=at.need("refusal", str)))
    is_text = at.value("type") in ("input_text", "output_text", "text")
    return at.mark(Text(text=at.need("text", str))) if is_text else at.opaque()


@CODEC.inverse(_read_part)
def _write_part(part: Text, kind: str = "input_text") -> JSONObject:
    return {"type": kind, "text": part.text}


def _read_bare_item(at: Fields) -> Part:
    match at.get("type", str):
        case "function_call" if "name" in at.raw and not foreign.has_moved_arguments(
            at, "arguments"
        ):
            name = at.need("name", str)
            call = content.read_call(at.get("call_id", str), name, at.value("arguments"), str)
            call.item_id = at.get("id", str)
            return at.mark(call)
        case "custom_tool_call":
            # Its input is free text, but it pairs with its output like any other call.
            arguments = content.as_text({"input": at.get("input", str)})
            call = content.read_call(at.get("call_id", str), at.need("name", str), arguments, str)
            call.free_text = True
            return at.mark(call)
        case "function_call_output" | "custom_tool_call_output" if not foreign.has_moved_payload(
            at, "output"
        ):
            return at.mark(content.read_result(at, "output", at.get("call_id", str), _read_part))
        case "reasoning":
            text = "\n\n".join(summary.need("text", str) for summary in at.each("summary"))
            signature = at.get("encrypted_content", str)
            return at.mark(Reasoning(text=text, signature=signature, item_id=at.get("id", str)))
    if (part := foreign.read_part(at)) is None and at.value("type") == "function_call":
        at.need("name", str)
    return part or at.opaque()


@CODEC.inverse(_read_bare_item)
def _write_bare_item(part: Call | Result | Reasoning) -> JSONObject:
    match part:
        case Call():
            head = present(type="function_call", id=part.item_id, call_id=part.id)
            return head | {"name": part.name, "arguments": content.string_arguments(part)}
        case Result():
            output = content.write_result(CODEC, part, _write_part)
            kind = "custom_tool_call_output" if part.free_text else "function_call_output"
            return present(type=kind, call_id=part.call_id, output=output)
        case Reasoning():
            return present(
                type="reasoning",
                id=part.item_id or f"rs_{crc32(ascii((part.signature, part.text)).encode()):08x}",
                summary=[{"type": "summary_text", "text": part.text}] if part.text else [],
                encrypted_content=part.signature,
            )


def _read_tool(at: Fields) -> Tool | Opaque:
    kind = at.get("type", str)
    if kind is None or tools.has_other_shape(at, "parameters"):
        return tools.read_misshapen(at)
    return at.mark(tools.read_tool(at, "parameters")) if kind == "function" else at.opaque()


def _write_tools(request: Request) -> list[JSONObject]:
    return [_write_tool(tool) for tool in CODEC.writable(request.tools)]


@CODEC.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(CODEC, tool)
    return {"type": "function", **tools.write_tool(tool, "parameters", tool.schema)}


def read_reply(at: Fields) -> Reply:
    items = map(_read_item, at.each("output", required=True))
    message = Message(role="assistant", parts=[part for item in items for part in item.parts])
    stop = _STOPS.get(at.child("incomplete_details").get("reason", str) or "", "other")
    if at.get("status", str) == "completed":
        stop = "refusal" if _refuses(message) else "calls" if message.calls else "end"
    reply = Reply(
        id=(at.get("id", str) or "").removeprefix("resp_"),
        model=at.get("model", str) or "",
        message=message,
        stop=stop,
        usage=openai.read_usage(at.child("usage"), "input_tokens", "output_tokens"),
    )
    return at.mark(reply)


def _refuses(message: Message) -> bool:
    return any("refusal" in part.native.get(CODEC.dialect, ()) for part in message.parts)


@CODEC.inverse(read_reply)
def write_reply(reply: Reply, request: Request) -> JSONObject:
    refuses = reply.stop == "refusal" and bool(reply.message.text)
    reason, usage = None if refuses else _INCOMPLETE.get(reply.stop), reply.usage
    parts = CODEC.writable(reply.message.parts)
    items = [_output_item(part, f"{reply.id}{n}", refuses) for n, part in enumerate(parts)]
    if reason and items and "status" in items[-1]:
        items[-1] = items[-1] | {"status": "incomplete"}
    return present(
        id=f"resp_{reply.id}",
        object="response",
        created_at=openai.CREATED,
        model=reply.model,
        status="incomplete" if reason else "completed",
        incomplete_details=present(reason=reason) or None,
        previous_response_id=request.previous_response_id,
        tools=_write_tools(request),
        tool_choice=_write_choice(request) or "auto",
        parallel_tool_calls=request.parallel is not False,
        output=items,
        usage={
            "input_tokens": usage.input_tokens,
            "input_tokens_details": {"cached_tokens": usage.cached_tokens, "cache_write_tokens": 0},
            "output_tokens": usage.output_tokens,
            "output_tokens_details": {"reasoning_tokens": usage.reasoning_tokens},
            "total_tokens": usage.input_tokens + usage.output_tokens,
        },
    )


def _output_item(part: Part, serial: str, refuses: bool) -> JSONObject:
    if _is_content(part):
        said = _write_part(part, "output_text")
        if isinstance(part, Text):
            said = refusal(part.text) if refuses else output_text(part.text) | said
        head = {"type": "message", "id": f"msg_{serial}", "role": "assistant"}
        return {**head, "content": [said], "status": "completed"}
    item = _write_bare_item(part)
    if isinstance(part, Call):
        return {"type": "function_call", "id": f"fc_{serial}", **item, "status": "completed"}
    return item


def output_text(text: str) -> JSONObject:
    return {"type": "output_text", "text": text, "annotations": []}


def refusal(text: str) -> JSONObject:
    return {"type": "refusal", "refusal": text}
