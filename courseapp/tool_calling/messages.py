"""Find the tool calls in a model's message."""

from typing import Any, Literal, overload

from langchain_core.messages import AIMessage, BaseMessage

from courseapp.tool_calling.content_blocks import FoundCall, calls_in_content


def has_tool_calling(message: BaseMessage) -> bool:
    """Say whether the message holds at least one tool call whose arguments parsed.

    Looks in `message.tool_calls` and in the content: at standard `tool_call` blocks, and at a
    provider's own, such as Anthropic's `tool_use`. It never looks at the stop reason. A call in
    `message.invalid_tool_calls` does not count, though the provider still expects a result for it.

    It is false for a human, tool or system message.
    """
    return any(map(_is_parsed, _calls(message)))


@overload
def parse_tool_calling(
    message: BaseMessage, first_tool_call_only: Literal[False] = False
) -> list[tuple[str, dict[str, Any]]]: ...
@overload
def parse_tool_calling(
    message: BaseMessage, first_tool_call_only: Literal[True]
) -> tuple[str, dict[str, Any]]: ...
@overload
def parse_tool_calling(
    message: BaseMessage, first_tool_call_only: bool
) -> list[tuple[str, dict[str, Any]]] | tuple[str, dict[str, Any]]: ...
def parse_tool_calling(
    message: BaseMessage, first_tool_call_only: bool = False
) -> list[tuple[str, dict[str, Any]]] | tuple[str, dict[str, Any]]:
    """Return the message's tool calls as a list of `(name, args)`, or the first pair alone.

    The entries of `message.tool_calls` come first, in order, then any calls in the content
    that do not repeat one of them. Call ids are left out, and so are calls whose arguments did
    not parse.

    Raises `ValueError` when there is no call to return. If the message has only calls whose
    arguments did not parse, the error says so.
    """
    calls = _calls(message)
    pairs = [(call["name"], call["args"]) for call in calls if _is_parsed(call)]
    if pairs:
        return pairs[0] if first_tool_call_only else pairs
    if calls:
        names = ", ".join(dict.fromkeys(call.get("name") or "(no name)" for call in calls))
        raise ValueError(
            f"The message has only tool calls whose arguments did not parse: {names}. "
            "Answer each with an error result, so that the model can try again."
        )
    raise ValueError("No tool call found in the message. Check has_tool_calling(message) first.")


def _calls(message: BaseMessage) -> list[FoundCall]:
    """Every call once, whether or not its arguments parsed."""
    if isinstance(message, BaseMessage) and not isinstance(message, AIMessage):
        return []
    unparsed = ({**call, "args": None} for call in message.invalid_tool_calls)
    calls: list[FoundCall] = [*message.tool_calls, *unparsed]
    # Each entry cancels one block at most: two identical calls without ids are still two calls.
    unmatched = calls.copy()
    for block in calls_in_content(message):
        twin = next((call for call in unmatched if _same_call(call, block)), None)
        if twin is None:
            calls.append(block)
        else:
            unmatched.remove(twin)
    return calls


def _is_parsed(call: FoundCall) -> bool:
    return call.get("name") is not None and isinstance(call.get("args"), dict)


def _same_call(one: FoundCall, other: FoundCall) -> bool:
    if one.get("id") and other.get("id"):
        return bool(one["id"] == other["id"])
    return (one.get("name"), one.get("args")) == (other.get("name"), other.get("args"))
