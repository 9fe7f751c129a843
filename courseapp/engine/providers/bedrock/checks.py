"""The checks that only Bedrock needs, most of them for some families of model alone."""

from collections.abc import Iterator

from courseapp.engine.providers import models
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.transcript import Request, Text


def empty_fields(request: Request) -> Iterator[Fault]:
    """Yield a fault for a description or a list of tools that is present but empty."""
    for tool in request.functions:
        if tool.description == "" and tool.native and not tool.misshapen:
            below = ("toolSpec", "description")
            edit = Edit(f"Removed the empty description of {tool.name}.", below)
            yield Fault(
                "wrong-tool-shape/empty-description", tool, below, None, {"name": tool.name}, edit
            )
    config = request.native.get("bedrock", {}).get("toolConfig") or {}
    if config.get("tools") == [] and not any(m.calls or m.results for m in request.messages):
        edit = Edit("Removed the empty `toolConfig`.", ("toolConfig",))
        yield Fault("empty-tools", request, ("toolConfig", "tools"), edit=edit)


def family_faults(request: Request) -> Iterator[Fault]:
    """Yield the faults in the order of turns that only some families of model refuse."""
    details = {"model": request.model}
    spoken = [message for message in request.messages if message.role != "system"]
    if spoken and spoken[0].role == "assistant" and request.model in models.NEED_USER_FIRST:
        call_id = next((call.id for call in spoken[0].calls), None)
        yield Fault("call-out-of-turn/opening", spoken[0], (), call_id, details)
    for message in spoken if request.model in models.REFUSE_TEXT_BESIDE_RESULTS else ():
        if (results := message.results) and any(isinstance(p, Text) for p in message.parts):
            yield Fault("result-not-first/beside", results[0], (), results[0].call_id, details)
