"""Checks on the declared tools and on the choice among them."""

from collections.abc import Iterator

from courseapp.engine.wire.codec.clues import objects
from courseapp.engine.wire.codec.fields import both_spellings
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.rules.tool_schemas import schema_faults
from courseapp.engine.wire.transcript import Call, Opaque, Request, Result, Tool, ToolChoice

# Fields of a request or a built-in tool that bring tools with them, such as a stored prompt.
_BRINGS_TOOLS = both_spellings(
    "functions prompt promptVariables cachedContent mcp_servers web_search_options computerUse"
)


def declaration_faults(request: Request, dialect: Dialect) -> Iterator[Fault]:
    names: set[str] = set()
    if (most := dialect.profile.max_tools) and (count := len(request.functions)) > most:
        yield Fault(
            "too-many-tools", request.functions[most], details={"count": count, "most": most}
        )
    for tool in request.functions:
        yield from _tool_faults(tool, dialect, repeated=tool.name in names)
        names.add(tool.name)
    choice = request.tool_choice
    if choice and choice.misshapen:
        yield Fault("wrong-tool-shape/foreign-choice", choice, ("type",))
    if not request.tools:
        if used := next((p for p in request.parts() if isinstance(p, Call | Result)), None):
            yield Fault("missing-tools", used)
        if choice:
            yield Fault("missing-tools/choice", choice)
    elif choice:
        yield from _undeclared(choice, request)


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


def _undeclared(choice: ToolChoice, request: Request) -> Iterator[Fault]:
    declared = set(declared_names(request))
    for name in () if _has_misshapen_group(request) else dict.fromkeys(choice.names):
        if name not in declared:
            yield Fault("tool-choice-undeclared", choice, details={"name": name})


def declared_names(request: Request) -> list[str]:
    """Return the name of every tool on offer, built-in and custom ones included."""
    others = [tool.value for tool in request.tools if isinstance(tool, Opaque)]
    # A namespace holds tools of its own, and so do the items that add some in mid-thread.
    others += objects((part.value for part in request.parts() if isinstance(part, Opaque)), "tools")
    others += objects(others, "tools") + objects(others, "custom")
    names = [tool.name for tool in request.functions]
    return names + [str(tool["name"]) for tool in others if "name" in tool]


def has_unlisted_tools(request: Request) -> bool:
    """Return whether the model may have tools whose names the request does not show."""
    built_in = (tool.value for tool in request.tools if isinstance(tool, Opaque))
    holders = (*request.native.values(), *built_in)
    return _has_misshapen_group(request) or any(_BRINGS_TOOLS & raw.keys() for raw in holders)


def _has_misshapen_group(request: Request) -> bool:
    return any(tool.misshapen and not tool.name for tool in request.functions)
