"""Choosing what to judge from everything that a text holds."""

import html
import re
from dataclasses import dataclass
from itertools import takewhile

from courseapp.engine.inspection.reading import curl
from courseapp.engine.inspection.reading.errors import NoRequest, Unreadable
from courseapp.engine.inspection.reading.scanning import Scan, scan
from courseapp.engine.inspection.reading.shapes import Found

_URL_PATH = re.compile(r"/[\w.%:/-]{4,400}")
_DIGITS_ALIKE = str.maketrans("123456789", "0" * 9)
_MOST_PATHS = 50
# What `pretty_print()` and `str()` make of a LangChain message.
_PRINTED_FOR_PEOPLE = re.compile(r"== (?:Human|Ai|Tool) Message ==| additional_kwargs=\{")
_FIRST_KEY = re.compile(r"""\{\s*+(""|&quot;|&#34;|"|')\w""")


@dataclass(frozen=True, slots=True)
class Paste:
    # Whole bodies, or else bare lists of messages. A log may hold several.
    requests: list[Found]
    # URL paths seen near them, last first. Gemini and Bedrock name the model there.
    url_paths: list[str]
    # Something else in the text began like a request and could not be read.
    skipped: str | None = None


def read(text: str) -> Paste:
    """Raises `Unreadable` rather than judge a part of a request as if it were the whole."""
    if not text.strip():
        raise Unreadable("The input is empty. Give it a request, or an error message.")
    if text.strip() == "[]":
        return Paste([Found("history", [])], [])
    scanned = _scan_curl(text) or _scan_log(_unexported(text))
    if not scanned.found and _PRINTED_FOR_PEOPLE.search(text):
        raise NoRequest(
            "These LangChain messages were printed in a form that leaves out roles or ids. "
            "Paste the output of `print(repr(messages))` instead."
        )
    paths = _URL_PATH.findall(" ".join(scanned.around))[: -_MOST_PATHS - 1 : -1]
    skipped = next((each.message for each in scanned.breaks if each.body_like), None)
    return Paste(_requests(scanned), paths, skipped)


def _scan_curl(text: str) -> Scan | None:
    if not (bodies := curl.bodies(text)):
        return None
    scanned = scan(" ".join(bodies))
    scanned.around = [text]
    if scanned.found and not scanned.breaks:
        return scanned
    # A here-document, or JSON that was put between quotes without escaping its own.
    unquoted = scan(text)
    if unquoted.found and not unquoted.breaks:
        return unquoted
    if not unquoted.breaks and any(body.lstrip().startswith("@") for body in bodies):
        raise Unreadable("This curl command reads its body from a file. Inspect that file instead.")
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


def _requests(scanned: Scan) -> list[Found]:
    bodies, histories, messages, replies = (
        [found for found in scanned.found if found.kind == kind]
        for kind in ("body", "history", "message", "reply")
    )
    if bodies and not any(each.body_like and each.cut_off for each in scanned.breaks):
        return bodies
    for each in scanned.breaks:
        if (
            each.body_like
            or scanned.headless
            or (not histories and (each.message_like or messages))
        ):
            raise Unreadable(each.message)
    if scanned.headless:
        raise Unreadable(
            "The input is cut off at its start: it closes brackets that it never opened. "
            "Copy all of it, from the first bracket."
        )
    if histories or messages:
        return histories or [Found("history", [found.value for found in messages])]
    if replies:
        raise Unreadable("This is a model's reply. Give it the request that was sent instead.")
    if scanned.breaks:
        raise NoRequest(scanned.breaks[0].message)
    raise NoRequest(
        "The input holds no request, no list of messages and no error message that is known here. "
        "A request has `messages`, `input` or `contents`."
    )


def _without_line_prefixes(text: str, start: int) -> str | None:
    """Loggers and quoted replies put the same thing, timestamps aside, before every line."""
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
