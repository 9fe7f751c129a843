"""The tool calls in a message's content, in LangChain's standard blocks or a provider's own."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from langchain_core.messages import AIMessage

# It has `name`, `id` and `args`, which is a dict only if the arguments parsed.
FoundCall = Mapping[str, Any]


def calls_in_content(message: AIMessage) -> Iterator[FoundCall]:
    """Yield each call that the application must answer, and none that the provider ran itself.

    Not from `content_blocks`, which mixes in copies of `tool_calls`, and reads a provider's
    blocks only when the message's metadata names the provider.
    """
    return filter(None, map(_call_in, message.content))


def _call_in(block: object) -> FoundCall | None:
    match block:
        case {"type": "tool_call", **call}:
            return _found(call, call.get("args"))
        case {"type": "invalid_tool_call", **call}:
            return _found(call, None)
        # Anthropic. After a stream the arguments are text, beside an empty `input`.
        case {"type": "tool_use", **call}:
            return _found(call, _parsed(call.get("partial_json") or call.get("input", {})))
        # OpenAI Responses, where `id` numbers the item.
        case {"type": "function_call", "arguments": arguments, **call}:
            return _found({**call, "id": call.get("call_id") or call.get("id")}, _parsed(arguments))
        # Bedrock Converse.
        case {"toolUse": {**call}} if call.get("type") != "server_tool_use":
            return _found({**call, "id": call.get("toolUseId")}, _parsed(call.get("input", {})))
        # Gemini: on the wire, from its SDK, and through LangChain.
        case (
            {"functionCall": {**call}}
            | {"function_call": {**call}}
            | {"type": "function_call", **call}
        ):
            return _found(call, _parsed(call.get("args") or {}))
    return None


def _found(call: Mapping[Any, Any], args: object) -> FoundCall:
    return {"name": call.get("name"), "id": call.get("id"), "args": args}


def _parsed(arguments: object) -> object:
    if not isinstance(arguments, str):
        return arguments
    try:
        return json.loads(arguments or "{}")
    except (ValueError, RecursionError):
        return None
