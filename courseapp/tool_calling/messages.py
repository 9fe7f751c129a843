"""Find the tool calls in a model's message."""

from collections.abc import Mapping
from typing import Any, Literal, overload

from langchain_core.messages import AIMessage


def has_tool_calling(message: AIMessage) -> bool:
    """Say whether the message holds at least one tool call whose arguments parsed.

    Looks in `message.tool_calls` and in standard `tool_call` content blocks, and never at the
    stop reason. A call in `message.invalid_tool_calls` does not count, though the provider
    still expects a result for it.
    """
    return bool(_parsed_calls(message))


@overload
def parse_tool_calling(
    message: AIMessage, first_tool_call_only: Literal[False] = False
) -> list[tuple[str, dict[str, Any]]]: ...
@overload
def parse_tool_calling(
    message: AIMessage, first_tool_call_only: Literal[True]
) -> tuple[str, dict[str, Any]]: ...
@overload
def parse_tool_calling(
    message: AIMessage, first_tool_call_only: bool
) -> list[tuple[str, dict[str, Any]]] | tuple[str, dict[str, Any]]: ...
def parse_tool_calling(
    message: AIMessage, first_tool_call_only: bool = False
) -> list[tuple[str, dict[str, Any]]] | tuple[str, dict[str, Any]]:
    """Return the message's tool calls as a list of `(name, args)`, or the first pair alone.

    The entries of `message.tool_calls` come first, in order, then any `tool_call` content blocks
    that do not repeat one of them. Call ids are left out, and so are calls whose arguments did
    not parse.

    Raises `ValueError` when there is no call to return. If the message has only calls whose
    arguments did not parse, the error says so.
    """
    pairs = [(call["name"], call["args"]) for call in _parsed_calls(message)]
    if pairs:
        return pairs[0] if first_tool_call_only else pairs
    if unparsed := [*message.invalid_tool_calls, *_unparsed_blocks(message)]:
        names = ", ".join(dict.fromkeys(call.get("name") or "(no name)" for call in unparsed))
        raise ValueError(
            f"The message has only tool calls whose arguments did not parse: {names}. "
            "Answer each with an error result, so that the model can try again."
        )
    raise ValueError("No tool call found in the message. Check has_tool_calling(message) first.")


def _parsed_calls(message: AIMessage) -> list[Mapping[str, Any]]:
    calls: list[Mapping[str, Any]] = [*message.tool_calls]
    # Each entry cancels one block at most: two identical calls without ids are still two calls.
    unmatched = calls.copy()
    for block in filter(_is_parsed, _call_blocks(message)):
        twin = next((call for call in unmatched if _same_call(call, block)), None)
        if twin is None:
            calls.append(block)
        else:
            unmatched.remove(twin)
    return calls


def _unparsed_blocks(message: AIMessage) -> list[Mapping[str, Any]]:
    return [block for block in _call_blocks(message) if not _is_parsed(block)]


def _call_blocks(message: AIMessage) -> list[Mapping[str, Any]]:
    # Not content_blocks, which mixes in copies of tool_calls.
    return [
        block
        for block in message.content
        if isinstance(block, dict) and block.get("type") in ("tool_call", "invalid_tool_call")
    ]


def _is_parsed(block: Mapping[str, Any]) -> bool:
    return block["type"] == "tool_call" and "name" in block and isinstance(block.get("args"), dict)


def _same_call(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    if one.get("id") and other.get("id"):
        return bool(one["id"] == other["id"])
    return (one["name"], one["args"]) == (other["name"], other["args"])
