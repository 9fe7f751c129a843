"""Ways to break a sound request in place. One that does not fit raises `IndexError`."""

import json
from collections.abc import Callable
from copy import deepcopy
from random import Random

from courseapp.engine.runtime import tampering
from courseapp.engine.runtime.events import Tamper
from courseapp.engine.wire.transcript import (
    Call,
    Message,
    Reasoning,
    Request,
    Result,
    Text,
    ToolChoice,
)

Break = Callable[[Request, Random], None]


def tampered(*actions: Tamper) -> Break:
    """Make a break from the playground's own, aimed at any turn's calls."""

    def apply(request: Request, dice: Random) -> None:
        messages = request.messages
        ends = [at for at, message in enumerate(messages, 1) if message.results]
        ends = [at for at in ends if at == len(messages) or not messages[at].results]
        end = dice.choice(ends)
        action = dice.choice(actions)
        if (event := tampering.plan(action, messages[:end])) is None:
            raise IndexError("too few results")
        request.messages = tampering.apply(event, messages[:end]) + messages[end:]

    return apply


def lose_call(request: Request, dice: Random) -> None:
    """Leave out one turn's calls, or trim the history to just after the first turn's."""
    turns = [at for at, message in enumerate(request.messages) if message.calls]
    if dice.random() < 0.3:
        del request.messages[: turns[0] + 1]
    else:
        del request.messages[dice.choice(turns)]


def repeat_result(request: Request, dice: Random) -> None:
    at = dice.choice([at for at, message in enumerate(request.messages) if message.results])
    request.messages.insert(at, deepcopy(request.messages[at]))


def share_id(request: Request, dice: Random) -> None:
    first, second = dice.choice(
        [message.calls for message in request.messages if len(message.calls) == 2]
    )
    _rename(request, second, first.id or "")


def drop_id(request: Request, dice: Random) -> None:
    dice.choice(_results(request)).call_id = None


def borrow_id(request: Request, dice: Random) -> None:
    """Give a call the kind of id that another server, or a home-made runtime, would."""
    call = dice.choice(_calls(request))
    long_one = f"{call.id}__thought__{dice.getrandbits(256):064x}"
    _rename(request, call, dice.choice([f"functions.{call.name}:0", f"{call.id}|1", long_one]))


def garble_arguments(request: Request, dice: Random) -> None:
    call = dice.choice(_calls(request))
    text = call.arguments
    call.arguments = dice.choice([text[:-3], text * 2, json.dumps(text), repr(call.args)])


def mistype_arguments(request: Request, dice: Random) -> None:
    dice.choice(_calls(request)).mistyped = True


def mistype_result(request: Request, dice: Random) -> None:
    result = dice.choice(_results(request))
    result.content, result.mistyped = [Text(text=json.dumps({"value": result.text}))], True


def drop_reasoning(request: Request, dice: Random) -> None:
    turns = [message for message in request.messages if message.calls]
    # An earlier turn keeps its state, so that the loss can be seen.
    if len(turns) < 2:
        raise IndexError("too few turns")
    turns[-1].parts = [part for part in turns[-1].parts if not isinstance(part, Reasoning)]


def empty_calls(request: Request, dice: Random) -> None:
    answers = (
        message for message in request.messages if message.role == "assistant" and not message.calls
    )
    dice.choice(list(answers)).empty_calls = True


def lose_output(request: Request, dice: Random) -> None:
    lost = ["None", "undefined", "[object Promise]", "<coroutine object run_tool at 0x7f3a9c1e>"]
    dice.choice(_last_results(request)).content = [Text(text=dice.choice(lost))]


def swap_outputs(request: Request, dice: Random) -> None:
    """Swap two outputs and not their ids, which misleads a model that pairs by position too."""
    results = _last_results(request)
    results[0].content, results[1].content = results[1].content, results[0].content


def reuse_output(request: Request, dice: Random) -> None:
    """Answer the second call with the first one's output, as a cache keyed by name would."""
    results = _last_results(request)
    results[1].content = results[0].content


def misname_tool(request: Request, dice: Random) -> None:
    used = {call.name for call in _calls(request)}
    used.update(request.tool_choice.names if request.tool_choice else ())
    tool = dice.choice([tool for tool in request.functions if tool.name not in used])
    name = tool.name
    tool.name = dice.choice([f"mcp.{name}", name.replace("_", " "), f"team/{name}"])


def repeat_tool(request: Request, dice: Random) -> None:
    twin = deepcopy(request.functions[0])
    twin.description = request.functions[1].description
    request.tools.append(twin)


def spoil_schema(request: Request, dice: Random) -> None:
    schema = dice.choice(request.functions).schema
    [name] = schema["properties"]
    if dice.random() < 0.5:
        schema["required"] = name
    else:
        schema["properties"][name]["type"] = dice.choice(["str", "text"])


def loosen_strict_schema(request: Request, dice: Random) -> None:
    schema = dice.choice([tool for tool in request.functions if tool.strict]).schema
    if dice.random() < 0.5:
        del schema["additionalProperties"]
    else:
        schema["properties"]["note"] = {"type": "string"}


def choose_undeclared(request: Request, dice: Random) -> None:
    first, _, rest = dice.choice(request.functions).name.partition("_")
    name = dice.choice([first + rest.title(), f"{first}-{rest}", f"{first}_{rest}s"])
    request.tool_choice = ToolChoice(mode="required", names=[name])


def _calls(request: Request) -> list[Call]:
    return [part for part in request.parts() if isinstance(part, Call)]


def _results(request: Request) -> list[Result]:
    return [part for part in request.parts() if isinstance(part, Result)]


def _last_results(request: Request) -> list[Result]:
    last: Message = [message for message in request.messages if message.calls][-1]
    return _results(request)[-len(last.calls) :]


def _rename(request: Request, call: Call, new_id: str) -> None:
    for result in _results(request):
        if result.call_id == call.id:
            result.call_id = new_id
    call.id = new_id
