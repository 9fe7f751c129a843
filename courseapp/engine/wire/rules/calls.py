"""Checks that a call fits the tools that its request declares."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from courseapp.engine.schemas import Problem, argument_problems
from courseapp.engine.schemas.budget import cpu_limit
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.content import reads_as_error
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, format_path
from courseapp.engine.wire.rules.declarations import declared_names, has_unlisted_tools
from courseapp.engine.wire.rules.pairing import Pair
from courseapp.engine.wire.transcript import Call, JSONObject, Request

# Applying a schema and seeking a near match are slow, so only the latest calls get them.
MAX_CALLS = 200
MAX_NAMES_COMPARED, MAX_NAMES_LISTED, MAX_PROBLEMS_LISTED = 500, 8, 3
CPU_SECONDS = 1.0
_WRAPPER = "multi_tool_use.parallel"
_NO_SUCH_TOOL = re.compile(
    r"unknown|invalid|unsupported|unrecogni[sz]ed|no such|no tool|error|fail"
    r"|(?:not|n't) (?:a valid|found|exist|available|defined|registered)|unavailable",
    re.IGNORECASE,
)


def schema_breaks(calls: list[Call], request: Request, dialect: Dialect) -> list[Fault]:
    """Return a fault for each call whose arguments parse and do not fit its tool's schema."""
    tools = {tool.name: tool for tool in request.functions if not tool.misshapen}
    faults = []
    with cpu_limit(CPU_SECONDS):
        for call in calls[-MAX_CALLS:]:
            if call.name not in tools or call.free_text or (args := call.args) is None:
                continue
            problems = argument_problems(dialect.json_schema(tools[call.name]), args)
            # A problem without a keyword says that the schema could not be applied.
            if said := [_describe(problem, args) for problem in problems if problem.keyword]:
                details = {"name": call.name, "problems": _listed(said, MAX_PROBLEMS_LISTED, "; ")}
                below = dialect.profile.fields.arguments
                faults.append(
                    Fault("arguments-break-schema", call, below, call.id or None, details)
                )
    return faults


def undeclared_calls(pairs: list[Pair], request: Request, dialect: Dialect) -> Iterator[Fault]:
    """Yield a fault for each call to a tool that the request lacks.

    One that got an ordinary result was to a tool that has been withdrawn since, as in a hand-off.
    """
    if not pairs or has_unlisted_tools(request):
        return
    declared = declared_names(request)
    tools = _listed(declared, MAX_NAMES_LISTED, ", ") or "none"
    for pair in [pair for pair in pairs if pair.call.name not in declared][-MAX_CALLS:]:
        call, result = pair.call, pair.result
        if not call.name or (result and not (result.is_error or _says_failed(result.text))):
            continue
        details = {"name": call.name, "tools": tools}
        if call.name == _WRAPPER:
            key = "undeclared-call/wrapper"
        elif near := _nearest(call.name, declared):
            key, details["near"] = "undeclared-call/near", near
        else:
            key = "undeclared-call"
        yield Fault(key, call, dialect.profile.fields.call_name, call.id or None, details)


def _says_failed(text: str) -> bool:
    return reads_as_error(text) or bool(_NO_SUCH_TOOL.search(text[:200]))


def _describe(problem: Problem, args: JSONObject) -> str:
    if not problem.path:
        return f"the arguments {problem.message}"
    said = f"`{format_path(problem.path)}` {problem.message}"
    holder = args
    for step in problem.path[:-1]:
        holder = holder[step]  # type: ignore[index]
    key = problem.path[-1]
    if problem.keyword == "required" and (near := _nearest(str(key), holder)):
        return f"{said}, and the call has `{near}`"
    if problem.keyword == "type" and isinstance(value := holder[key], str):  # type: ignore[index]
        kind = "a string" if jsontext.structure(value) is None else "a string that holds JSON"
        return f"{said}, which is {kind}"
    return said


def _nearest(name: str, names: Iterable[str]) -> str | None:
    """Return the name most like this one, ignoring case, separators and a namespace."""
    by_letters = {_letters(other): other for other in list(names)[:MAX_NAMES_COMPARED]}
    letters = _letters(name)
    affixed = (key for key in by_letters if len(key) > 3 and (key in letters or letters in key))
    close = get_close_matches(letters, by_letters, n=1, cutoff=0.75)
    match = next(iter(close), None) or (next(affixed, None) if len(letters) > 3 else None)
    return by_letters[match] if match else None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name[:64].casefold())


def _listed(items: list[str], limit: int, separator: str) -> str:
    shown = separator.join(items[:limit])
    return f"{shown}{separator}and {len(items) - limit} more" if len(items) > limit else shown
