"""What stands between a model's reply and a tool: route, parse, validate, authorize."""

import json
from collections.abc import Collection, Iterator

from langchain_core.messages import AIMessage
from langchain_core.messages.tool import invalid_tool_call, tool_call
from pydantic import ValidationError

from courseapp.engine.runtime import events as ev
from courseapp.engine.runtime import shop
from courseapp.engine.runtime.config import Config, ToolConfig
from courseapp.engine.runtime.toolbox import shop_tool
from courseapp.engine.schemas import argument_problems
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.findings import format_path
from courseapp.engine.wire.transcript import Call, JSONObject, Reply, Stop
from courseapp.tool_calling import has_tool_calling, parse_tool_calling

_UNUSABLE: dict[Stop, tuple[ev.StopReason, str]] = {
    "length": ("truncated", "cut off by the token limit: run nothing, even a call that parses"),
    "bad-call": ("bad-call", "the provider could not finish a call: discard the reply and resend"),
    "refusal": ("declined", "the model declined: run nothing, do not resend, and tell the user"),
}


def check_reply(reply: Reply, open_ids: Collection[str], config: Config) -> Iterator[ev.Event]:
    """Yield each gate's outcome, and an error result for each call that fails one."""
    calls = [call for call in reply.message.calls if call.id in open_ids]
    message = _as_ai_message(reply.message.text, calls)
    route = _route(message)
    yield route
    if reply.stop in _UNUSABLE:
        reason, verdict = _UNUSABLE[reply.stop]
        yield _checked("finish", None, "check_stop_reason", repr(reply.stop), verdict, passed=False)
        yield ev.Stopped(reason=reason)
    elif not calls:
        yield ev.Stopped(reason="answered")
    else:
        parsed = _pair_with_ids(message) if route.passed else {}
        checks = [_check_call(call, parsed.get(call.id), route.given, config) for call in calls]
        for gates in checks:
            yield from gates
        for call, gates in zip(calls, checks, strict=True):
            if not (gates[-1].passed or config.manual):
                text = f"Error: {gates[-1].returned}"
                yield ev.ResultAdded(
                    call_id=call.id or "", name=call.name, text=text, is_error=True
                )


def admit(call_id: str, name: str, args: JSONObject, config: Config) -> list[ev.Checked]:
    """Validate, then authorize. The list ends at the first gate that fails."""
    tool = config.offered.get(name)
    if tool is None:
        known = ", ".join(config.offered) or "none"
        problem = f"unknown tool {name}. The available tools are: {known}."
        return [_checked("validate", call_id, "tools.get", repr(name), problem, passed=False)]
    helper = "model_validate" if shop_tool(tool) else "jsonschema.validate"
    if problems := _argument_problems(tool, args):
        problem = f"invalid arguments for {name}: {'; '.join(problems)}. Correct them and retry."
        return [_checked("validate", call_id, helper, repr(args), problem, passed=False)]
    reason = shop.forbidden(config.user, args) if shop_tool(tool) else None
    given = f"{config.user!r}, {name!r}, {args!r}"
    verdict = f"not allowed: {reason}" if reason else "allowed"
    return [
        _checked("validate", call_id, helper, repr(args), "valid", passed=True),
        _checked("authorize", call_id, "authorize", given, verdict, passed=not reason),
    ]


def _as_ai_message(text: str, calls: list[Call]) -> AIMessage:
    """Build the message that a LangChain chat model would return."""
    message = AIMessage(content=text)
    for call in calls:
        if isinstance(args := jsontext.structure(call.arguments), dict):
            message.tool_calls.append(tool_call(name=call.name, args=args, id=call.id))
        else:
            message.invalid_tool_calls.append(
                invalid_tool_call(name=call.name, args=call.arguments, id=call.id)
            )
    return message


def _route(message: AIMessage) -> ev.Checked:
    fields = [f"tool_calls={[call['name'] for call in message.tool_calls]}"]
    if message.invalid_tool_calls:
        fields += [f"invalid_tool_calls={[call['name'] for call in message.invalid_tool_calls]}"]
    found = has_tool_calling(message)
    given = f"AIMessage({', '.join(fields)})"
    return _checked("route", None, "has_tool_calling", given, str(found), passed=found)


def _pair_with_ids(message: AIMessage) -> dict[str | None, tuple[str, JSONObject]]:
    # The helper gives names and arguments in the message's order, and leaves the ids to us.
    ids = [call["id"] for call in message.tool_calls]
    return dict(zip(ids, parse_tool_calling(message), strict=True))


def _check_call(
    call: Call, parsed: tuple[str, JSONObject] | None, message: str, config: Config
) -> list[ev.Checked]:
    if parsed is None:
        given = repr(call.arguments)
        problem = (
            f"the arguments for {call.name} are not valid JSON: {ev.clip(call.arguments, 200)} "
            "Send one object and retry."
        )
        return [_checked("parse", call.id, "json.loads", given, problem, passed=False)]
    parse = _checked("parse", call.id, "parse_tool_calling", message, repr(parsed), passed=True)
    return [parse] if config.manual else [parse, *admit(call.id or "", *parsed, config)]


def _argument_problems(tool: ToolConfig, args: JSONObject) -> list[str]:
    built_in = shop_tool(tool)
    if built_in is None:
        return [str(problem) for problem in argument_problems(json.loads(tool.parameters), args)]
    try:
        built_in.arguments.model_validate(args)
    except ValidationError as error:
        # A union fails once for each member, and "should be None" would mislead.
        firsts: dict[str, str] = {}
        for item in error.errors():
            firsts.setdefault(format_path(item["loc"][:1]), item["msg"])
        return [f"{name}: {message}" for name, message in firsts.items()]
    return []


def _checked(
    gate: ev.Gate, call_id: str | None, helper: str, given: str, returned: str, *, passed: bool
) -> ev.Checked:
    return ev.Checked(
        gate=gate,
        call_id=call_id,
        helper=helper,
        given=ev.clip(given),
        returned=ev.clip(returned),
        passed=passed,
    )
