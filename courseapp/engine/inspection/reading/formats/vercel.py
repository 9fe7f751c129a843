"""The Vercel AI SDK's model messages, and the UI messages that `useChat` keeps."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.errors import UnknownInput
from courseapp.engine.inspection.reading.formats.history import (
    ROLES,
    History,
    Pause,
    call,
    child,
    objects,
    result,
    texts,
    word,
)
from courseapp.engine.wire.transcript import JSONObject, Part, Result, Role

NAME = "a Vercel AI SDK history"
_RESUME = (
    "Send a `tool-approval-response` for each request, as `addToolApprovalResponse` does in "
    "`useChat`, and call the model again."
)
_DENIED = "The call was not approved."


def claims(item: JSONObject) -> bool:
    typed = any(word(part, "type") for part in objects(item.get("parts")))
    tools = objects(item.get("content")) + objects(item.get("toolInvocations"))
    return word(item, "role") in ROLES and (typed or any("toolCallId" in part for part in tools))


def read(items: list[Any]) -> Iterator[History]:
    parts = [part for item in objects(items) for part in _parts(item)]
    running = _about_to_run(parts)
    # Only a call says that the provider ran it, and its result stands in the same message.
    hosted = {word(part, "toolCallId") for part in parts if part.get("providerExecuted")}
    settled = running | {word(p, "toolCallId") for p in parts if p.get("type") == "tool-result"}
    is_asking = any(
        _asks_approval(part) and word(part, "toolCallId") not in settled for part in parts
    )
    history = History(NAME, pause=Pause(_RESUME, is_certain=is_asking))
    left_out = (running | hosted) - {""}
    for index, item in enumerate(items):
        if not isinstance(item, dict) or (role := ROLES.get(word(item, "role"))) is None:
            raise UnknownInput(f"Item {index} of this Vercel AI SDK history has no known role.")
        if item.get("tool_calls") or (role == "tool" and not objects(item.get("content"))):
            history.pass_over(item, (index,))
        else:
            _add_message(history, role, item, index, left_out)
    if running:
        history.notes.append(
            "Calls that were just reviewed are left out: the SDK settles them first."
        )
    yield history


def _parts(item: JSONObject) -> list[JSONObject]:
    """Return the parts, which before version 5 kept a call and its result in `toolInvocation`."""
    if parts := objects(item.get("parts")):
        return [child(part, "toolInvocation") or part for part in parts]
    content = item.get("content")
    said = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
    return said + objects(item.get("toolInvocations"))


def _asks_approval(part: JSONObject) -> bool:
    return part.get("type") == "tool-approval-request" or part.get("state") == "approval-requested"


def _about_to_run(parts: list[JSONObject]) -> set[str]:
    """Return the ids of the calls that have a reviewer's decision and, as yet, no result."""
    decided = {word(p, "approvalId") for p in parts if p.get("type") == "tool-approval-response"}
    ids = {
        word(part, "toolCallId")
        for part in parts
        if part.get("state") == "approval-responded"
        or (part.get("type") == "tool-approval-request" and word(part, "approvalId") in decided)
    }
    return ids - {word(part, "toolCallId") for part in parts if part.get("type") == "tool-result"}


def _add_message(
    history: History, role: Role, item: JSONObject, index: int, left_out: set[str]
) -> None:
    """Append the message. A UI message holds every step of a turn, each with its results."""
    steps: list[list[Part]] = [[]]
    for at, part in enumerate(_parts(item)):
        if part.get("type") == "step-start":
            steps.append([])
        elif word(part, "toolCallId") not in left_out:
            if (known := _read_part(part)) is None:
                history.pass_over(part, (index, "parts" if "parts" in item else "content", at))
            steps[-1] += known or ()
    for step in steps:
        history.add(role, *(part for part in step if not isinstance(part, Result)))
        for piece in step:
            if isinstance(piece, Result):
                history.add("tool", piece)


def _read_part(part: JSONObject) -> list[Part] | None:
    kind, call_id = word(part, "type"), part.get("toolCallId")
    name = part.get("toolName") or kind.removeprefix("tool-")
    made = call(call_id, name, part.get("input", part.get("args")))
    match part.get("state") if "toolCallId" in part and "state" in part else kind:
        case "text":
            return [*texts(part)]
        case "tool-call" | "call" | "input-available" | "approval-requested":
            return [made]
        case "tool-result":
            return [_result(part)]
        case "output-available" | "result":
            return [made, result(call_id, part.get("output", part.get("result")))]
        case "output-error" | "output-denied":
            return [made, result(call_id, part.get("errorText") or _DENIED, is_error=True)]
        # None of these is sent to the model.
        case "input-streaming" | "tool-approval-request" | "tool-approval-response":
            return []
    return [] if kind.startswith("data-") else None


def _result(part: JSONObject) -> Result:
    output = child(part, "output")
    payload = output.get("value", part.get("output", part.get("result")))
    failed = part.get("isError") is True or word(output, "type").startswith(("error", "execution"))
    return result(part.get("toolCallId"), payload, is_error=failed)
