"""Google's variant of OpenAPI 3.0 schemas, rewritten as plain JSON Schema."""

import re
from typing import Any

_ONE_SCHEMA = ("items", "additionalProperties")
_NAMED_SCHEMAS = ("properties", "$defs", "defs")
_COUNTS = re.compile("(min|max)(Items|Length|Properties)")


def to_json_schema(schema: Any) -> Any:
    """Types in lower case, keywords in camelCase, and `nullable` as a second type."""
    if not isinstance(schema, dict):
        return schema
    plain = {}
    for spelled, value in schema.items():
        # To protocol buffers null means absent, and Google's older SDKs dump `type` as `type_`.
        if value is not None:
            keyword = re.sub("_([a-z]|$)", lambda letter: letter[1].upper(), spelled)
            plain[keyword] = _keyword_value(keyword, value)
    plain.pop("propertyOrdering", None)
    if plain.pop("nullable", None) is True and isinstance(plain.get("type"), str):
        plain["type"] = [plain["type"], "null"]
    return plain


def _keyword_value(keyword: str, value: Any) -> Any:
    if keyword == "type" and isinstance(value, str):
        return value.lower()
    if keyword in _ONE_SCHEMA:
        return to_json_schema(value)
    if keyword in _NAMED_SCHEMAS and isinstance(value, dict):
        return {name: to_json_schema(schema) for name, schema in value.items()}
    if keyword == "anyOf" and isinstance(value, list):
        return [to_json_schema(schema) for schema in value]
    # Protocol buffers write 64-bit integers as strings.
    if _COUNTS.fullmatch(keyword) and isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value):
        return int(value)
    return value
