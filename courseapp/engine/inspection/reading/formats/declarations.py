"""Tools without a conversation: MCP's `tools/list`, or declarations in any provider's shape."""

from collections.abc import Iterator
from typing import Any

from courseapp.engine.inspection.reading.formats.history import History, child, objects, word
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.openapi import to_json_schema
from courseapp.engine.wire.codec.tools import GROUPS
from courseapp.engine.wire.transcript import JSONObject, Tool

NAME = "a list of declarations"
_SCHEMA_KEYS = ("inputSchema", "input_schema", "parameters", "parametersJsonSchema")


def claims(item: JSONObject) -> bool:
    if any(objects(item.get(key)) for key in GROUPS):
        return True
    inner = _inner(item)
    schema = next((inner[key] for key in _SCHEMA_KEYS if key in inner), None)
    # Llama writes a call as a `name` and `parameters`, too.
    is_schema = isinstance(schema, dict) and ("properties" in schema or "parameters" not in inner)
    is_described = "description" in inner and (schema is not None or inner is not item)
    return isinstance(inner.get("name"), str) and (is_schema or is_described)


def read(items: list[Any]) -> Iterator[History]:
    shapes = set(map(_dialect, items))
    if len(shapes) > 1 or not (own := shapes.pop()):
        # Whoever sends these reshapes them, and nothing shows which provider gets them.
        name = "an MCP server's list" if "inputSchema" in items[0] else NAME
        yield History(name, tools=tools_in(items), is_lenient=True)
    else:
        fields = {"toolConfig": {"tools": items}} if own == "bedrock" else {"tools": items}
        yield History(NAME, own, wire=[], fields=fields)


def tools_in(items: list[JSONObject]) -> list[Tool]:
    """Return the functions that the items declare, whatever their shape."""
    tools = []
    for item in items:
        grouped = [member for key in GROUPS for member in objects(item.get(key))]
        for inner in filter(lambda found: word(found, "name"), grouped or [_inner(item)]):
            schema = next((inner[key] for key in _SCHEMA_KEYS if key in inner), None)
            schema = jsontext.structure(schema) if isinstance(schema, str) else schema
            if isinstance(schema, dict):
                schema = to_json_schema(schema) if grouped else child(schema, "json") or schema
            description = word(inner, "description")
            tools.append(Tool(name=inner["name"], description=description, schema=schema))
    return tools


def _inner(item: JSONObject) -> JSONObject:
    return child(item, "function") or child(item, "toolSpec") or item


def _dialect(item: JSONObject) -> str | None:
    """Return the id of the dialect whose shape it has."""
    if "inputSchema" in item:
        return None
    if "function" in item:
        return "openai-chat"
    if item.get("type") == "function":
        return "openai-responses"
    # MCP's Python objects print `input_schema` too, beside fields of their own.
    if "input_schema" in item and item.keys().isdisjoint(("output_schema", "annotations", "title")):
        return "anthropic"
    if "toolSpec" in item:
        return "bedrock"
    return "gemini" if any(key in item for key in GROUPS) else None
