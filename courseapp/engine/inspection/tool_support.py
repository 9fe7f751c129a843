"""Which providers take each of some declarations."""

from dataclasses import dataclass, replace

from courseapp.engine.providers import DIALECTS
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import Path, Request, Tool


@dataclass(frozen=True, slots=True)
class ToolSupport:
    name: str
    # For every dialect, the errors that it finds. Their paths are the tool's own in the input.
    refusals: dict[Dialect, list[Finding]]


def tool_support(request: Request, own: Dialect) -> list[ToolSupport]:
    """Judge each tool as it was given for its own dialect, and as reshaped for each other."""
    given = request.functions
    neutral = [
        Tool(name=t.name, description=t.description, schema=own.json_schema(t), strict=t.strict)
        for t in given
    ]
    support = [ToolSupport(tool.name, {d: [] for d in DIALECTS.values()}) for tool in given]
    for dialect in DIALECTS.values():
        is_own = dialect.id == own.id
        reshaped = Request(tools=[*neutral])
        sent = request if is_own else dialect.decode_request(dialect.encode_request(reshaped))
        numbers: dict[Path, int] = {tool.path: at for at, tool in enumerate(sent.functions)}
        for finding in check(sent, own if is_own else dialect):
            places = (finding.path[:end] for end in range(len(finding.path), 0, -1))
            at = next((numbers[place] for place in places if place in numbers), None)
            if finding.severity == "error" and at is not None:
                support[at].refusals[dialect].append(replace(finding, path=given[at].path))
    return support
