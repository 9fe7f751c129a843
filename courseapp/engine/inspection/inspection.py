"""From pasted text to a dialect and its findings. The page and the command share this."""

from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import unquote

from courseapp.engine.inspection.matching import ErrorMatch, match_error
from courseapp.engine.inspection.reading import (
    Found,
    NoRequest,
    Paste,
    Unreadable,
    google,
    langchain,
    read,
)
from courseapp.engine.providers import DIALECTS, recognise
from courseapp.engine.wire.convert import Conversion, convert
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import DecodeError, Finding
from courseapp.engine.wire.repair import Repair, repair
from courseapp.engine.wire.rules import check
from courseapp.engine.wire.rules.catalogue import RULES
from courseapp.engine.wire.transcript import JSONObject, Request

# What LangChain's messages are taken to be sent as, unless a dialect is named.
_LANGCHAIN_DIALECT = "openai-chat"
_ROOM_FOR_AN_ERROR = 200_000


class Ambiguous(Unreadable):
    def __init__(self, dialects: list[Dialect]) -> None:
        names = " and ".join(dialect.label for dialect in dialects)
        super().__init__(
            f"The dialect is ambiguous: this fits {names} equally well, and their findings differ. "
            "Say which one it is."
        )
        self.dialects = dialects


@dataclass(slots=True, kw_only=True)
class Inspection:
    dialect: Dialect
    body: JSONObject
    # Only a list of messages was given, so nothing is known of the tools.
    bare: bool
    request: Request
    findings: list[Finding]
    # How the input was understood, where that was not obvious.
    notes: list[str] = field(default_factory=list)

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    def as_given(self, body: JSONObject) -> Any:
        return body[self.dialect.history_key] if self.bare else body

    def repair(self) -> Repair:
        return repair(self.body, self.dialect, declarations=not self.bare, model=self.request.model)

    def convert(self, body: JSONObject, target: Dialect) -> Conversion:
        return convert(body, self.dialect, target)


def inspect(text: str, dialect: Dialect | None = None) -> Inspection | list[ErrorMatch]:
    """The request in the text, or else the rules behind its error message. Raises `Unreadable`."""
    try:
        paste = read(text)
    except NoRequest:
        if matches := match_error(text[-_ROOM_FOR_AN_ERROR:]):
            return matches
        raise
    inspection = _most_telling(paste, dialect)
    if paste.skipped:
        inspection.notes.append(f"Another request in the input was passed over. {paste.skipped}")
    return inspection


def _most_telling(paste: Paste, dialect: Dialect | None) -> Inspection:
    """Of several requests, the last with an error: a log goes on after the one that failed."""
    routes = _routes(paste.url_paths)
    total = len(paste.requests)
    judged: list[tuple[int, Inspection]] = []
    for number in range(total, 0, -1):
        try:
            inspection = _judge(paste.requests[number - 1], dialect, routes)
        except Unreadable as error:
            if total > 1:
                error.args = (f"Request {number} of {total}: {error}",)
            raise
        judged.append((number, inspection))
        if inspection.errors:
            break
    number, chosen = max(judged, key=lambda each: (bool(each[1].errors), bool(each[1].findings)))
    if total > 1:
        why = "the last with an error" if chosen.errors else "and none of them has an error"
        chosen.notes.append(f"The input holds {total} requests. This is number {number}, {why}.")
    return chosen


def _judge(found: Found, named: Dialect | None, routes: dict[Dialect, str | None]) -> Inspection:
    history = found.value if found.kind == "history" else found.value.get("messages")
    if isinstance(history, list) and any(map(langchain.is_message, history)):
        return _judge_langchain(found, history, named or DIALECTS[_LANGCHAIN_DIALECT])
    if found.kind == "body" and google.is_arguments(found.value):
        inspection = _judge(Found("body", google.as_body(found.value)), named, routes)
        inspection.notes.append("These are an SDK's arguments, shown as the body that it sends.")
        return inspection
    fitting = [named] if named else recognise(found.value)
    fitting = [dialect for dialect in fitting if dialect in routes] or fitting
    readings, problems = [], []
    for dialect in fitting:
        try:
            readings.append(_read_as(found, dialect, routes.get(dialect)))
        except DecodeError as error:
            problems.append(_not_valid(dialect, error))
    if not readings:
        raise problems[0]
    verdicts = {frozenset((f.rule, f.call_id, f.severity) for f in r.findings) for r in readings}
    if len(verdicts) > 1:
        raise Ambiguous([reading.dialect for reading in readings])
    if others := ", ".join(reading.dialect.label for reading in readings[1:]):
        readings[0].notes.append(f"It also fits {others}, with the same findings.")
    if not named and any(finding.rule == "wrong-tool-shape" for finding in readings[0].findings):
        readings[0].notes.append("If this goes to a gateway with another API, name that dialect.")
    return readings[0]


def _read_as(found: Found, dialect: Dialect, model: str | None = None) -> Inspection:
    bare = found.kind == "history"
    body = {dialect.history_key: found.value} if bare else found.value
    request = dialect.decode_request(body)
    request = replace(request, model=request.model or model)
    findings = check(request, dialect, declarations=not bare)
    notes = []
    if bare:
        notes.append("Only messages were given, so the rules about declared tools did not run.")
        if dialect.profile.slot == "later" and any(f.rule == "orphan-result" for f in findings):
            notes.append("With `previous_response_id`, a result's call may be held by the server.")
    elif request.model is None and RULES["missing-reasoning"].severity(dialect) == "error":
        notes.append("No model is named, so dropped reasoning state may have gone unnoticed.")
    return Inspection(
        dialect=dialect, body=body, bare=bare, request=request, findings=findings, notes=notes
    )


def _judge_langchain(found: Found, history: list[Any], dialect: Dialect) -> Inspection:
    body = dialect.encode_request(Request(messages=langchain.read_messages(history)))
    sent = Found("history", body[dialect.history_key])
    if found.kind == "body" and "tools" in found.value:
        rest = {key: value for key, value in found.value.items() if key != "messages"}
        sent = Found("body", body | rest)
    try:
        inspection = _read_as(sent, dialect)
    except DecodeError as error:
        raise _not_valid(dialect, error) from None
    inspection.notes.append(
        f"These are LangChain messages. Their text, calls and results are shown as {dialect.label} "
        "would be sent them; name another dialect if you use one."
    )
    return inspection


def _not_valid(dialect: Dialect, error: DecodeError) -> Unreadable:
    return Unreadable(f"This is not a valid {dialect.label} request. {error}.")


def _routes(paths: list[str]) -> dict[Dialect, str | None]:
    """The dialects whose URLs appear, with the model that each names. A base URL may be cut off."""
    routes: dict[Dialect, str | None] = {}
    for path in map(unquote, paths):
        tails = [path[at:] for at, character in enumerate(path) if character == "/"]
        for tail in (*tails, f"/v1{path}"):
            for dialect in DIALECTS.values():
                if route := dialect.route(tail):
                    routes.setdefault(dialect, route.model)
    return routes
