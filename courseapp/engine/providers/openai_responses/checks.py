"""The checks on items that only the Responses API needs."""

from collections.abc import Iterator

from courseapp.engine.providers import models
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL
from courseapp.engine.wire.transcript import (
    Call,
    JSONObject,
    Message,
    Node,
    Opaque,
    Reasoning,
    Request,
    Result,
)

DIALECT = "openai-responses"
_PREFIXES = {
    "message": "msg",
    "reasoning": "rs",
    "function_call": "fc",
    "function_call_output": "fc",
    "custom_tool_call": "ctc",
}
# By type of item: the field that has a limit, and the limit in characters.
_MAX_LENGTHS = {
    "function_call": ("arguments", 2**20),
    "function_call_output": ("output", 10 * 2**20),
}
_STATUSES = (None, "in_progress", "completed", "incomplete")


def reasons(request: Request) -> bool:
    if request.reasoning is not None:
        return request.reasoning != "none"
    return request.model == MOCK_REASONING_MODEL or request.model in models.SEND_REASONING_ITEMS


def item_faults(request: Request) -> Iterator[Fault]:
    """Yield the faults in each item's id and size, a result's fields, and a reasoning item's."""
    items = [_item(message) for message in request.messages]
    for (node, raw), (_, following) in zip(items, [*items[1:], (None, None)], strict=False):
        if "id" in raw:
            yield from _id_faults(node, raw, request)
        if isinstance(node, Call | Result) and (limit := _MAX_LENGTHS.get(str(raw.get("type")))):
            key, most = limit
            if isinstance(value := raw.get(key), str) and len(value) > most:
                details = {"length": len(value), "most": most}
                yield Fault("over-size-limit", node, (key,), raw.get("call_id"), details)
        if isinstance(node, Reasoning) and raw:
            yield from _reasoning_faults(node, raw, following, request)
        elif isinstance(node, Result) and raw.get("type") == "function_call_output":
            yield from _result_faults(node, raw)


def _item(message: Message) -> tuple[Node, JSONObject]:
    node = message if DIALECT in message.native or not message.parts else message.parts[0]
    return node, node.value if isinstance(node, Opaque) else node.native.get(DIALECT, {})


def _id_faults(node: Node, raw: JSONObject, request: Request) -> Iterator[Fault]:
    item_id, kind = raw["id"], raw.get("type") or ("message" if "role" in raw else "item_reference")
    if not isinstance(item_id, str) or getattr(node, "misshapen", False):
        return
    prefix = _PREFIXES.get(kind, "")
    # With no `call_id`, this is the call's id under the wrong key, which another rule reports.
    if not item_id.startswith(prefix) and not (prefix == "fc" and not raw.get("call_id")):
        edit = None if kind == "reasoning" else Edit(f"Removed the id {item_id:.80}.", ("id",))
        details = {"item": item_id, "prefix": prefix}
        yield Fault("invalid-item-id", node, ("id",), raw.get("call_id"), details, edit)
    is_bare = kind == "reasoning" and not raw.get("encrypted_content")
    if request.store is False and (is_bare or kind == "item_reference"):
        yield Fault("unstored-item", node, details={"item": item_id})


def _result_faults(result: Result, raw: JSONObject) -> Iterator[Fault]:
    call_id, output = result.call_id or None, raw.get("output")
    if (status := raw.get("status")) not in _STATUSES:
        details = {"value": f"{status!s:.60}"}
        yield Fault("unknown-field/status", result, ("status",), call_id, details)
    for index, part in enumerate(output if isinstance(output, list) else ()):
        if isinstance(part, dict) and part.get("type") in ("text", "output_text"):
            below = ("output", index, "type")
            edit = Edit("Gave a result's text the type `input_text`.", below, "input_text")
            details = {"value": part["type"]}
            yield Fault("result-wrong-type/text-part", result, below, call_id, details, edit)


def _reasoning_faults(
    node: Reasoning, raw: JSONObject, following: JSONObject | None, request: Request
) -> Iterator[Fault]:
    if raw.get("status", "") is None:
        edit = Edit("Removed a reasoning item's null `status`.", ("status",))
        yield Fault("unknown-field/null", node, ("status",), None, {"field": "status"}, edit)
    if raw.get("summary") is None:
        edit = Edit("Gave a reasoning item an empty `summary`.", ("summary",), [])
        yield Fault("missing-reasoning/summary", node, edit=edit)
    role = following.get("role") if following is not None else "user"
    if node.item_id and request.store is not False:
        if role == "user":
            yield Fault("missing-reasoning/alone", node, details={"item": node.item_id})
        elif role == "assistant" and following and not following.get("id"):
            yield Fault("missing-reasoning/stranded", node, details={"item": node.item_id})


def unanswered_approvals(request: Request) -> Iterator[Fault]:
    items = [part for part in request.parts() if isinstance(part, Opaque)]
    decided = {str(item.value.get("approval_request_id")) for item in items}
    for item in items:
        item_id = str(item.value.get("id"))
        if item.value.get("type") == "mcp_approval_request" and item_id not in decided:
            details = {"name": item.value.get("name")}
            yield Fault("unanswered-call/approval", item, (), item_id, details)


def deferred_without_search(request: Request) -> Iterator[Fault]:
    deferred = (t for t in request.functions if t.native.get(DIALECT, {}).get("defer_loading"))
    if tool := next(deferred, None):
        built_in = (tool.value.get("type") for tool in request.tools if isinstance(tool, Opaque))
        if "tool_search" not in built_in:
            yield Fault("incompatible-with-tools/deferred", tool, ("defer_loading",))
