"""One pass over a text, collecting the values in it and the places where one breaks off."""

import json
import re
from dataclasses import dataclass, field

from courseapp.engine.inspection.reading.errors import UnreadableInput
from courseapp.engine.inspection.reading.literals import TOO_DEEP, UNCLOSED, LiteralError, parse_at
from courseapp.engine.inspection.reading.shapes import HISTORY_KEYS, Found, find_within
from courseapp.engine.inspection.reading.strings import unescape
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.transcript import JSONObject

_MAX_LAYERS = 4
_MAX_FALSE_STARTS = 50_000
# Where a value may begin. A tag such as `[INFO]` is passed over.
_START = re.compile(
    r"(?P<escaped>(?:[\[{](?:\\++n| )*+){1,2}\\++\")|\{|\[(?![\w ,:.+-]{1,80}+\])"
    r"|(?<![\w.])[A-Za-z_][\w.]*+(?:\((?=\s*+\w++=)|(?<=Message) \{)"
    r"|(?P<quoted>(?<![\\\w])b?[\"'](?=(?:\\++[\"nt]|\s)*+[\[{]))"
)
_KEYS = "|".join(HISTORY_KEYS)
_BODY_LIKE = re.compile(rf"""\b(?:{_KEYS}|model|modelId)\\*+["'”]?\s*+[:=]\s*+[\[\\"'“]""")
_MESSAGE_LIKE = re.compile(r"""\b(?:role|call_id|content|parts)\\*+["'”]?\s*+[:=]""")
_CONVERSATION = re.compile(r"""\brole\\*+["'”]?\s*+[:=]|Message\(""")
_OBJECT = re.compile(r"""[\[{] *+\n|[\s\[]*+(?:\{\s*+(?:["'\\]|\Z)|\w*Message\(|\Z)""")
# What follows a value that was never the outermost one.
_STILL_INSIDE = re.compile(r"""\s*+(?:,?\s*+[\]}]|,\s*+["'][\w$]++["']\s*+:)""")


@dataclass(frozen=True, slots=True)
class Break:
    """A value that begins like data and cannot be read to its end."""

    start: int
    message: str
    cut_off: bool
    body_like: bool
    message_like: bool


@dataclass(slots=True)
class Scan:
    found: list[Found] = field(default_factory=list)
    breaks: list[Break] = field(default_factory=list)
    # Values that hold something like a call or a result, and no message.
    strays: list[JSONObject] = field(default_factory=list)
    # A message or a list of them is followed by a closing bracket that nothing opened.
    headless: bool = False
    # The text outside any conversation, where a URL or an error message may be.
    around: list[str] = field(default_factory=list)


def scan(text: str, layer: int = 0) -> Scan:
    result = Scan()
    if layer > _MAX_LAYERS:
        return result
    try:
        whole = jsontext.load(text)
    except jsontext.JSONTextError:
        _Scanner(text, layer, result).run()
    else:
        _collect(whole, text, layer, result)
    return result


def _collect(value: object, source: str, layer: int, result: Scan) -> list[Found]:
    """Add what a value holds to the result, and return its conversations and replies."""

    def in_text(inner: str) -> list[Found]:
        nested = scan(inner, layer + 1)
        result.breaks += (b for b in nested.breaks if b.body_like or b.message_like)
        if not nested.found:
            return []
        return [*nested.found, *(Found("remark", piece) for piece in nested.around)]

    within = list(find_within(value, in_text))
    found = [item for item in within if item.kind not in ("remark", "stray")]
    if any(item.kind != "tool" for item in found):
        result.around += (item.value for item in within if item.kind == "remark")
    else:
        result.around.append(source)
        result.strays += (item.value for item in within if item.kind == "stray")
    result.found += found
    return found


class _Scanner:
    def __init__(self, text: str, layer: int, result: Scan) -> None:
        self.text, self.layer, self.result = text, layer, result
        self.last_closer = max(map(text.rfind, "]})"))
        self.line_end = -1

    def run(self) -> None:
        at = starts = 0
        while start := _START.search(self.text, at):
            starts += 1
            if starts - len(self.result.found) > _MAX_FALSE_STARTS:
                raise UnreadableInput(
                    "The input is mostly something else. Cut it down to the request."
                )
            self.result.around.append(self.text[at : start.start()])
            if start["escaped"]:
                at = self._escaped(start)
            else:
                at = self._json_line(start.start()) or self._literal(start)
        self.result.around.append(self.text[at:])

    def _escaped(self, start: re.Match[str]) -> int:
        """Read JSON that was copied out of a string, without the quotes around it."""
        end = self.text.find("\n", start.end())
        end = len(self.text) if end < 0 else end
        source = self.text[start.start() : end]
        _collect(unescape(source), source, self.layer, self.result)
        return end

    def _json_line(self, start: int) -> int | None:
        """Read the rest of a line as strict JSON, which is far quicker. Tried once a line."""
        if start < self.line_end or self.text[start] != "{":
            return None
        end = self.text.find("\n", start)
        self.line_end = end = len(self.text) if end < 0 else end
        if self.text[end - 1] != "}" or not (value := jsontext.structure(self.text[start:end])):
            return None
        found = _collect(value, self.text[start:end], self.layer, self.result)
        return self._past(found, end)

    def _literal(self, start: re.Match[str]) -> int:
        try:
            value, end = parse_at(self.text, start.start())
        except LiteralError as error:
            if start["quoted"]:
                return start.end()
            return self._note_break(start.start(), error)
        breaks_before, around_before = len(self.result.breaks), len(self.result.around)
        found = _collect(value, self.text[start.start() : end], self.layer, self.result)
        if not found and start["quoted"]:
            # Perhaps only a quotation mark in prose, so look at what follows it afresh.
            del self.result.breaks[breaks_before:], self.result.around[around_before:]
            return start.end()
        for item in found:
            _require_sendable(item.value)
        return self._past(found, end)

    def _past(self, found: list[Found], end: int) -> int:
        if any(item.kind != "tool" for item in found) and _STILL_INSIDE.match(self.text, end):
            self.result.headless = True
        return end

    def _note_break(self, start: int, error: LiteralError) -> int:
        end = max(error.position, start + 1)
        read = self.text[start : end + 1]
        body_like, message_like = bool(_BODY_LIKE.search(read)), bool(_MESSAGE_LIKE.search(read))
        if not _CONVERSATION.search(read):
            self.result.around.append(read[: end - start])
        too_deep = str(error) == TOO_DEEP
        if body_like or message_like or too_deep or _OBJECT.match(read):
            # Counting lines is linear, so it is done only for the first few.
            where = self._where(error.position) if len(self.result.breaks) < 20 else ""
            cut_off = error.cut_off or (error.position > self.last_closer and not too_deep)
            if cut_off:
                how = error if error.cut_off else UNCLOSED
                message = f"The input is cut off{where}: {how}. Copy all of it, in one piece."
            else:
                message = f"The input cannot be read{where}: {error}."
            self.result.breaks.append(Break(start, message, cut_off, body_like, message_like))
        return end

    def _where(self, position: int) -> str:
        if self.layer:
            return ", inside a quoted string"
        return f" at {jsontext.place(self.text, position)}"


def _require_sendable(value: object) -> None:
    """Refuse a value that the tolerant parser read, if it is not valid JSON."""
    try:
        jsontext.load(json.dumps(value))
    except jsontext.JSONTextError as error:
        raise UnreadableInput(f"The request is not valid JSON. {error.problem}.") from None
