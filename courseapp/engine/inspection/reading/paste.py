"""Choosing what to judge from everything that a text holds."""

import html
import re
from dataclasses import dataclass, field
from itertools import takewhile

from courseapp.engine.inspection.reading import curl
from courseapp.engine.inspection.reading.errors import UNKNOWN_FORMAT, NoRequest, UnreadableInput
from courseapp.engine.inspection.reading.formats import reply
from courseapp.engine.inspection.reading.scanning import Scan, scan
from courseapp.engine.inspection.reading.shapes import Found
from courseapp.engine.inspection.reading.wrappers import unwrap
from courseapp.engine.inspection.reading.wrappers.excerpt import Excerpt
from courseapp.engine.wire.transcript import JSONObject

_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)
# What `pretty_print()` and `str()` make of a LangChain message.
_PRINTED_FOR_PEOPLE = re.compile(r"== (?:Human|Ai|Tool) Message ==| additional_kwargs=\{")
_FIRST_KEY = re.compile(r"""\{\s*+(""|&quot;|&#34;|"|')\w""")
_NOTHING_KNOWN = (
    "The input holds no request, no list of messages, no reply and no error message that is known "
    "here. A request has `messages`, `input` or `contents`."
)


@dataclass(slots=True)
class Paste:
    # Whole bodies, or else bare lists of messages. A log may hold several.
    requests: list[Found] = field(default_factory=list)
    # Whole replies, and the events of streamed ones.
    replies: list[JSONObject] = field(default_factory=list)
    # The text outside them, where a URL or an error message may be.
    around: str = ""
    # Why there is no request. A part of one is never offered as if it were the whole.
    problem: UnreadableInput | None = None
    # The one request was gathered from messages that stood alone.
    gathered: bool = False
    # Values between those messages that look like calls or results.
    strays: int = 0
    notes: list[str] = field(default_factory=list)


def read(text: str) -> list[Paste]:
    """Return what the text holds: one `Paste`, or one for each exchange of a recording."""
    if not text.strip():
        raise UnreadableInput("The input is empty. Give it a request, or an error message.")
    if text.strip() == "[]":
        return [Paste([Found("history", [])])]
    return list(map(_read_excerpt, unwrap(text)))


def _read_excerpt(excerpt: Excerpt) -> Paste:
    scanned = _scan_curl(excerpt.text) or _scan_log(_unexported(excerpt.text))
    paste = Paste(around="\n".join([excerpt.around, *scanned.around]))
    try:
        _sort(scanned, paste)
    except NoRequest as problem:
        paste.problem = UnreadableInput(excerpt.note) if excerpt.note else problem
    except UnreadableInput as problem:
        paste.problem = problem
    if not scanned.found and _PRINTED_FOR_PEOPLE.search(excerpt.text):
        paste.problem = UnreadableInput(
            "These LangChain messages were printed in a form that leaves out roles or ids. "
            "Paste the output of `print(repr(messages))` instead."
        )
    if paste.requests and (skipped := [each for each in scanned.breaks if each.body_like]):
        paste.notes.append(f"Another request in the input was passed over. {skipped[0].message}")
    return paste


def _scan_curl(text: str) -> Scan | None:
    if not (bodies := curl.bodies(text)):
        return None
    scanned = scan(" ".join(bodies))
    # The command's URL and any error after it are outside the quotes, and the conversation is not.
    scanned.around = [curl.without_bodies(text)]
    if scanned.found and not scanned.breaks:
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
    """A log viewer's export doubles its quotation marks for CSV, or escapes them for HTML."""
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


def _sort(scanned: Scan, paste: Paste) -> None:
    """Fill in the paste's requests and replies, or raise `UnreadableInput`."""
    bodies, histories, messages, replies = (
        [found for found in scanned.found if found.kind == kind]
        for kind in ("body", "history", "message", "reply")
    )
    # Anthropic's reply is a message too, and counts as one only among others.
    if all(reply.claims(found.value) for found in messages):
        replies, messages = replies + messages, []
    paste.replies = [found.value for found in replies]
    if bodies and not any(each.body_like and each.cut_off for each in scanned.breaks):
        paste.requests = bodies
        return
    is_stream = bool(replies) and not (bodies or histories or messages)
    _require_whole(scanned, is_stream=is_stream, lone=bool(messages), listed=bool(histories))
    if histories:
        paste.requests = histories
    elif messages:
        paste.requests = [Found("history", [found.value for found in messages])]
        paste.gathered, paste.strays = True, scanned.strays
    elif not replies:
        unknown = UNKNOWN_FORMAT if scanned.strays else _NOTHING_KNOWN
        raise NoRequest(scanned.breaks[0].message if scanned.breaks else unknown)


def _require_whole(scanned: Scan, *, is_stream: bool, lone: bool, listed: bool) -> None:
    for each in scanned.breaks:
        # A stream that breaks off in its last event is judged as a stream that ended early.
        if is_stream and each.cut_off and each is scanned.breaks[-1]:
            continue
        if is_stream or each.body_like or scanned.headless:
            raise UnreadableInput(each.message)
        if not listed and (each.message_like or lone):
            raise UnreadableInput(each.message)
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
