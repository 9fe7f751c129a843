"""Judging one request: which dialect and server it is for, and what they would find in it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from courseapp.engine.inspection.error_messages import diagnose
from courseapp.engine.inspection.outcomes import Inspection
from courseapp.engine.inspection.reading import Found, UnknownInput, UnreadableInput, google
from courseapp.engine.inspection.reading.errors import UNKNOWN_FORMAT
from courseapp.engine.inspection.reading.formats import (
    BODY_READERS,
    MESSAGE_READERS,
    langchain,
    ollama,
    reader_of,
    strands,
)
from courseapp.engine.inspection.reading.formats.history import History, objects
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

    @property
    def is_known(self) -> bool:
        return bool(self.dialect or self.server or self.routes)

    @classmethod
    def of(cls, around: str, dialect: Dialect | None, server: Server | None) -> Self:
        paths = _URL_PATH.findall(around)[: -_MAX_PATHS - 1 : -1]
        routes: dict[str, str | None] = {}
        for path in map(unquote, paths):
            # A base URL may be anything, or be cut off.
            tails = [path[at:] for at, character in enumerate(path) if character == "/"]
            for tail in (*tails, f"/v1{path}"):
                for candidate in DIALECTS.values():
                    if route := candidate.route(tail):
                        routes.setdefault(candidate.id, route.model)
        return cls(dialect, server, [path for path in paths if path.startswith("//")], routes)


def judge_request(given: Found | History, destination: Destination) -> Inspection:
    """Return what its provider would find in the request. Raises `UnreadableInput`."""
    if isinstance(given, Found):
        given = _read_own_format(given, destination) or given
    if isinstance(given, History):
        return _judge_history(given, destination)
    if given.kind == "body" and google.is_arguments(given.value):
        inspection = _judge_wire(Found("body", google.as_body(given.value)), destination)
        inspection.notes.append("These are an SDK's arguments, shown as the body that it sends.")
        return inspection
    inspection = _judge_wire(given, destination)
    if not destination.is_known:
        _require_a_known_api(inspection)
    return inspection


def _read_own_format(found: Found, destination: Destination) -> History | None:
    """Return the history, if a reader claims it. Otherwise it is in a provider's format."""
    body = found.value if found.kind == "body" else {"messages": found.value}
    reader = reader_of(body.get("messages"), MESSAGE_READERS)
    # A body that names its model was sent as it is, so another shape in it is a fault.
    is_sent = ("modelId" if reader is strands else "model") in body
    if reader and (reader is langchain or not is_sent):
        (history,) = reader.read(body["messages"])
        if reader is langchain and "tools" in body and isinstance(history, History):
            history.fields = {key: value for key, value in body.items() if key != "messages"}
    else:
        reader = reader_of([body], BODY_READERS)
        if not reader or (reader is ollama and destination.is_known):
            return None
        (history,) = reader.read([body])
    assert isinstance(history, History)
    return history


def _require_a_known_api(inspection: Inspection) -> None:
    """Raise `UnknownInput` where the findings would only say that this is some other format."""
    parts = [part for part in inspection.request.parts() if isinstance(part, Call | Result)]
    items = objects(inspection.body.get(inspection.dialect.history_key))
    is_foreign = all(part.misshapen for part in parts) and not any("tool_calls" in m for m in items)
    if inspection.bare and inspection.calls and is_foreign:
        otherwise = f"If it is sent to {inspection.dialect.label} as it is, name that dialect."
        raise UnknownInput(f"{UNKNOWN_FORMAT} {otherwise}")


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
            kind = UnreadableInput if found.kind == "body" else UnknownInput
            problems.append(kind(f"This is not a valid {dialect.label} request. {error}."))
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


def _judge_history(history: History, destination: Destination) -> Inspection:
    dialect = destination.dialect or DIALECTS[history.dialect]
    try:
        body = history.body(dialect)
        is_whole = history.fields or history.tools
        sent = Found("body", body) if is_whole else Found("history", body[dialect.history_key])
        inspection = _read_as(sent, dialect, destination, history.model)
    except DecodeError as error:
        problem = f"This looks like {history.source}, but is damaged. {error}."
        raise UnreadableInput(problem) from None
    if destination.dialect and not history.replies:
        history.is_lenient = False
    inspection.source, inspection.history = history.source, history
    inspection.findings = history.judgeable(inspection.findings)
    inspection.unread += history.unread
    if (diagnosis := diagnose(history.error)) and diagnosis.certain:
        inspection.diagnosis = diagnosis
    inspection.notes += history.notes
    if inspection.request.messages:
        inspection.notes.append(
            f"Only its text, calls and results are shown and repaired, as {dialect.label} is sent "
            "them; name another dialect if you use one."
        )
    return inspection


def _read_as(
    found: Found, dialect: Dialect, destination: Destination, model: str | None = None
) -> Inspection:
    bare = found.kind == "history"
    body = {dialect.history_key: found.value} if bare else found.value
    request = dialect.decode_request(body)
    request.model = request.model or model or destination.routes.get(dialect.id)
    dialect, server_note = _on_server(dialect, request.model, destination)
    examined = examine(request, dialect, declarations=not bare)
    findings = examined.findings()
    notes = []
    is_unnamed = request.model is None and bool(request.messages)
    if bare:
        if dialect.profile.slot == "later" and any(f.rule == "orphan-result" for f in findings):
            notes.append("With `previous_response_id`, a result's call may be held by the server.")
    elif is_unnamed and RULES["missing-reasoning"].severity(dialect) == "error":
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
        note = f"Server: {guess.server.label}, assumed from {guess.reason}."
        return dialect.on(guess.server), note
    if sum(dialect.id in server.profiles for server in SERVERS.values()) > 1:
        return dialect, "Server: OpenAI, assumed because nothing points to another."
    return dialect, ""
