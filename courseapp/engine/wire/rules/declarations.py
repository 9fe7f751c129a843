"""Checks on the declared tools and on the choice among them."""

from collections.abc import Iterator

from courseapp.engine.wire.codec.clues import objects
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.faults import Fault
from courseapp.engine.wire.rules.tool_schemas import schema_faults
from courseapp.engine.wire.transcript import Call, Opaque, Request, Result, Tool, ToolChoice


def declaration_faults(request: Request, dialect: Dialect) -> Iterator[Fault]:
    names: set[str] = set()
    if (most := dialect.profile.most_tools) and (count := len(request.functions)) > most:
        yield Fault(
            "too-many-tools", request.functions[most], details={"count": count, "most": most}
        )
    for tool in request.functions:
        yield from _tool_faults(tool, dialect, repeated=tool.name in names)
        names.add(tool.name)
    choice = request.tool_choice
    if not request.tools:
        if used := next((p for p in request.parts() if isinstance(p, Call | Result)), None):
            yield Fault("missing-tools", used)
        if choice:
            yield Fault("missing-tools/choice", choice)
    elif choice:
        yield from _undeclared(choice, request, names)


def _tool_faults(tool: Tool, dialect: Dialect, *, repeated: bool) -> Iterator[Fault]:
    if tool.misshapen:
        # The provider finds neither a name nor a schema in it, so it can fault neither.
        yield Fault("wrong-tool-shape", tool, details={"name": tool.name or "here"})
        return
    spelling, field = dialect.profile.tool_names, dialect.profile.fields.tool_name
    if fault := spelling.fault(tool.name):
        key = "invalid-tool-name/length" if fault == "length" else "invalid-tool-name"
        details = {"name": tool.name, "length": len(tool.name), "limits": spelling}
        details["longest"] = spelling.longest
        yield Fault(key, tool, field, details=details)
    if repeated:
        yield Fault("duplicate-tool-name", tool, field, details={"name": tool.name})
    yield from schema_faults(tool, dialect)


def _undeclared(choice: ToolChoice, request: Request, functions: set[str]) -> Iterator[Fault]:
    if "" in functions and any(tool.misshapen for tool in request.functions):
        # A group in another API's shape: the name may well be inside it.
        return
    others = [tool.value for tool in request.tools if isinstance(tool, Opaque)]
    # A namespace holds tools of its own, and so do the items that add some in mid-thread.
    others += objects((part.value for part in request.parts() if isinstance(part, Opaque)), "tools")
    declared = functions | {str(each.get("name")) for each in others + objects(others, "tools")}
    for name in dict.fromkeys(choice.names):
        if name not in declared:
            yield Fault("tool-choice-undeclared", choice, details={"name": name})
