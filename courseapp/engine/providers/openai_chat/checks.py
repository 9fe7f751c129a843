"""The checks that only Chat Completions and its imitators need."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from courseapp.engine.providers import models
from courseapp.engine.schemas import subschemas
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL, Flaw
from courseapp.engine.wire.transcript import Call, Message, Reasoning, Request, Text, Tool

DIALECT = "openai-chat"
MAX_CALLS = 128
# With any of these a message needs no content. The last two ask the model to go on from it.
_STAND_INS = ("tool_calls", "function_call", "refusal", "audio", "prefix", "partial")


def missing_types(request: Request) -> Iterator[Fault]:
    """Yield a fault for each call, tool or choice that lacks its `type`, as Mistral allows."""
    for part in request.parts():
        if isinstance(part, Call) and not part.misshapen and _is_untyped(part):
            edit = Edit(f"Gave the call to {part.name} its `type`.", ("type",), "function")
            yield Fault("wrong-call-shape/no-type", part, (), part.id, {"name": part.name}, edit)
    for tool in request.functions:
        if not tool.misshapen and _is_untyped(tool):
            edit = Edit(f"Gave the tool {tool.name} its `type`.", ("type",), "function")
            yield Fault("wrong-tool-shape/no-type", tool, details={"name": tool.name}, edit=edit)


def _is_untyped(node: Call | Tool) -> bool:
    raw = node.native.get(DIALECT)
    return raw is not None and raw.get("type") is None


def null_content(request: Request) -> Iterator[Fault]:
    """Yield a fault for each message with neither content nor calls. An empty string will do."""
    for message in request.messages:
        raw = message.native.get(DIALECT)
        if raw is None or raw.get("content") is not None or _has_stand_in(message):
            continue
        if message.role == "assistant":
            edit = Edit("Gave an empty reply an empty string for its content.", ("content",), "")
            yield Fault("empty-message", message, edit=edit)
        elif raw.get("role") == "user":
            yield Fault("empty-message/user", message)


def silent_replies(request: Request) -> Iterator[Fault]:
    """Yield a fault for each reply that says nothing, where an empty string will not do."""
    for message in request.messages:
        said = (not isinstance(part, Text | Reasoning) or part.text for part in message.parts)
        if message.role == "assistant" and not any(said) and not _has_stand_in(message):
            yield Fault("empty-message", message)


def _has_stand_in(message: Message) -> bool:
    return any(map(message.native.get(DIALECT, {}).get, _STAND_INS))


def too_many_calls(request: Request) -> Iterator[Fault]:
    for message in request.messages:
        if len(message.parts) > MAX_CALLS and (count := len(message.calls)) > MAX_CALLS:
            details = {"count": count, "most": MAX_CALLS}
            yield Fault("over-size-limit/calls", message, ("tool_calls",), details=details)


def empty_tools(request: Request) -> Iterator[Fault]:
    if request.native.get(DIALECT, {}).get("tools") == []:
        edit = Edit("Removed the empty `tools` list.", ("tools",))
        yield Fault("empty-tools", request, ("tools",), edit=edit)


def tools_while_reasoning(request: Request) -> Iterator[Fault]:
    model, effort = request.model, request.reasoning
    if not request.tools or not (model or "").startswith("gpt-"):
        return
    if model in models.NEED_RESPONSES:
        yield Fault("tools-need-responses/always", request, ("tools",), details={"model": model})
    elif effort != "none" and (
        model in models.NEED_EFFORT_NONE or (effort and model in models.REFUSE_EFFORT)
    ):
        yield Fault("tools-need-responses", request, ("tools",), details={"model": model})


def user_after_result(request: Request) -> Iterator[Fault]:
    for before, message in pairwise(request.messages):
        if before.role == "tool" and message.role == "user":
            yield Fault("user-after-result", message)


def thinks(request: Request) -> bool:
    """Return whether DeepSeek or Kimi would be in thinking mode."""
    if request.reasoning in ("disabled", "none"):
        return False
    by_default = request.model == MOCK_REASONING_MODEL or request.model in models.THINK_BY_DEFAULT
    return by_default or request.reasoning == "enabled"


def forced_while_thinking(request: Request) -> Iterator[Fault]:
    if (choice := request.tool_choice) and choice.mode == "required" and thinks(request):
        yield Fault("incompatible-with-tools/forced-thinking", choice)


def moonshot_limits(schema: Any, strict: bool) -> Iterator[Flaw]:
    """Yield what is outside Kimi's own flavour of JSON Schema."""
    for path, node in subschemas(schema):
        place = ".".join(map(str, path))
        if not node.get("$ref", "#/$defs/").startswith("#/$defs/"):
            yield "invalid-schema/ref-outside-defs", (*path, "$ref"), {"place": place}
        if "anyOf" in node and "type" in node:
            yield "invalid-schema/typed-union", (*path, "type"), {"place": place or "root"}
