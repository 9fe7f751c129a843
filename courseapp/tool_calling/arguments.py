"""Tell a call's visible arguments from its injected ones, and validate them without running it.

Two private names of LangChain are used, for want of a public way: `_parse_input` validates without
running, and `_injected_args_keys` knows the injected parameters that a schema leaves out.
"""

from typing import Any, TypeGuard

from langchain_core.tools import BaseTool, Tool
from langchain_core.tools.base import FILTERED_ARGS
from langchain_core.utils.pydantic import get_fields
from pydantic import BaseModel, ValidationError
from pydantic.v1 import ValidationError as ValidationErrorV1

from courseapp.engine.schemas import argument_problems

ToolInput = str | dict[str, Any]


def as_dict(tool: BaseTool, tool_input: ToolInput) -> dict[str, Any]:
    """The input as a new dict, because LangChain writes the call id into what it parses."""
    if isinstance(tool_input, str):
        # A bare string fills the first parameter; a tool that has none ignores it.
        return dict.fromkeys(list(tool.args)[:1], tool_input)
    return dict(tool_input)


def injected_names(tool: BaseTool) -> set[str]:
    """The parameters that the framework fills, and that the model is not told of."""
    names = set(tool._injected_args_keys)
    if isinstance(tool.args_schema, type) and isinstance(declared := tool.tool_call_schema, type):
        names |= get_fields(tool.args_schema).keys() - get_fields(declared).keys()
    return names


def visible(tool: BaseTool, args: dict[str, Any]) -> dict[str, Any]:
    """The arguments that are the model's to choose, and so the reviewer's to see and edit."""
    field_of = {alias: name for name, alias in _aliases(tool).items()}
    hidden = injected_names(tool).union(FILTERED_ARGS)
    # ToolNode fills any parameter named `runtime`, whatever its annotation.
    if hasattr(args.get("runtime"), "tool_call_id"):
        hidden.add("runtime")
    return {key: value for key, value in args.items() if field_of.get(key, key) not in hidden}


def injected(tool: BaseTool, tool_input: ToolInput) -> dict[str, Any]:
    if isinstance(tool_input, str):
        return {}
    shown = visible(tool, tool_input)
    return {key: value for key, value in tool_input.items() if key not in shown}


def validated(tool: BaseTool, tool_input: ToolInput, call_id: str | None) -> dict[str, Any]:
    """The visible arguments as the tool would get them: converted, with defaults, less extras."""
    parsed = tool._parse_input(as_dict(tool, tool_input), call_id)
    assert isinstance(parsed, dict)
    aliases = _aliases(tool)
    return visible(tool, {aliases.get(name, name): value for name, value in parsed.items()})


def problems(tool: BaseTool, args: dict[str, Any], call_id: str | None) -> list[str]:
    """What is wrong with these arguments, even for a tool that LangChain would run unchecked."""
    schema = tool.args_schema
    if isinstance(schema, dict):
        return [str(problem) for problem in argument_problems(schema, visible(tool, args))]
    if schema is None and isinstance(tool, Tool):
        one_string = [isinstance(value, str) for value in args.values()] == [True]
        return [] if one_string else ["the tool takes exactly one string"]
    try:
        validated(tool, args, call_id)
        if schema is None and _is_model(inferred := tool.tool_call_schema):
            inferred.model_validate(visible(tool, args))
    except (ValidationError, ValidationErrorV1) as invalid:
        # Not str(invalid), which quotes the whole input, injected values included.
        return [_problem(error["loc"], error["msg"]) for error in invalid.errors()]
    return []


def _problem(path: tuple[int | str, ...], message: str) -> str:
    return f"{'.'.join(map(str, path))}: {message}" if path else message


def _is_model(schema: object) -> TypeGuard[type[BaseModel]]:
    return isinstance(schema, type) and issubclass(schema, BaseModel)


def _aliases(tool: BaseTool) -> dict[str, str]:
    if not _is_model(tool.args_schema):
        return {}
    return {
        name: field.validation_alias
        for name, field in tool.args_schema.model_fields.items()
        if isinstance(field.validation_alias, str)
    }
