"""Decode, adapt and encode; then read the outcome back, to see what the target did not keep."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from courseapp.engine.wire.codec.fields import spelling_in
from courseapp.engine.wire.codec.turns import effort
from courseapp.engine.wire.convert.history import adapt_history, describe
from courseapp.engine.wire.convert.losses import Loss, Losses
from courseapp.engine.wire.convert.unread import unread_fields, watch
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.transcript import JSONObject, Opaque, Path, Request, Result, Text


@dataclass(frozen=True, slots=True)
class Conversion:
    body: JSONObject
    losses: list[Loss]
    # The errors that the target finds in the converted body, whether or not the source had them.
    refusals: list[Finding] = field(default_factory=list)


def convert(
    body: JSONObject,
    source: Dialect,
    target: Dialect,
    *,
    model: str | None = None,
    declarations: bool = True,
) -> Conversion:
    """Return the body in the target dialect. Raises `DecodeError` if it is not the source's.

    `model` and `declarations` are as for `repair`.
    """
    request = source.decode_request(body)
    model = request.model or model
    if source.id == target.id:
        return Conversion(body, [], _errors(replace(request, model=model), target, declarations))
    losses = Losses()
    if model and source.vendor != target.vendor and not model.startswith("mock"):
        losses.add(
            (),
            f"Change the model: {model:.80} is its name on {source.vendor}, not {target.vendor}.",
        )
    settings = _portable_settings(body, source, target)
    left_behind = _unread(body, source, [path for path, _ in settings.values()])

    adapt_history(request, source, target, losses)
    _adapt_tools(request, source, losses)
    _drop_server_history(request, losses)
    converted = target.encode_request(request)
    for name, (_, value) in settings.items():
        _put(converted, target.settings[name], value)

    kept = target.decode_request(converted)
    for message in _changed_settings(request, kept, target):
        losses.add((), message)
    for path, message in _changed_nodes(request, kept, target.short_label):
        losses.add(path, message)
    for path in left_behind:
        losses.add(path, f"The field `{path[-1]!s:.60}` was not converted.")
    refusals = _errors(kept, target, declarations)
    for finding in refusals:
        losses.add((), f"{target.short_label} will refuse this. {finding.explanation}")
    return Conversion(converted, losses.as_list(), refusals)


def _errors(request: Request, dialect: Dialect, declarations: bool) -> list[Finding]:
    findings = check(request, dialect, declarations=declarations)
    return [finding for finding in findings if finding.severity == "error"]


def _unread(body: JSONObject, source: Dialect, carried: list[Path]) -> list[Path]:
    watched = watch(body)
    request = source.decode_request(watched)
    inner = [
        part for result in request.parts() if isinstance(result, Result) for part in result.content
    ]
    # These are carried or dropped whole, so the fields inside them are not ours to list.
    whole = [
        node.path
        for node in (*request.parts(), *inner, *request.tools)
        if isinstance(node, Opaque) or (isinstance(node, Text) and not node.native)
    ]
    return list(unread_fields(watched, {*whole, *carried}))


def _adapt_tools(request: Request, source: Dialect, losses: Losses) -> None:
    for tool in request.tools:
        if isinstance(tool, Opaque):
            losses.add(tool.path, f"{describe(tool)} was dropped: it is the provider's own tool.")
        elif tool.misshapen and not tool.name:
            losses.add(
                tool.path, "The declaration was dropped: it is in no shape that can be read."
            )
        else:
            tool.schema, tool.misshapen = source.json_schema(tool), False
    request.tools = [tool for tool in request.functions if not tool.misshapen]


def _drop_server_history(request: Request, losses: Losses) -> None:
    if request.previous_response_id or request.conversation:
        losses.add((), "The earlier history is stored by the provider. Write it out in full.")
        request.previous_response_id = request.conversation = None


def _changed_settings(request: Request, kept: Request, target: Dialect) -> Iterator[str]:
    name = target.short_label
    if request.model and not kept.model:
        yield f"{name} takes the model in the URL: {target.url_path('MODEL')}."
    if not kept.model and "model" in target.required_fields:
        yield f"The body names no model, and {name} needs one."
    if request.stream and not kept.stream:
        yield f"{name} streams by URL: {target.url_path('MODEL', stream=True)}."
    if request.max_tokens is None and kept.max_tokens:
        yield f"{name} needs a token limit, so it was set to {kept.max_tokens}."
    if request.parallel is False and kept.parallel is not False:
        yield f"{name} has no way here to turn parallel calls off."
    if request.store is not None and kept.store is None:
        yield f"{name} has no `store` setting."
    if request.reasoning != kept.reasoning and effort(request) != "none":
        change = f"`{request.reasoning!s:.40}` became `{kept.reasoning!s:.40}`"
        yield f"The reasoning setting {change}, the nearest that {name} has."


def _changed_nodes(request: Request, kept: Request, name: str) -> Iterator[tuple[Path, str]]:
    if (choice := request.tool_choice) and choice != kept.tool_choice:
        wish = "forbid calls" if choice.mode == "none" else "make this choice of tools"
        yield choice.path, f"{name} cannot {wish}. Declare only the tools that may be called."
    output, kept_output = request.output_format, kept.output_format
    if output and not kept_output:
        yield output.path, f"{name} has no JSON mode without a schema. Give it one."
    elif output and kept_output and kept_output.name and not output.name:
        yield output.path, f"{name} enforces the output's schema only with `strict: true`."
    for tool, same in zip(request.functions, kept.functions, strict=True):
        if tool.strict and not same.strict:
            yield tool.path, f"{name} has no `strict` flag."
    late = [message for message in request.messages[1:] if message.role == "system"]
    if not any(message.role == "system" for message in kept.messages[1:]):
        for message in late:
            yield message.path, f"The system message joined {name}'s one system prompt, at the top."


def _portable_settings(
    body: JSONObject, source: Dialect, target: Dialect
) -> dict[str, tuple[Path, Any]]:
    """Return the path and value of each setting in the body that the target has too."""
    found: dict[str, tuple[Path, Any]] = {}
    for name, keys in source.settings.items():
        path: Path = ()
        value: Any = body
        for key in keys:
            spelled = spelling_in(value or {}, str(key))
            path, value = (*path, spelled), (value or {}).get(spelled)
        if value is not None and name in target.settings:
            found[name] = path, [value] if name == "stop" and isinstance(value, str) else value
    return found


def _put(body: JSONObject, path: Path, value: object) -> None:
    for key in path[:-1]:
        body = body.setdefault(str(key), {})
    body[str(path[-1])] = value
