"""Checked by mypy, never run: each overload gives the type that a caller expects."""

from typing import Any, assert_type

from langchain_core.messages import AIMessage
from langchain_core.tools import BaseTool, tool

from courseapp.tool_calling import (
    InterruptParams,
    human_in_the_loop,
    human_in_the_loop_async,
    parse_tool_calling,
)

Pair = tuple[str, dict[str, Any]]


def parsing(message: AIMessage, flag: bool) -> None:
    assert_type(parse_tool_calling(message), list[Pair])
    assert_type(parse_tool_calling(message, False), list[Pair])
    assert_type(parse_tool_calling(message, first_tool_call_only=True), Pair)
    assert_type(parse_tool_calling(message, flag), list[Pair] | Pair)


def decorating() -> None:
    def plain(params: InterruptParams) -> str:
        return params["tool_call_name"]

    async def awaiting(params: InterruptParams) -> str:
        return params["tool"].name

    assert_type(human_in_the_loop(plain), BaseTool)
    assert_type(human_in_the_loop(tool(plain), handler=plain), BaseTool)
    assert_type(human_in_the_loop()(plain), BaseTool)
    assert_type(human_in_the_loop(handler=plain)(tool(plain)), BaseTool)
    assert_type(human_in_the_loop_async(awaiting), BaseTool)
    assert_type(human_in_the_loop_async(handler=awaiting)(awaiting), BaseTool)
    assert_type(human_in_the_loop_async(handler=plain)(tool(awaiting)), BaseTool)
