"""Checks on each call and result by itself."""

from collections.abc import Iterator

from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.foreign import is_media
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.transcript import Call, JSONObject, Opaque, Request, Result


def value_faults(request: Request, dialect: Dialect) -> Iterator[Fault]:
    call_ids: set[str | None] = set()
    # A bad name that is also declared is reported once, at its declaration.
    sound_names = {tool.name for tool in request.functions if tool.name}
    for message in request.messages:
        if message.empty_calls and not message.calls:
            yield Fault("empty-tool-calls", message, ("tool_calls",))
        for part in message.parts:
            if isinstance(part, Call):
                call_ids.add(part.id)
                if message.role != "assistant":
                    details = {"name": part.name}
                    yield Fault("wrong-call-shape/role", part, (), part.id or None, details)
                yield from _call_faults(part, dialect)
                if part.name not in sound_names:
                    yield from _name_faults(part, dialect, sound_names)
            elif isinstance(part, Result):
                yield from _result_faults(part, dialect, id_judged=part.call_id in call_ids)


def encoded_twice(arguments: str) -> str | None:
    """Return the JSON object inside arguments that are a JSON string, if there is one."""
    try:
        inner = jsontext.load(arguments)
    except jsontext.JSONTextError:
        return None
    return inner if isinstance(inner, str) and isinstance(jsontext.structure(inner), dict) else None


def _name_faults(call: Call, dialect: Dialect, sound_names: set[str]) -> Iterator[Fault]:
    spelling = dialect.profile.call_names
    if call.name and not spelling.fault(call.name):
        sound_names.add(call.name)
        return
    key = "invalid-call-name" if call.name else "invalid-call-name/empty"
    details = {"name": call.name, "limits": spelling}
    yield Fault(key, call, dialect.profile.fields.call_name, call.id or None, details)


def _call_faults(call: Call, dialect: Dialect) -> Iterator[Fault]:
    fields, spelling = dialect.profile.fields, dialect.profile.call_ids
    if call.misshapen:
        # The provider cannot read it, so it can fault nothing inside it.
        yield Fault("wrong-call-shape", call, (), call.id or None, {"name": call.name})
        return
    if not call.id:
        yield Fault("missing-call-id/call", call, fields.call_id, details={"name": call.name})
    elif fault := spelling.fault(call.id):
        key = "invalid-call-id/length" if fault == "length" else "invalid-call-id"
        yield Fault(
            key, call, fields.call_id, call.id, {"length": len(call.id), "limits": spelling}
        )
    if problem := _arguments_problem(call, dialect):
        yield Fault(problem, call, fields.arguments, call.id or None, {"name": call.name})


def _arguments_problem(call: Call, dialect: Dialect) -> str | None:
    if not dialect.string_arguments:
        return "arguments-wrong-type/object" if call.mistyped else None
    if call.mistyped:
        return "arguments-wrong-type/string" if call.args is None else "arguments-wrong-type"
    if call.args is not None:
        return None
    if not call.arguments.strip():
        return "malformed-arguments/empty"
    return "malformed-arguments/twice" if encoded_twice(call.arguments) else "malformed-arguments"


def _result_faults(result: Result, dialect: Dialect, *, id_judged: bool) -> Iterator[Fault]:
    fields, spelling = dialect.profile.fields, dialect.profile.call_ids
    call_id = result.call_id or None
    if result.misshapen:
        yield Fault("wrong-result-shape", result, (), call_id)
        return
    if call_id is None:
        yield Fault("missing-call-id", result, fields.result_id)
    elif not id_judged and spelling.fault(call_id):
        yield Fault(
            "invalid-call-id/result", result, fields.result_id, call_id, {"limits": spelling}
        )
    if result.mistyped:
        yield Fault("result-wrong-type", result, fields.payload, call_id)
    elif strays := _stray_parts(result, dialect):
        yield _stray_part_fault(result, strays, dialect)
    elif result.is_error and not any(isinstance(p, Opaque) or p.text for p in result.content):
        yield Fault("result-wrong-type/empty-error", result, fields.payload, call_id)


def _stray_parts(result: Result, dialect: Dialect) -> list[JSONObject]:
    """Return the objects in a result that have a `type` and are no part that the API takes."""
    if (allowed := dialect.profile.result_parts) is None:
        return []
    objects = (part.value for part in result.content if isinstance(part, Opaque))
    return [raw for raw in objects if allowed.get(raw.get("type")) not in raw]


def _stray_part_fault(result: Result, strays: list[JSONObject], dialect: Dialect) -> Fault:
    below, call_id = dialect.profile.fields.payload, result.call_id or None
    if media := next(filter(is_media, strays), None):
        return Fault("result-wrong-type/media", result, below, call_id, {"kind": media["type"]})
    edit = None
    if (raw := result.native.get(dialect.id)) and not any(map(is_media, raw[str(below[0])])):
        as_text = jsontext.dump(raw[str(below[0])])
        edit = Edit("Wrote a result's list, unchanged, as JSON text.", below, as_text)
    details = {"kind": strays[0].get("type")}
    return Fault("result-wrong-type/records", result, below, call_id, details, edit)
