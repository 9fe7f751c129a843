"""OpenAI Chat Completions: requests and replies, to and from the neutral transcript."""

from collections.abc import Iterator
from itertools import groupby, pairwise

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

CODEC = Codec("openai-chat")
# Where compatible servers keep reasoning state: on the message, or on a call.
THOUGHT, SIGNED = "reasoning_content", "extra_content"
_ROLES: dict[str, Role] = {**openai.ROLES, "tool": "tool", "function": "user"}
_FINISH_REASONS: dict[Stop, str] = {
    "end": "stop",
    "calls": "tool_calls",
    "length": "length",
    "refusal": "content_filter",
}
_STOPS = {reason: stop for stop, reason in _FINISH_REASONS.items()}


def read_request(at: Fields) -> Request:
    at.check(openai.OTHER_FIELDS)
    if "stop" in at.raw and not isinstance(at.raw["stop"], str):
        at.check({"stop": list})
    old_limit, limit = at.get("max_tokens", int), at.get("max_completion_tokens", int)
    request = Request(
        model=at.get("model", str),
        messages=list(_read_messages(at)),
        tools=[_read_tool(tool) for tool in at.each("tools")],
        tool_choice=foreign.read_choice(at, lambda at: openai.read_tool_choice(at, Fields.child)),
        output_format=openai.read_output_format(at.child("response_format"), Fields.child),
        parallel=at.get("parallel_tool_calls", bool),
        max_tokens=old_limit if limit is None else limit,
        stream=bool(at.get("stream", bool)),
        stream_usage=bool(at.child("stream_options").get("include_usage", bool)),
        reasoning=_read_effort(at),
        store=at.get("store", bool),
    )
    return at.mark(request)


@CODEC.inverse(read_request)
def write_request(request: Request) -> JSONObject:
    return present(
        model=request.model,
        messages=[wire for message in request.messages for wire in _write_messages(message)],
        tools=[_write_tool(tool) for tool in CODEC.writable(request.tools)] or None,
        tool_choice=openai.write_tool_choice(request.tool_choice, _typed),
        response_format=openai.write_output_format(request.output_format, _typed),
        parallel_tool_calls=request.parallel,
        max_completion_tokens=request.max_tokens,
        reasoning_effort=effort(request),
        store=request.store,
        stream=request.stream or None,
        stream_options={"include_usage": True} if request.stream_usage else None,
    )


def _typed(kind: str, inner: JSONObject) -> JSONObject:
    return {"type": kind, kind: inner}


def _read_effort(body: Fields) -> str | None:
    """Read the reasoning effort. DeepSeek's and Kimi's `thinking` overrules it when off."""
    has_switch = isinstance(body.raw.get("thinking"), dict)
    switch = body.child("thinking").get("type", str) if has_switch else None
    return switch if switch == "disabled" else body.get("reasoning_effort", str) or switch


def _read_messages(body: Fields) -> Iterator[Message]:
    """Read the messages. The role `function` is right only after the old `function_call`."""
    after_calls = False
    for at in body.each("messages", required=True):
        role = at.value("role")
        if role == "assistant":
            after_calls = bool(at.raw.get("tool_calls"))
        if role == "function" and after_calls:
            yield foreign.result_message(at)
        else:
            yield _read_message(at)


def _read_message(at: Fields) -> Message:
    if at.value("role") == "tool":
        if foreign.holds_results(at.raw.get("content")) or foreign.has_moved_payload(at, "content"):
            return foreign.result_message(at)
        return Message(role="tool", parts=[_read_result(at)], path=at.path)
    if "role" not in at.raw and isinstance(item := foreign.read_part(at), Call | Result):
        role: Role = "assistant" if isinstance(item, Call) else "tool"
        return Message(role=role, parts=[item], path=at.path)
    return foreign.read_message(at) or _read_speech(at)


def _read_speech(at: Fields) -> Message:
    role = at.choice("role", _ROLES)
    parts: list[Part] = content.read_content(at, "content", _read_block)
    if isinstance(thought := at.raw.get(THOUGHT), str):
        parts.insert(0, carried(Reasoning(text=thought, path=at.path_to(THOUGHT)), THOUGHT))
    if refusal := at.get("refusal", str):
        parts.append(Text(text=refusal, path=at.path_to("refusal")))
    for call in at.each("tool_calls"):
        if SIGNED in call.raw and (signature := _signature(call.child(SIGNED))):
            state = Reasoning(signature=signature, path=call.path_to(SIGNED))
            parts.append(carried(state, SIGNED))
        parts.append(_read_call(call))
    return at.mark(Message(role=role, parts=parts, empty_calls=at.value("tool_calls") == []))


def _signature(extra: Fields) -> str | None:
    return extra.child("google").get("thought_signature", str)


def carried(state: Reasoning, key: str) -> Reasoning:
    """Mark reasoning state as travelling under a key. Unmarked, Chat has no place for it."""
    value = state.text if key == THOUGHT else {"google": {"thought_signature": state.signature}}
    state.native[CODEC.dialect] = {key: value}
    return state


def carried_fields(part: Part | None, key: str) -> JSONObject:
    """Return the field that `carried` gave to a part under this key, or no fields."""
    fields = part.native.get(CODEC.dialect, {}) if isinstance(part, Reasoning) else {}
    return fields if key in fields else {}


def _write_messages(message: Message) -> Iterator[JSONObject]:
    """Write a message, with each of its results as a message of its own."""
    if not message.results:
        yield _write_message(message)
        return
    role: Role = "user" if message.role == "tool" else message.role
    for are_results, run in groupby(message.parts, lambda part: isinstance(part, Result)):
        if are_results:
            yield from map(_write_result, run)
        elif parts := CODEC.writable(run):
            yield _write_message(Message(role=role, parts=parts))


@CODEC.inverse(_read_message)
def _write_message(message: Message) -> JSONObject:
    said = [part for part in message.parts if isinstance(part, Text | Opaque)]
    calls = [
        carried_fields(before, SIGNED) | _write_call(part)
        for before, part in pairwise([None, *message.parts])
        if isinstance(part, Call)
    ]
    text = content.write_content(CODEC, said, _write_part) or (None if calls else "")
    wire: JSONObject = {"role": message.role, "content": text}
    for part in message.parts[:1]:
        wire |= carried_fields(part, THOUGHT)
    if calls or message.empty_calls:
        wire["tool_calls"] = calls
    return wire


def _read_block(at: Fields) -> Part:
    return _read_part(at) if at.value("type") == "text" else foreign.read_part(at) or _read_part(at)


def _read_part(at: Fields) -> Text | Opaque:
    is_text = at.need("type", str) == "text"
    return at.mark(Text(text=at.need("text", str))) if is_text else at.opaque()


@CODEC.inverse(_read_part)
def _write_part(part: Text) -> JSONObject:
    return {"type": "text", "text": part.text}


def _read_call(at: Fields) -> Call:
    kind, body = at.value("type"), at.raw.get("function")
    is_own = kind in (None, "function") and isinstance(body, dict)
    is_own = is_own and not foreign.has_moved_arguments(at.child("function"), "arguments")
    if not is_own and kind != "custom" and (call := foreign.read_call(at)):
        return call
    if at.get("type", str) == "custom":
        # Its input is free text, but it pairs with a `tool` message like any other call.
        function = at.child("custom")
        arguments = content.as_text({"input": function.get("input", str)})
    else:
        function = at.child("function")
        arguments = function.value("arguments")
    name = function.need("name", str)
    return at.mark(content.read_call(at.get("id", str), name, arguments, str))


@CODEC.inverse(_read_call)
def _write_call(call: Call) -> JSONObject:
    function = {"name": call.name, "arguments": content.string_arguments(call)}
    return present(id=call.id, type="function", function=function)


def _read_result(at: Fields) -> Result:
    return at.mark(content.read_result(at, "content", at.get("tool_call_id", str), _read_part))


@CODEC.inverse(_read_result)
def _write_result(result: Result) -> JSONObject:
    payload = content.write_result(CODEC, result, _write_part)
    return present(role="tool", tool_call_id=result.call_id, content=payload)


def _read_tool(at: Fields) -> Tool | Opaque:
    kind = at.get("type", str)
    if kind in (None, "function") and "function" in at.raw:
        return at.mark(tools.read_tool(at.child("function"), "parameters"))
    if kind in (None, "function") or "input_schema" in at.raw:
        return tools.read_misshapen(at)
    return at.opaque()


@CODEC.inverse(_read_tool)
def _write_tool(tool: Tool) -> JSONObject:
    if tool.misshapen:
        return tools.write_misshapen(CODEC, tool, nested=False)
    return {"type": "function", "function": tools.write_tool(tool, "parameters", tool.schema)}


def read_reply(at: Fields) -> Reply:
    choice = at.first("choices")
    stop = _STOPS.get(choice.get("finish_reason", str) or "", "other")
    reply = Reply(
        id=(at.get("id", str) or "").removeprefix("chatcmpl-"),
        model=at.get("model", str) or "",
        message=_read_message(choice.child("message")),
        stop="refusal" if choice.child("message").value("refusal") else stop,
        usage=openai.read_usage(at.child("usage"), "prompt_tokens", "completion_tokens"),
    )
    return at.mark(reply)


@CODEC.inverse(read_reply)
def write_reply(reply: Reply) -> JSONObject:
    counts = reply.usage
    usage: JSONObject = {
        "prompt_tokens": counts.input_tokens,
        "completion_tokens": counts.output_tokens,
        "total_tokens": counts.input_tokens + counts.output_tokens,
    }
    if counts.cached_tokens:
        usage["prompt_tokens_details"] = {"cached_tokens": counts.cached_tokens}
    if counts.reasoning_tokens:
        usage["completion_tokens_details"] = {"reasoning_tokens": counts.reasoning_tokens}
    message = _write_message(reply.message)
    if isinstance(message.get("content"), list):
        message = {**message, "content": "".join(texts(reply.message))}
    reason = _FINISH_REASONS.get(reply.stop, "tool_calls" if "tool_calls" in message else "stop")
    if reply.stop == "refusal" and message.get("content"):
        message, reason = {**message, "content": None, "refusal": message["content"]}, "stop"
    return {
        "id": f"chatcmpl-{reply.id}",
        "object": "chat.completion",
        "created": openai.CREATED,
        "model": reply.model,
        "choices": [{"index": 0, "finish_reason": reason, "message": message}],
        "usage": usage,
    }


def texts(message: Message) -> list[str]:
    return [part.text for part in message.parts if isinstance(part, Text)]
