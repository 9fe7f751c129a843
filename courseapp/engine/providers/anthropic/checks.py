"""The checks that Claude needs, on Anthropic's own API and on Bedrock."""

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from typing import Any

from courseapp.engine.providers import models
from courseapp.engine.schemas import resolve, schema_problems, subschemas
from courseapp.engine.schemas.memo import Remembered
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL, Flaw, Spelling
from courseapp.engine.wire.transcript import JSONObject, Opaque, Request, Result, Text

MAX_STRICT_TOOLS, MAX_OPTIONAL_PARAMETERS, MAX_UNIONS = 20, 24, 16
_STATUSES = ("running", "completed", "failed")
_BOUNDS = ("maximum", "minimum", "multipleOf", "maxItems")
_PATTERN_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]?|\(\?<?[=!]", re.DOTALL)
# Word boundaries, back-references and look-arounds.
_BEYOND_A_GRAMMAR = re.compile(r"\\[bB1-9]|\(.+")
_PROPERTY_NAMES = Spelling("A-Za-z0-9_.-", 64)


def thinks(request: Request) -> bool:
    return request.reasoning == "enabled" or request.model == MOCK_REASONING_MODEL


def forced_choice(request: Request) -> Iterator[Fault]:
    choice = request.tool_choice
    if choice is None or choice.mode != "required" or not request.tools:
        return
    if request.model in models.REFUSE_FORCING:
        yield Fault("forced-choice-unsupported", choice, details={"model": request.model})
    elif request.reasoning == "enabled":
        yield Fault("forced-choice-unsupported/thinking", choice)


def two_error_flags(request: Request) -> Iterator[Fault]:
    for part in request.parts():
        raw = part.native.get("anthropic", {}) if isinstance(part, Result) else {}
        if raw.get("status") in _STATUSES and raw.get("is_error") is not None:
            agree = raw["is_error"] == (raw["status"] == "failed")
            edit = Edit("Removed an `is_error` that repeated `status`.", ("is_error",))
            key, call_id = "result-wrong-type/two-flags", raw.get("tool_use_id")
            yield Fault(key, part, ("is_error",), call_id, edit=edit if agree else None)


def unpaired_server_tools(request: Request) -> Iterator[Fault]:
    """Yield a fault for each half of a pair that Anthropic wrote for a tool of its own.

    Such a call may wait for its result only until the user says something other than results.
    """
    made: set[str] = set()
    waiting: dict[str, Opaque] = {}
    for message in request.messages:
        for part in message.parts:
            block = part.value if isinstance(part, Opaque) and isinstance(part.value, dict) else {}
            if isinstance(part, Opaque) and block.get("type") == "server_tool_use":
                made.add(call_id := str(block.get("id")))
                waiting[call_id] = part
            elif (kind := str(block.get("type"))).endswith("_tool_result"):
                waiting.pop(call_id := str(block.get("tool_use_id")), None)
                is_known = call_id in made or request.conversation
                if call_id.startswith("srvtoolu_") and not is_known:
                    yield Fault("orphan-result/server-tool", part, (), call_id, {"kind": kind})
            elif message.role == "user" and isinstance(part, Text):
                for call_id, call in waiting.items():
                    details = {"name": call.value.get("name")}
                    yield Fault("unanswered-call/server-tool", call, (), call_id, details)
                waiting.clear()


def all_deferred(request: Request) -> Iterator[Fault]:
    raws = (
        tool.value if isinstance(tool, Opaque) else tool.native.get("anthropic", {})
        for tool in request.tools
    )
    if request.tools and all(raw.get("defer_loading") for raw in raws):
        yield Fault("incompatible-with-tools/deferred", request.tools[0], ("defer_loading",))


def strict_totals(request: Request) -> Iterator[Fault]:
    """Yield a fault where the strict tools, taken together, are more than can be compiled."""
    strict = [tool for tool in request.functions if tool.strict]
    sizes = [_sizes(tool.schema) for tool in strict]
    totals = (
        ("many-tools", len(strict), MAX_STRICT_TOOLS),
        ("many-optional", sum(optional for optional, _ in sizes), MAX_OPTIONAL_PARAMETERS),
        ("many-unions", sum(unions for _, unions in sizes), MAX_UNIONS),
    )
    for variant, count, most in totals:
        if count > most:
            details = {"count": count, "most": most}
            yield Fault(f"strict-schema/{variant}", strict[-1], details=details)
            return
    for tool, (optional, unions) in zip(strict, sizes, strict=True):
        # Where the limit for one schema lies is unknown. These are the least that were refused.
        if optional == MAX_OPTIONAL_PARAMETERS or unions == MAX_UNIONS:
            yield Fault("strict-schema/too-complex", tool, details={"name": tool.name})


@Remembered
def _sizes(schema: object) -> tuple[int, int]:
    """Return how many of a schema's parameters are optional, and how many have several types."""
    optional = unions = 0
    for _, node in () if schema_problems(schema) else subschemas(schema):
        properties = node.get("properties", {})
        optional += len(properties.keys() - node.get("required", ()))
        unions += sum(map(_is_union, properties.values()))
    return optional, unions


def _is_union(schema: object) -> bool:
    return isinstance(schema, dict) and ("anyOf" in schema or isinstance(schema.get("type"), list))


def schema_limits(schema: Any, strict: bool) -> Iterator[Flaw]:
    """Yield what Anthropic refuses in a valid schema. It reads every schema as draft 2020-12."""
    if not isinstance(schema, dict):
        return
    if "$schema" in schema:
        undated = {key: value for key, value in schema.items() if key != "$schema"}
        for problem in schema_problems(undated):
            if not problem.is_doubtful:
                yield "invalid-schema/old-draft", problem.path, {"problem": problem}
    for key in schema.get("properties", ()):
        if _PROPERTY_NAMES.fault(key):
            details = {"key": key, "limits": _PROPERTY_NAMES}
            yield "invalid-schema/property-name", ("properties", key), details
    yield from strict_limits(schema, strict)


def strict_limits(schema: Any, strict: bool) -> Iterator[Flaw]:
    """Yield what Claude's strict mode cannot enforce. It does take "at least one item"."""
    for path, node in subschemas(schema) if strict else ():
        bounds = [key for key in _BOUNDS if key in node]
        if node.get("minItems", 0) > 1:
            bounds.append("minItems")
        if bounds:
            details = {"keyword": ", ".join(bounds), "type": node.get("type")}
            yield "invalid-schema/strict-bounds", (*path, bounds[0]), details
        for keyword in _unsupported(node, schema):
            yield "strict-schema/unsupported", (*path, keyword), {"keyword": keyword}
        for key, child in node.get("properties", {}).items():
            if isinstance(child, bool):
                yield "strict-schema/any-value", (*path, "properties", key), {"key": key}
    if strict and (cycle := _cycle(schema)):
        yield "strict-schema/recursive", (), {"cycle": " -> ".join(cycle)}


def _unsupported(node: JSONObject, root: object) -> Iterator[str]:
    yield from (keyword for keyword in ("oneOf", "not") if keyword in node)
    if "$ref" in node and resolve(root, node["$ref"]) is None:
        yield "$ref"
    if any(map(_BEYOND_A_GRAMMAR.fullmatch, _PATTERN_TOKEN.findall(node.get("pattern", "")))):
        yield "pattern"


def _cycle(schema: Any) -> list[str]:
    """Return the names of definitions that lead back to themselves, or none."""
    uses: dict[str, set[str]] = {}
    for path, node in subschemas(schema):
        if (ref := node.get("$ref")) is not None:
            inside = path[:2] if path[:1] in (("$defs",), ("definitions",)) else ()
            uses.setdefault("/".join(map(str, ("#", *inside))), set()).add(ref)
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        return [ref.rpartition("/")[2] for ref in error.args[1]]
    return []
