"""Judging one request: which dialect and server it is for, and what they would find in it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import unquote

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.reading import Found, UnreadableInput, google, ollama
from courseapp.engine.inspection.reading.errors import UNKNOWN_FORMAT
from courseapp.engine.inspection.reading.formats import Reader, langchain, reader_of, strands
from courseapp.engine.inspection.reading.formats.history import objects
from courseapp.engine.inspection.unread import count_provider_run, unread_parts
from courseapp.engine.providers import DIALECTS, recognise
from courseapp.engine.providers.servers import SERVERS, guess_server
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError
from courseapp.engine.wire.rules import examine
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.server import Server
from courseapp.engine.wire.transcript import Call, Result

_URL_PATH = re.compile(r"/[\w.%:/-]{4,400}")
_MAX_PATHS = 50


class Ambiguous(UnreadableInput):
    def __init__(self, dialects: list[Dialect]) -> None:
        names = " and ".join(dialect.label for dialect in dialects)
        super().__init__(
            f"The dialect is ambiguous: this fits {names} equally well, and their findings differ. "
            "Say which one it is."
        )
        self.dialects = dialects


@dataclass(frozen=True, slots=True)
class Destination:
    """What is known of where a request was going, apart from its body."""

    dialect: Dialect | None
    server: Server | None
    # The URLs seen near it, last first and without their schemes.
    urls: list[str]
    # By id, the dialects whose paths are among them, with the model that each path names.
    routes: dict[str, str | None]

    @classmethod
    def of(cls, around: str, dialect: Dialect | None, server: Server | None) -> Self:
        paths = _URL_PATH.findall(around)[: -_MAX_PATHS - 1 : -1]
        routes: dict[str, str | None] = {}
        for path in map(unquote, paths):
            # A base URL may be anything, or be cut off.
            tails = [path[at:] for at, character in enumerate(path) if character == "/"]
            for tail in (*tails, f"/v1{path}"):
                for each in DIALECTS.values():
                    if route := each.route(tail):
                        routes.setdefault(each.id, route.model)
        return cls(dialect, server, [path for path in paths if path.startswith("//")], routes)


def judge_request(found: Found, destination: Destination) -> Inspection:
    items = found.value if found.kind == "history" else found.value.get("messages")
    reader = reader_of(items)
    # A body that names its model was sent as it is, so another shape in it is a fault.
    model_key = "modelId" if reader is strands else "model"
    is_sent = found.kind == "body" and model_key in found.value
    if reader and (reader is langchain or not is_sent):
        return _judge_history(found, items, reader, destination)
    if found.kind == "body" and google.is_arguments(found.value):
        inspection = _judge_wire(Found("body", google.as_body(found.value)), destination)
        inspection.notes.append("These are an SDK's arguments, shown as the body that it sends.")
        return inspection
    inspection = _judge_wire(found, destination)
    if not (destination.dialect or destination.server or destination.routes):
        _require_a_known_api(inspection)
    return inspection


def _require_a_known_api(inspection: Inspection) -> None:
    """Raise `UnreadableInput` where the findings would only say that this is some other format."""
    otherwise = f"If it is sent to {inspection.dialect.label} as it is, name that dialect."
    parts = [part for part in inspection.request.parts() if isinstance(part, Call | Result)]
    items = objects(inspection.body.get(inspection.dialect.history_key))
    is_foreign = all(part.misshapen for part in parts) and not any("tool_calls" in m for m in items)
    if inspection.bare and inspection.calls and is_foreign:
        raise UnreadableInput(f"{UNKNOWN_FORMAT} {otherwise}")
    server = inspection.dialect.server
    may_be_local = server.id == "compatible" if server else inspection.request.model is None
    if may_be_local and ollama.claims(inspection.body):
        raise UnreadableInput(
            "This is in the format of Ollama's own API, `/api/chat`, whose rules are not known "
            f"here: it takes arguments as an object and needs no ids. {otherwise}"
        )


def _judge_wire(found: Found, destination: Destination) -> Inspection:
    named, server = destination.dialect, destination.server
    fitting = [named] if named else recognise(found.value)
    routed = [dialect for dialect in fitting if dialect.id in destination.routes]
    if not (named or routed) and (taken := _taken_at_its_url(found, destination)):
        return taken
    fitting = routed or fitting
    fitting = [
        dialect for dialect in fitting if server and dialect.id in server.profiles
    ] or fitting
    readings, problems = [], []
    for dialect in fitting:
        try:
            readings.append(_read_as(found, dialect, destination))
        except DecodeError as error:
            problems.append(_not_valid(dialect, error))
    if not readings:
        raise problems[0]
    readings = [reading for reading in readings if not reading.unread] or readings[:1]
    verdicts = {frozenset((f.rule, f.call_id, f.severity) for f in r.findings) for r in readings}
    if len(verdicts) > 1:
        raise Ambiguous([reading.dialect for reading in readings])
    if others := ", ".join(reading.dialect.label for reading in readings[1:]):
        readings[0].notes.append(f"It also fits {others}, with the same findings.")
    if not named and any(finding.rule == "wrong-tool-shape" for finding in readings[0].findings):
        readings[0].notes.append("If this goes to a gateway with another API, name that dialect.")
    return readings[0]


def _taken_at_its_url(found: Found, destination: Destination) -> Inspection | None:
    """Return the reading that a URL calls for, unless it finds an error."""
    for dialect in map(DIALECTS.__getitem__, destination.routes):
        with suppress(DecodeError):
            if not (reading := _read_as(found, dialect, destination)).errors and not reading.unread:
                return reading
    return None


def _judge_history(
    found: Found, items: list[Any], reader: Reader, destination: Destination
) -> Inspection:
    history = reader.read(items)
    dialect = destination.dialect or DIALECTS[history.dialect]
    try:
        body = history.body(dialect)
        sent = Found("history", body[dialect.history_key])
        if reader is langchain and found.kind == "body" and "tools" in found.value:
            rest = {key: value for key, value in found.value.items() if key != "messages"}
            sent = Found("body", body | rest)
        inspection = _read_as(sent, dialect, destination)
    except DecodeError as error:
        raise UnreadableInput(
            f"This looks like {history.source}, but is damaged. {error}."
        ) from None
    inspection.source, inspection.unjudged = history.source, history.unjudged
    inspection.findings = inspection.judgeable(inspection.findings)
    inspection.unread += history.unread
    if (diagnosis := diagnose(history.error)) and diagnosis.certain:
        inspection.diagnosis = diagnosis
    inspection.notes += history.notes
    inspection.notes.append(
        f"Only its text, calls and results are shown and repaired, as {dialect.label} is sent "
        "them; name another dialect if you use one. A framework may mend some faults as it sends."
    )
    return inspection


def _read_as(found: Found, dialect: Dialect, destination: Destination) -> Inspection:
    bare = found.kind == "history"
    body = {dialect.history_key: found.value} if bare else found.value
    request = dialect.decode_request(body)
    request = replace(request, model=request.model or destination.routes.get(dialect.id))
    dialect, server_note = _on_server(dialect, request.model, destination)
    examined = examine(request, dialect, declarations=not bare)
    findings = examined.findings()
    notes = []
    if bare:
        notes.append("Only messages were given, so the rules about declared tools did not run.")
        if dialect.profile.slot == "later" and any(f.rule == "orphan-result" for f in findings):
            notes.append("With `previous_response_id`, a result's call may be held by the server.")
    elif request.model is None and RULES["missing-reasoning"].severity(dialect) == "error":
        notes.append("No model is named, so dropped reasoning state may have gone unnoticed.")
    unread = unread_parts(body, request, dialect)
    return Inspection(
        dialect=dialect,
        body=body,
        bare=bare,
        request=request,
        examined=examined,
        findings=findings,
        unread=unread,
        provider_run=0 if unread else count_provider_run(request),
        server_note=server_note,
        notes=notes,
    )


def _on_server(
    dialect: Dialect, model: str | None, destination: Destination
) -> tuple[Dialect, str]:
    """Return the dialect under its server's rules, and a sentence that says which they are."""
    if server := destination.server:
        if dialect.id not in server.profiles:
            return dialect, f"The choice of server was ignored: it has no {dialect.label} profile."
        return dialect.on(server), f"Server: {server.label}, as you chose."
    if guess := guess_server(dialect, model=model, urls=destination.urls):
        return dialect.on(
            guess.server
        ), f"Server: {guess.server.label}, assumed from {guess.reason}."
    if sum(dialect.id in server.profiles for server in SERVERS.values()) > 1:
        return dialect, "Server: OpenAI, assumed because nothing points to another."
    return dialect, ""


def _not_valid(dialect: Dialect, error: DecodeError) -> UnreadableInput:
    return UnreadableInput(f"This is not a valid {dialect.label} request. {error}.")
