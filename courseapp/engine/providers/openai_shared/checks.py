"""The checks that OpenAI's two APIs share."""

from collections.abc import Iterator

from courseapp.engine.wire.rules.faults import Edit, Fault
from courseapp.engine.wire.transcript import Request


def borrowed_choice(request: Request) -> Iterator[Fault]:
    """Yield a fault for a tool choice that is spelled as only some compatible servers take it."""
    if (choice := request.tool_choice) is None:
        return
    for body in request.native.values():
        written = body.get("tool_choice")
        if written == "any":
            edit = Edit('Changed the tool choice from "any" to "required".', (), "required")
            yield Fault("wrong-tool-shape/choice", choice, edit=edit)
        elif isinstance(written, dict) and written.get("type") is None:
            edit = Edit("Gave the tool choice its `type`.", ("type",), "function")
            yield Fault(
                "wrong-tool-shape/choice", choice, edit=edit if "messages" in body else None
            )
