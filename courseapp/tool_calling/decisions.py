"""What the reviewer is shown, and what each of their decisions means."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json, to_jsonable_python

from courseapp.tool_calling import arguments
from courseapp.tool_calling.calls import PendingCall


@dataclass(frozen=True)
class Run:
    """Run the tool on this input."""

    tool_input: arguments.ToolInput
    is_edited: bool = False


@dataclass(frozen=True)
class Skip:
    """Give this result without running the tool."""

    result: Any


def request_for(call: PendingCall, remark: str = "") -> dict[str, Any]:
    """Build the interrupt's payload. It is checkpointed, so it holds plain data only."""
    name = call.tool.name
    return {
        "action_request": {"action": name, "args": to_jsonable_python(call.args, fallback=str)},
        "config": {"allow_accept": True, "allow_edit": True, "allow_respond": True},
        "description": f"Please review tool call: {name}{remark}",
    }


def read(call: PendingCall, resumed: Any) -> Run | Skip:
    """Read the decision in a resume value.

    A decision that cannot be used becomes an error result. LangGraph replays a resume value on
    every retry, so raising would leave the thread stuck on it, with its call unanswered.
    """
    decision = _only(resumed)
    # Each second spelling is that of LangChain's HumanInTheLoopMiddleware.
    match decision:
        case {"type": "accept" | "approve"}:
            return Run(call.tool_input)
        case {"type": "edit", "args": Mapping() as args}:
            return _edit(call, *_tool_and_args(call, dict(args)))
        case {"type": "edit", "edited_action": {"args": Mapping() as args, **action}}:
            return _edit(call, action.get("name", call.tool.name), dict(args))
        case {"type": "edit"}:
            return _not_run(call, "the reviewer's edit has no object under 'args'.")
        case {"type": "response" | "respond"} if "args" in decision or "message" in decision:
            return Skip(decision.get("args", decision.get("message")))
        case {"type": "response" | "respond"}:
            return _not_run(call, "the reviewer's response has no 'args' or 'message'.")
        case {"type": "reject"}:
            reason = _reason(decision.get("args") or decision.get("message"))
            return _not_run(call, f"the reviewer rejected it.{reason}")
    return _not_run(
        call,
        "the reviewer's decision was not understood. "
        "Its 'type' must be accept, edit, response or reject.",
    )


def _only(resumed: Any) -> Any:
    """The one decision in a resume value, which a front end may have sent as a batch."""
    match resumed:
        case [decision] | {"decisions": [decision]}:
            return decision
    return resumed


def _edit(call: PendingCall, name: object, args: dict[str, Any]) -> Run | Skip:
    if name != call.tool.name:
        return _not_run(call, f"the reviewer's edit is for another tool, {name}.")
    tool_input = call.with_args(args)
    if problems := arguments.problems(call.tool, tool_input, call.id):
        return _not_run(call, f"the reviewer's edit is not valid. {'; '.join(problems)}")
    return Run(tool_input, is_edited=True)


def _tool_and_args(call: PendingCall, args: dict[str, Any]) -> tuple[object, dict[str, Any]]:
    """Unwrap an edit that comes back in the shape of the interrupt's `action_request`."""
    is_wrapped = args.keys() == {"action", "args"} and isinstance(args["args"], Mapping)
    # A tool may have parameters of its own named `action` and `args`.
    if is_wrapped and (args["action"] == call.tool.name or "action" not in call.args):
        return args["action"], dict(args["args"])
    return call.tool.name, args


def _reason(reason: Any) -> str:
    if not reason:
        return ""
    text = reason if isinstance(reason, str) else to_json(reason, fallback=str).decode()
    return f" Reason: {text}"


def _not_run(call: PendingCall, why: str) -> Skip:
    return Skip(call.error(f"The call to {call.tool.name} did not run: {why}"))
