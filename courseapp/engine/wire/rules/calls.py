"""Checks that a call fits the tools that its request declares."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from difflib import get_close_matches

from courseapp.engine.schemas import Problem, argument_problems
from courseapp.engine.schemas.budget import TooCostlyError, cpu_limit, time_left
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.content import reads_as_error
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Fault, format_path
from courseapp.engine.wire.rules.declarations import declared_names, has_unlisted_tools
from courseapp.engine.wire.rules.pairing import Pair
from courseapp.engine.wire.transcript import Call, JSONObject, Request, Result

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

    def judge(call: Call) -> Fault | None:
        if call.free_text or (args := call.args) is None:
            return None
        problems = argument_problems(dialect.json_schema(tools[call.name]), args)
        # A problem without a keyword says that the schema could not be applied.
        if not (said := [_describe(problem, args) for problem in problems if problem.keyword]):
            return None
        details = {"name": call.name, "problems": _listed(said, MAX_PROBLEMS_LISTED, "; ")}
        below = dialect.profile.fields.arguments
        return Fault("arguments-break-schema", call, below, call.id or None, details)

    return _judge_latest([call for call in calls if call.name in tools], judge)


def undeclared_calls(pairs: list[Pair], request: Request, dialect: Dialect) -> list[Fault]:
    """Return a fault for each call to a tool that the request lacks.

    One that got an ordinary result was to a tool that has been withdrawn since, as in a hand-off.
    """
    if not pairs or has_unlisted_tools(request):
        return []
    declared = dict.fromkeys(declared_names(request))
    tools = _listed([*declared], MAX_NAMES_LISTED, ", ") or "none"

    def judge(call: Call) -> Fault:
        key, near = "undeclared-call", _nearest(call.name, declared)
        if call.name == _WRAPPER or near:
            key += "/wrapper" if call.name == _WRAPPER else "/near"
        details = {"name": call.name, "tools": tools, "near": near}
        return Fault(key, call, dialect.profile.fields.call_name, call.id or None, details)

    unknown = (pair for pair in pairs if pair.call.name and pair.call.name not in declared)
    return _judge_latest([pair.call for pair in unknown if _failed(pair.result)], judge)


def _judge_latest(calls: list[Call], judge: Callable[[Call], Fault | None]) -> list[Fault]:
    """Judge the calls from the last, for as long as the limits allow."""
    faults = []
    with cpu_limit(CPU_SECONDS), suppress(TooCostlyError):
        for call in reversed(calls[-MAX_CALLS:]):
            if fault := judge(call):
                faults.append(fault)
            time_left()
    return faults[::-1]


def _failed(result: Result | None) -> bool:
    if result is None or result.is_error:
        return True
    return reads_as_error(result.text) or bool(_NO_SUCH_TOOL.search(result.text[:200]))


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
