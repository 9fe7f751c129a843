"""Regrouping of neutral messages, and of the request's word on reasoning, to suit a dialect."""

from collections.abc import Iterator
from itertools import groupby

from courseapp.engine.wire.codec import foreign
from courseapp.engine.wire.codec.codec import Codec
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.transcript import Message, Part, Request, Role, Stop

ROLES: dict[str, Role] = {"user": "user", "assistant": "assistant", "system": "system"}
CLAUDE_STOPS: dict[str, Stop] = {"stop_sequence": "end", "model_context_window_exceeded": "length"}
_EFFORTS = {"enabled": "medium", "adaptive": "medium", "disabled": "none"}


def foreign_result(at: Fields) -> Message | None:
    """Read a message that OpenAI's APIs would take for a result, in a dialect that would not."""
    if at.value("role") in ("tool", "function") or at.value("type") == "function_call_output":
        return foreign.result_message(at)
    return foreign.read_message(at)


def system_parts(codec: Codec, request: Request) -> list[Part]:
    """Return the system prompt, for dialects that keep it outside the conversation."""
    prompts = (m for m in request.messages if m.role == "system" and not codec.decoded(m))
    return codec.writable(part for message in prompts for part in message.parts)


def user_turns(codec: Codec, request: Request) -> Iterator[Message]:
    """Yield the messages bar the system prompt, with each run of results as one user message."""
    spoken = (m for m in request.messages if m.role != "system" or codec.decoded(m))
    for are_results, run in groupby(spoken, lambda message: message.role == "tool"):
        if are_results:
            yield Message(role="user", parts=[part for message in run for part in message.parts])
        else:
            yield from run


def effort(request: Request) -> str | None:
    """Return the request's reasoning as a level of effort."""
    return request.reasoning and _EFFORTS.get(request.reasoning, request.reasoning)


def thinking(request: Request) -> dict[str, str | int] | None:
    """Return the request's reasoning as Claude's `thinking` object."""
    if request.reasoning is None:
        return None
    if request.reasoning == "enabled":
        return {"type": "enabled", "budget_tokens": 1024}
    return {"type": "disabled" if effort(request) == "none" else "adaptive"}
