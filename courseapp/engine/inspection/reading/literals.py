"""A parser for data as logs print it: JSON, Python's `repr` and JavaScript objects.

`ast.literal_eval` would not do. It cannot say where a value ends within a log, and it refuses
the constructors and `<object>` placeholders that SDKs print.
"""

import re
from typing import Any

from courseapp.engine.inspection.reading.strings import unescape, unescape_bytes
from courseapp.engine.wire.jsontext import MAX_DEPTH, MAX_DIGITS

# The key under which a framework's message or part keeps the name of its class.
CLASS_KEY = "__class__"
TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"
UNCLOSED = "it ends before its brackets close"

# A comment that opens with an ellipsis stands for something that was left out.
_GAP = re.compile(
    r"(?:[\s\u200b\ufeff]++|(?!(?://|#|/\*) *+(?:\.\.\.|…))(?:(?://|#).*+|/\*(?s:.*?)(?:\*/|\Z)))*+"
)
_STRING = re.compile(
    r'''([bu]?)(?:"""((?:[^"\\]++|\\[\s\S]|"(?!""))*+)"""|"((?:[^"\\\n]++|\\[\s\S])*+)"'''
    r"""|'((?:[^'\\\n]++|\\[\s\S])*+)'|`((?:[^`\\]++|\\[\s\S])++)`|[“”]([^“”\n]*+)[“”])"""
)
_NUMBER = re.compile(r"-?\d++(\.\d*+)?([eE][+-]?\d++)?")
_NAME = re.compile(r"[A-Za-z_$][\w$]*+(?:\.[A-Za-z_]\w*+)*+")
_KEYWORD = re.compile(r"(\w++)\s*+=")
_PLACEHOLDER = re.compile(r"<[A-Za-z_](?:[^<>\n]|<[^<>\n]{0,200}+>){0,400}+>")
_ENUM = re.compile(r"<[\w.]+: '([^']*)'>")
_ELISION = re.compile(
    r"(?:(?://|#|/\*) *+)?(?:\.\.\.|…)|(?:Object|Array|Circular)\b"
    r"|<[^>\n]{0,30}(?:truncat|more|omitted)"
)

# An object that printed only its address, where a message or a call belongs.
_UNPRINTED = re.compile(r"<[\w.]*(?:Message|Tool(?:Call|Use|Result)|Block|Part)\w* object at ")
_MOMENT = re.compile(r"datetime\.\w++\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\)){0,300}+\)")
# Classes that say what nothing in their fields does: LangChain's, and Pydantic AI's.
_TELLING_CLASS = re.compile(r"\w*(?:Message|MessageChunk|(?:Call|Return|Prompt|Text|Feedback)Part)")

_ABSENT = object()
_CONSTANTS = {
    **dict.fromkeys(("true", "True"), True),
    **dict.fromkeys(("false", "False"), False),
    **dict.fromkeys(("null", "None"), None),
    **dict.fromkeys(("undefined", "NOT_GIVEN", "omit"), _ABSENT),
}


class LiteralError(ValueError):
    def __init__(self, problem: str, position: int, *, cut_off: bool = False) -> None:
        super().__init__(problem)
        self.position, self.cut_off = position, cut_off


def parse_at(text: str, start: int) -> tuple[Any, int]:
    """Return the value that begins at `start`, and where it ends."""
    parser = _Parser(text, start)
    return parser.value(0), parser.at


def _with_class(kind: str, members: dict[str, Any]) -> dict[str, Any]:
    is_telling = _TELLING_CLASS.fullmatch(kind) and "role" not in members
    return {CLASS_KEY: kind, **members} if is_telling else members


class _Parser:
    def __init__(self, text: str, start: int) -> None:
        self.text, self.at = text, start

    def value(self, depth: int) -> Any:
        opener = self._peek()
        if opener in ("{", "[", "("):
            self._open(depth)
            if opener == "{":
                return self._object(depth + 1)
            return self._list("]" if opener == "[" else ")", depth + 1)
        if (text := self._string()) is not None:
            return text
        if number := self._take(_NUMBER):
            return self._number(number)
        if moment := self._take(_MOMENT):
            return moment[0]
        if _UNPRINTED.match(self.text, self.at):
            raise LiteralError("an object was printed without its contents", self.at)
        if not _ELISION.match(self.text, self.at):
            if placeholder := self._take(_PLACEHOLDER):
                return enum[1] if (enum := _ENUM.fullmatch(placeholder[0])) else _ABSENT
            if name := _NAME.match(self.text, self.at):
                return self._named(name, depth)
        raise self._unexpected("a value")

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        while not self._closes("}"):
            key = self._key()
            if self._peek() != ":":
                raise self._unexpected("a colon")
            self.at += 1
            if (value := self.value(depth)) is not _ABSENT:
                members[key] = value
            self._comma("}")
        return members

    def _key(self) -> str:
        if (text := self._string()) is not None:
            return text
        if bare := self._take(_NAME) or self._take(_NUMBER):
            return bare[0]
        raise self._unexpected("a key")

    def _list(self, closer: str, depth: int) -> list[Any]:
        items = []
        while not self._closes(closer):
            if (value := self.value(depth)) is not _ABSENT:
                items.append(value)
            self._comma(closer)
        return items

    def _named(self, name: re.Match[str], depth: int) -> Any:
        if self.text.startswith("(", name.end()):
            self.at = name.end()
            self._open(depth)
            return self._constructed(name[0].rpartition(".")[2], depth + 1)
        if self.text.startswith(" {", name.end()):
            # Node puts an object's class before it.
            self.at = name.end() + 1
            return _with_class(name[0], self.value(depth))
        if name[0] in _CONSTANTS:
            self.at = name.end()
            return _CONSTANTS[name[0]]
        raise self._unexpected("a value")

    def _constructed(self, kind: str, depth: int) -> Any:
        """Return `Kind(a=1)` as the object that it would be serialised to."""
        positional, members = [], {}
        while not self._closes(")"):
            keyword = self._take(_KEYWORD)
            if (value := self.value(depth)) is not _ABSENT:
                if not keyword:
                    positional.append(value)
                # An SDK prints None for each field that was never set, and sends none of them.
                elif value is not None or keyword[1] in ("content", "stop_reason"):
                    members[keyword[1]] = value
            self._comma(")")
        if _TELLING_CLASS.fullmatch(kind) and "role" not in members:
            members.setdefault("content", next(iter(positional), ""))
        return _with_class(kind, members) if members else next(iter(positional), {})

    def _string(self) -> str | None:
        """Read a string, joining the pieces that `pprint` and Node split a long one into."""
        pieces = []
        while match := self._take(_STRING):
            inside = match[match.lastindex or 0]
            pieces.append(unescape_bytes(inside) if match[1] == "b" else unescape(inside))
            end = self.at
            if self._peek() == "+":
                self.at += 1
                self._peek()
            elif "'" not in inside and match[0].endswith('"') and self._peek() != "'":
                # After a JSON string, another is a missing comma. Python writes these quotes only
                # around an apostrophe.
                self.at = end
                break
        return "".join(pieces) if pieces else None

    def _number(self, match: re.Match[str]) -> int | float:
        if len(match[0]) > MAX_DIGITS:
            raise LiteralError("a number is out of range", match.start())
        return float(match[0]) if match[1] or match[2] else int(match[0])

    def _open(self, depth: int) -> None:
        if depth >= MAX_DEPTH:
            raise LiteralError(TOO_DEEP, self.at)
        self.at += 1

    def _closes(self, closer: str) -> bool:
        closes = self._peek() == closer
        self.at += closes
        return closes

    def _comma(self, closer: str) -> None:
        found = self._peek()
        if found == ",":
            self.at += 1
        # Pydantic's `str()` puts only a space between fields.
        elif found != closer and not (closer == ")" and _KEYWORD.match(self.text, self.at)):
            raise self._unexpected(f"a comma or {closer}")

    def _peek(self) -> str:
        self._take(_GAP)
        return self.text[self.at : self.at + 1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def _unexpected(self, wanted: str) -> LiteralError:
        rest = self.text[self.at : self.at + 24]
        if not rest or rest.startswith(("```", "~~~")):
            return LiteralError(UNCLOSED, self.at, cut_off=True)
        if _ELISION.match(self.text, self.at):
            return LiteralError("part of it was left out", self.at, cut_off=True)
        if rest.lstrip("b").startswith(('"', "'")) and not _STRING.match(self.text, self.at):
            return LiteralError("a string is never closed", self.at, cut_off=True)
        found = rest.partition("\n")[0]
        return LiteralError(f"expected {wanted} but found {found!r}", self.at)
