"""The checks that only Gemini needs."""

from collections.abc import Iterator

from courseapp.engine.providers import models
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.codec.fields import spelling_in
from courseapp.engine.wire.findings import Edit, Fault
from courseapp.engine.wire.profile import MOCK_REASONING_MODEL
from courseapp.engine.wire.transcript import Call, Opaque, Request, Result

_SEARCH = "googleSearch"


def signs_calls(request: Request) -> bool:
    model = request.model or ""
    return model.endswith(MOCK_REASONING_MODEL) or model in models.NEED_SIGNATURES


def empty_parts(request: Request) -> Iterator[Fault]:
    for part in request.parts():
        if isinstance(part, Opaque) and part.value == {}:
            yield Fault("empty-text-block/no-data", part)


def unnamed_responses(request: Request) -> Iterator[Fault]:
    names: dict[str | None, str] = {}
    for part in request.parts():
        if isinstance(part, Call) and part.id:
            names[part.id] = part.name
        elif isinstance(part, Result) and not (part.name or part.misshapen):
            if (raw := part.native.get("gemini")) is None:
                continue
            below = (spelling_in(raw, "functionResponse"), "name")
            name = names.get(part.call_id)
            edit = Edit(f"Named the response of {name}.", below, name) if name else None
            yield Fault("wrong-result-shape/no-name", part, below, part.call_id, edit=edit)


def stray_references(request: Request) -> Iterator[Fault]:
    """Yield a fault for a `$ref` in a response that names none of the response's own parts."""
    for part in request.parts():
        if not isinstance(part, Result) or '"$ref"' not in part.text:
            continue
        if part.mistyped or part.misshapen or (raw := part.native.get("gemini")) is None:
            continue
        holder = raw[key := spelling_in(raw, "functionResponse")]
        names = set(_strings_under(holder.get("parts"), "displayName", "display_name"))
        if strays := [
            ref for ref in _strings_under(holder["response"], "$ref") if ref not in names
        ]:
            below = (key, "response")
            as_text = {"error" if part.is_error else "output": jsontext.dump(holder["response"])}
            edit = Edit("Wrote a response that holds a schema as JSON text.", below, as_text)
            # Any other reference may be to a file that was meant to be attached.
            is_schema = not names and all("#" in ref for ref in strays)
            fault, details = "result-wrong-type/reference", {"ref": strays[0]}
            yield Fault(fault, part, below, part.call_id, details, edit if is_schema else None)


def _strings_under(value: object, *keys: str) -> Iterator[str]:
    waiting = [value]
    while waiting:
        if isinstance(node := waiting.pop(), dict):
            yield from (node[key] for key in keys if isinstance(node.get(key), str))
            waiting += node.values()
        elif isinstance(node, list):
            waiting += node


def setting_faults(request: Request) -> Iterator[Fault]:
    """Yield a fault for a setting that needs functions, or that cannot go with them."""
    if request.functions:
        if request.output_format and request.model in models.REFUSE_JSON_WITH_TOOLS:
            details = {"model": request.model}
            yield Fault(
                "incompatible-with-tools/json-output", request.output_format, details=details
            )
        for tool in request.tools:
            is_search = isinstance(tool, Opaque) and spelling_in(tool.value, _SEARCH) in tool.value
            if is_search and not _shows_server_calls(request):
                yield Fault("incompatible-with-tools/search", tool)
    elif request.tools and (choice := request.tool_choice) and not _shows_server_calls(request):
        edit = Edit("Removed the function calling config: there are no functions.", ())
        yield Fault("missing-tools/config", choice, edit=edit if choice.mode == "auto" else None)


def _shows_server_calls(request: Request) -> bool:
    """Return whether the flag is set that lets a config stand beside built-in tools alone."""
    body = request.native.get("gemini", {})
    config = body.get(spelling_in(body, "toolConfig")) or {}
    return bool(config.get(spelling_in(config, "includeServerSideToolInvocations")))
