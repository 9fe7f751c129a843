"""A good call, spoiled in the way that a model's name asks for."""

import json
from dataclasses import replace

from courseapp.engine.mock.reading.declarations import ToolSketch
from courseapp.engine.schemas import argument_problems
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import Call

_OTHER_VERBS = {"get": "lookup", "lookup": "get", "search": "find"}


def with_broken_json(call: Call) -> Call:
    """Add a trailing comma, which a strict parser refuses."""
    return replace(call, arguments=f"{call.arguments[:-1]},}}")


def with_bad_arguments(call: Call, tool: ToolSketch) -> Call:
    """Break the schema with a wrong type, or else a missing key, or else an extra one."""
    args = call.args or {}
    retyped = [{**args, key: _retyped(args[key])} for key in list(args)[:5]]
    missing = [{k: v for k, v in args.items() if k != key} for key in list(args)[:5]]
    unasked = [{**args, field.path[0]: [None]} for field in tool.fields[:5]]
    extra = {**args, "verbose": True}
    candidates = (*retyped, *missing, *unasked)
    bad = next((tried for tried in candidates if argument_problems(tool.schema, tried)), extra)
    return replace(call, arguments=jsontext.dump(bad))


def with_unknown_name(call: Call, declared: set[str]) -> Call:
    """Rename the call to a similar name that is not declared."""
    verb, _, rest = call.name.partition("_")
    name = f"{_OTHER_VERBS[verb]}_{rest}" if rest and verb in _OTHER_VERBS else call.name
    number = 2
    while name in declared:
        name, number = f"{call.name[:56]}_v{number}", number + 1
    return replace(call, name=name)


def cut_point(arguments: str) -> int:
    """Return an index inside the last value, where a cut does the most harm: 12 for 120."""
    return max(len(arguments.rstrip('"]}')) - 1, 1)


def _retyped(value: object) -> object:
    if not isinstance(value, str):
        return json.dumps(value)
    return int(value) if value.isascii() and value.isdigit() and len(value) < 16 else [value]
