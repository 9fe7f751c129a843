"""Sorting everything that a text holds into exchanges."""

import html
import re
from dataclasses import dataclass, field, replace
from itertools import takewhile

from courseapp.engine.inspection.reading import curl
from courseapp.engine.inspection.reading.errors import UNKNOWN_FORMAT, UnknownInput, UnreadableInput
from courseapp.engine.inspection.reading.excerpt import Excerpt
from courseapp.engine.inspection.reading.formats import (
    MESSAGE_READERS,
    RECORD_READERS,
    Reader,
    declarations,
    langchain,
    reader_of,
    reply,
)
from courseapp.engine.inspection.reading.formats.history import History
from courseapp.engine.inspection.reading.scanning import Scan, scan
from courseapp.engine.inspection.reading.shapes import HOLDS_HISTORY, Found
from courseapp.engine.inspection.reading.wrappers import unwrap
from courseapp.engine.wire.transcript import JSONObject

_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)
_FIRST_KEY = re.compile(r"""\{\s*+(""|&quot;|&#34;|"|')\w""")
_NOTHING_KNOWN = (
    "The input holds no request, no list of messages or tools, no reply and no error message that "
    "is known here. A request has `messages`, `input` or `contents`."
)


@dataclass(slots=True)
class Evidence:
    """What the input holds of one exchange."""

    # A body or a list of messages, or what a reader has made of a record.
    request: Found | History | None = None
    # A whole reply, or the events of a streamed one.
    replies: list[JSONObject] = field(default_factory=list)
    # Declarations that stand outside any request.
    tools: list[JSONObject] = field(default_factory=list)
    # The text outside all of those, where a URL or an error message may be.
    around: str = ""
    # Why there is no request. A part of one is never offered as if it were the whole.
    problem: UnreadableInput | None = None
    # The name of the recording that it is from.
    recording: str = ""
    # It is one message or some tools, such as an error may quote.
    is_fragment: bool = False
    # Values between its messages that look like calls or results.
    strays: int = 0
    notes: list[str] = field(default_factory=list)


def read(text: str) -> list[Evidence]:
    """Return each exchange in the text, or else one that holds only the problem."""
    if not text.strip():
        raise UnreadableInput("The input is empty. Give it a request, or an error message.")
    if text.strip() == "[]":
        return [Evidence(Found("history", []))]
    return _read_excerpt(unwrap(text))


def _read_excerpt(excerpt: Excerpt) -> list[Evidence]:
    scanned = _scan_curl(excerpt.text) or _scan_log(_unexported(excerpt.text))
    records = [found.value for found in scanned.found if found.kind == "record"]
    if reader := reader_of(records, RECORD_READERS):
        _require_whole(scanned, is_stream=False, lone=False, listed=False)
        return _read_records(reader, [*filter(reader.claims, records)])
    try:
        exchanges = _sort(scanned)
    except UnreadableInput as problem:
        is_explained = excerpt.note and isinstance(problem, UnknownInput)
        exchanges = [Evidence(problem=UnreadableInput(excerpt.note) if is_explained else problem)]
    around = "\n".join([excerpt.around, *scanned.around])
    skipped = next((broken for broken in scanned.breaks if broken.body_like), None)
    for evidence in exchanges:
        evidence.around = around
        if skipped:
            evidence.notes.append(f"Another request was passed over. {skipped.message}")
    return exchanges


def _read_records(reader: Reader, records: list[JSONObject]) -> list[Evidence]:
    exchanges = []
    for kept in reader.read(records):
        if isinstance(kept, History):
            exchanges.append(Evidence(kept, kept.replies))
        elif HOLDS_HISTORY.search(kept.text) or '"tools"' in kept.text:
            exchanges += (
                replace(evidence, recording=reader.NAME)
                for evidence in _read_excerpt(kept)
                if not isinstance(evidence.problem, UnknownInput)
            )
    if not exchanges:
        raise UnreadableInput(
            f"This is {reader.NAME}. No request in it has a conversation in its body. Record the "
            "bodies too, where the provider is called: usually your server, and not the browser."
        )
    return exchanges


def _scan_curl(text: str) -> Scan | None:
    if not (bodies := curl.bodies(text)):
        return None
    scanned = scan(" ".join(bodies))
    # The command's URL, and the reply or the error after it, are outside the quotes.
    rest = scan(curl.without_bodies(text))
    scanned.around = rest.around
    if scanned.found and not scanned.breaks:
        scanned.found += (found for found in rest.found if found.kind in ("reply", "message"))
        return scanned
    # A here-document, or JSON that was put between quotes without escaping its own.
    unquoted = scan(text)
    if unquoted.found and not unquoted.breaks:
        return unquoted
    if not unquoted.breaks and any(body.lstrip().startswith("@") for body in bodies):
        raise UnreadableInput(
            "This curl command reads its body from a file. Inspect that file instead."
        )
    return scanned if scanned.breaks else unquoted


def _unexported(text: str) -> str:
    """Undo the doubled or escaped quotation marks of a CSV or HTML export."""
    quote = key[1] if (key := _FIRST_KEY.search(text)) else ""
    if quote == '""':
        return text.replace('""', '"')
    return html.unescape(text) if quote.startswith("&") else text


def _scan_log(text: str) -> Scan:
    scanned = scan(text)
    if scanned.breaks and (plain := _without_line_prefixes(text, scanned.breaks[0].start)):
        retried = scan(plain)
        if not retried.breaks or retried.breaks[0].body_like > scanned.breaks[0].body_like:
            return retried
    return scanned


def _sort(scanned: Scan) -> list[Evidence]:
    bodies, histories, messages, replies, tools = (
        [found.value for found in scanned.found if found.kind == kind]
        for kind in ("body", "history", "message", "reply", "tool")
    )
    if bodies and not any(broken.body_like and broken.cut_off for broken in scanned.breaks):
        if _are_graph_states(bodies):
            return [Evidence(Found("history", langchain.join_updates(bodies)), tools=tools)]
        return _in_order(scanned.found, "body", tools)
    # Anthropic's reply is a message too, and counts as one only among others.
    if all(map(reply.claims, messages)):
        replies, messages = replies + messages, []
    is_stream = bool(replies) and not (bodies or histories or messages)
    _require_whole(scanned, is_stream=is_stream, lone=bool(messages), listed=bool(histories))
    if histories:
        return _in_order(scanned.found, "history", tools)
    if messages:
        request, is_one = Found("history", messages), len(messages) == 1
        return [Evidence(request, replies, tools, is_fragment=is_one, strays=len(scanned.strays))]
    if replies:
        return [Evidence(None, replies, tools)]
    if tools and not scanned.breaks:
        return [
            Evidence(next(declarations.read(tools)), is_fragment=True, strays=len(scanned.strays))
        ]
    if not scanned.breaks and (calls := reply.from_bare_calls(scanned.strays)):
        return [Evidence(replies=[calls])]
    unknown = UNKNOWN_FORMAT if scanned.strays else _NOTHING_KNOWN
    raise UnknownInput(scanned.breaks[0].message if scanned.breaks else unknown)


def _are_graph_states(bodies: list[JSONObject]) -> bool:
    """Say whether these are what a LangGraph run printed, which add up to one history."""
    if not all(
        "messages" in body and body.keys().isdisjoint(("model", "tools")) for body in bodies
    ):
        return False
    updates = [body["messages"] for body in bodies]
    listed = (update if isinstance(update, list) else [update] for update in updates)
    is_several = len(updates) > 1 or not isinstance(updates[0], list)
    return is_several and any(reader_of(items, MESSAGE_READERS) is langchain for items in listed)


def _in_order(everything: list[Found], kind: str, tools: list[JSONObject]) -> list[Evidence]:
    """Return an exchange for each request of the kind, with the reply that follows it."""
    exchanges = [Evidence()]
    for found in everything:
        latest = exchanges[-1]
        if found.kind == kind:
            exchanges.append(Evidence(found))
        elif found.kind == "reply" or (found.kind == "message" and reply.claims(found.value)):
            latest.replies.append(found.value)
        elif found.kind == "message" and reply.is_chat_message(found.value) and latest.request:
            latest.replies = latest.replies or [{"choices": [{"message": found.value}]}]
    exchanges[-1].tools = tools
    return [evidence for evidence in exchanges if evidence.request or evidence.replies]


def _require_whole(scanned: Scan, *, is_stream: bool, lone: bool, listed: bool) -> None:
    for broken in scanned.breaks:
        # A stream that breaks off in its last event is judged as a stream that ended early.
        if is_stream and broken.cut_off and broken is scanned.breaks[-1]:
            continue
        if is_stream or broken.body_like or scanned.headless:
            raise UnreadableInput(broken.message)
        if not listed and (broken.message_like or lone):
            raise UnreadableInput(broken.message)
    if scanned.headless:
        raise UnreadableInput(
            "The input is cut off at its start: it closes brackets that it never opened. "
            "Copy all of it, from the first bracket."
        )


def _without_line_prefixes(text: str, start: int) -> str | None:
    """Strip what a logger or a quoted reply puts before every line; None if there is none."""
    line_start = text.rfind("\n", 0, start) + 1
    next_line = text.find("\n", start) + 1
    opening, following = text[line_start:start], text[next_line : next_line + 300]
    columns = zip(
        opening.translate(_DIGITS_ALIKE), following.translate(_DIGITS_ALIKE), strict=False
    )
    prefix = "".join(a for a, _ in takewhile(lambda both: both[0] == both[1], columns)).rstrip()
    if not next_line or not prefix:
        return None
    size = len(prefix)
    return "\n".join(
        line[size:] if line[:size].translate(_DIGITS_ALIKE) == prefix else line
        for line in text.split("\n")
    )
