"""Mends to declared tools that leave each meaning what it meant."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from courseapp.engine.schemas import subschemas
from courseapp.engine.wire.codec.openapi import to_json_schema
from courseapp.engine.wire.repair.draft import Change, Draft
from courseapp.engine.wire.rules.tool_schemas import has_type
from courseapp.engine.wire.transcript import Call, JSONObject, Request, Result, Tool, ToolChoice

_OUTSIDE_OPENAPI = ("keyword", "doubtful-keyword", "type-list", "enum-values")


def reshape_tools(draft: Draft) -> Iterator[Change]:
    for tool in draft.faulty(Tool, "wrong-tool-shape").values():
        if tool.name:
            from_gemini = isinstance(tool.schema, dict) and tool.schema.get("type") == "OBJECT"
            _declare_afresh(tool, to_json_schema(tool.schema) if from_gemini else tool.schema)
            yield Change("wrong-tool-shape", None, f"Declared {tool.name} in this API's shape.")


def reshape_choice(draft: Draft) -> Iterator[Change]:
    """Write the tool choice in this API's shape and place, unless a part of it would be lost."""
    dialect = draft.dialect
    for choice in draft.faulty(ToolChoice, "wrong-tool-shape").values():
        plain = ToolChoice(mode=choice.mode, names=choice.names)
        written: Any = dialect.encode_request(Request(tools=[Tool(name="any")], tool_choice=plain))
        is_serial = any(raw.get("disable_parallel_tool_use") for raw in choice.native.values())
        if dialect.decode_request(written).tool_choice == plain and not is_serial:
            for key in dialect.tool_choice_path:
                written = written[key]
            draft.field_edits[choice.path] = None
            draft.field_edits[dialect.tool_choice_path] = written
            yield Change("wrong-tool-shape", None, "Wrote the tool choice in this API's shape.")


def drop_repeated_tools(draft: Draft) -> Iterator[Change]:
    repeated = draft.faulty(Tool, "duplicate-tool-name")
    first = {tool.name: tool for tool in reversed(draft.request.functions)}
    copies = {key: tool for key, tool in repeated.items() if tool == first[tool.name]}
    draft.request.tools = [tool for tool in draft.request.tools if id(tool) not in copies]
    for tool in copies.values():
        yield Change("duplicate-tool-name", None, f"Removed an exact copy of the tool {tool.name}.")


def rename_tools(draft: Draft) -> Iterator[Change]:
    """Turn illegal characters into underscores. A long name is left: no cut is the right one."""
    request, spelling = draft.request, draft.dialect.profile.tool_names
    taken = {tool.name for tool in request.functions}
    renamed: dict[str | None, str] = {}
    for tool in draft.faulty(Tool, "invalid-tool-name").values():
        name = re.sub(r"[^A-Za-z0-9_-]", "_", tool.name)
        name = f"_{name}" if spelling.fault(name) else name
        if re.search("[A-Za-z]", name) and not spelling.fault(name) and name not in taken:
            taken.add(name)
            renamed[tool.name] = name
            said = f"Renamed {tool.name} to {name} throughout. Your runtime must know the new name."
            yield Change("invalid-tool-name", None, said)
    for node in (*request.functions, *request.parts()) if renamed else ():
        if isinstance(node, Tool | Call | Result) and node.name in renamed:
            node.name = renamed[node.name]
    if choice := request.tool_choice:
        choice.names = [renamed.get(name, name) for name in choice.names]


def mend_schemas(draft: Draft) -> Iterator[Change]:
    for tool in draft.faulty(Tool, "invalid-schema/absent").values():
        tool.schema = {"type": "object", "properties": {}}
        yield Change("invalid-schema", None, f"Gave {tool.name} a schema with no parameters.")
    for tool in draft.faulty(Tool, *(f"invalid-schema/{v}" for v in _OUTSIDE_OPENAPI)).values():
        _declare_afresh(tool, draft.dialect.json_schema(tool))
        # An encoder rewrites only what compares as changed. Gemini never sends this flag.
        tool.strict = False
        said = f"Moved the schema of {tool.name} to the field that takes plain JSON Schema."
        yield Change("invalid-schema", None, said)


def meet_strict_terms(draft: Draft) -> Iterator[Change]:
    with_optional = draft.faulty(Tool, "strict-schema/optional")
    for tool in draft.faulty(Tool, "strict-schema").values():
        schema = deepcopy(tool.schema)
        objects = [n for _, n in subschemas(schema) if "properties" in n or has_type(n, "object")]
        if any(_is_free_form(node, root=node is schema) for node in objects):
            continue
        for node in objects:
            node["additionalProperties"] = False
            if id(tool) in with_optional:
                _require_all(node)
        if schema != tool.schema:
            tool.schema = schema
            said = f"Closed every object in the schema of {tool.name}"
            if id(tool) in with_optional:
                said += ", and made optional properties required but nullable"
            yield Change("strict-schema", None, f"{said}.")


def _declare_afresh(tool: Tool, schema: object) -> None:
    tool.schema, tool.misshapen, tool.native = schema, False, {}


def _is_free_form(node: JSONObject, *, root: bool) -> bool:
    """Return whether an object is meant to take any key, and so cannot be closed."""
    if "additionalProperties" in node:
        return node["additionalProperties"] is not False
    return not root and not node.get("properties")


def _require_all(node: JSONObject) -> None:
    properties, required = node.get("properties", {}), node.get("required", [])
    optional = properties.keys() - required
    for name in properties:
        if name in optional:
            properties[name] = _nullable(properties[name])
            node["required"] = required
            required.append(name)


def _nullable(schema: JSONObject | bool) -> JSONObject | bool:
    null = {"type": "null"}
    if isinstance(schema, bool) or has_type(schema, "null") or null in schema.get("anyOf", ()):
        return schema
    if isinstance(schema.get("type"), str) and schema.keys().isdisjoint(("enum", "const")):
        # In place, because the schema may itself be an object that is yet to be closed.
        schema["type"] = [schema["type"], "null"]
        return schema
    return {"anyOf": [schema, null]}
