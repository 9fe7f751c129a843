"""Tool declarations, including those written in another API's shape."""

from typing import Any

from courseapp.engine.wire.codec.codec import Codec, present
from courseapp.engine.wire.codec.fields import Fields
from courseapp.engine.wire.transcript import JSONObject, Tool

_WRAPPERS = ("function", "toolSpec")
GROUPS = ("functionDeclarations", "function_declarations")
_SCHEMA_KEYS = (
    "parameters",
    "input_schema",
    "inputSchema",
    "parametersJsonSchema",
    "parameters_json_schema",
)


def read_tool(at: Fields, schema_key: str, schema_holder: Fields | None = None) -> Tool:
    holder = schema_holder or at
    return Tool(
        name=at.need("name", str),
        description=at.get("description", str),
        schema=holder.value(schema_key),
        strict=at.get("strict", bool),
        schema_path=holder.path_to(schema_key),
    )


def has_other_shape(at: Fields, *own_keys: str) -> bool:
    """Return whether a declaration has another API's keys and none of this one's."""
    if any(at.spelling(key) in at.raw for key in own_keys):
        return False
    return any(key in at.raw for key in (*_WRAPPERS, *GROUPS, *_SCHEMA_KEYS))


def read_misshapen(at: Fields) -> Tool:
    """Read what can be made out of a declaration. A group of several tools gets no name."""
    inner = next((at.child(key) for key in _WRAPPERS if key in at.raw), at)
    group = [member for key in GROUPS for member in at.each(key)]
    if len(group) == 1:
        inner = group[0]
    if inner.value("name") is None:
        return at.mark(Tool(name="", misshapen=True))
    key = next((key for key in _SCHEMA_KEYS if key in inner.raw), "parameters")
    schema = inner.value(key)
    if key == "inputSchema" and isinstance(schema, dict) and "json" in schema:
        tool = read_tool(inner, "json", inner.child(key))
    else:
        tool = read_tool(inner, key)
    tool.misshapen = True
    return at.mark(tool)


def write_misshapen(codec: Codec, tool: Tool, *, nested: bool = True) -> JSONObject:
    """Write a misshapen tool as it came, or else in one of OpenAI's two shapes."""
    if codec.decoded(tool):
        return tool.native[codec.dialect]
    function = write_tool(tool, "parameters", tool.schema)
    return {"type": "function", **({"function": function} if nested else function)}


def write_tool(tool: Tool, schema_key: str, schema: Any) -> JSONObject:
    head = present(name=tool.name, description=tool.description or None, strict=tool.strict)
    return head if schema is None else {**head, schema_key: schema}


def required_schema(codec: Codec, tool: Tool) -> Any:
    """Return the tool's schema, or an empty one for a dialect that always needs a schema."""
    if tool.schema is None and not codec.decoded(tool):
        return {"type": "object", "properties": {}}
    return tool.schema
