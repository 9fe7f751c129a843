"""The checks that OpenAI's two APIs share."""

from collections.abc import Iterator

from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.transcript import Request


def borrowed_choice(request: Request) -> Iterator[Fault]:
    """Yield a fault for a tool choice that is spelled as only some compatible servers take it."""
    if (choice := request.tool_choice) is None or choice.misshapen:
        return
    for body in request.native.values():
        written = body.get("tool_choice")
        if written == "any" or (isinstance(written, dict) and written.get("type") is None):
            yield Fault("wrong-tool-shape/choice", choice)
