"""Reads text for a call that was written out, and a prompt for a tool that it asks for."""

import re
from collections.abc import Iterator
from functools import cached_property

from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.transcript import Call, Request

# How open models begin a call. A tag that a sentence goes on from is only being mentioned.
_TAG = re.compile(
    r"(<(?:\w++:)?(?:tool_calls?|function_calls?|tool_use)>|\[TOOL_CALLS\]|<\|python_tag\|>)"
    r"(?=[ \t]*+(?:[\r\n{\[<]|\Z)|\w)"
    r"|<function=|<(?:\w++:)?(?:function|invoke) name=|to=functions\.|<[|｜]tool.calls?[_▁|>]",
    re.IGNORECASE,
)
_FENCE = re.compile(r"```[\w+-]*+(.*?)(?:```|\Z)", re.DOTALL)
_QUOTE = re.compile(rf"{_FENCE.pattern}|`[^`\n]++`|^>[^\n]*+", re.DOTALL | re.MULTILINE)
_EXPLAINS = re.compile(
    r"example|e\.g\.|instance|\bformat|syntax|\b(?:would|like this|like so|code|you can)\b",
    re.IGNORECASE,
)
_JSON_CALL = re.compile(
    r"""["'](?:name|tool|tool_name|function|action)["']\s*+:\s*+["']([\w.:-]++)["']\s*+,\s*+"""
    r"""["'](?:arguments|parameters|args|input|tool_input|action_input)["']\s*+:"""
)
# As in a program, at the start of a line: `[get_tide(harbour="Oban")]`.
_CODE_CALL = re.compile(
    r"^[ \t\[]*+(?:print\()?(?:functions\.|default_api\.)?([\w-]++)(?:\((?:\w++ ?=|[\"'{)])| ?\{\")"
    r"|^Action: ?([\w-]++)\s++Action Input:",
    re.MULTILINE,
)
_WORD = re.compile(r"[\w-]++")
_NAME_AFTER_TAG = re.compile(r'(?:"name": ?"|name="|function=|functions\.)([\w.-]++)')

# An order to use something, and not a question about it or a ban on it.
_ORDER = re.compile(
    r"(?:(?:^|[.!?:,*-] |\b(?:always|must|should|please|first|then|and|only|you can) )\s{0,4}"
    r"(?P<verb>call|invoke|use|run)|\b(?:with|using|via|by calling|you have(?: access to)?))"
    r" (?:the |your |a(?= tool) ?)?"
    r"(?:(?P<before>tool|function) (?:called |named )?)?"
    r"(?P<quote>[`'\"]?)(?P<name>[A-Za-z_]\w*+(?:[.-]\w++)*+)(?:\(\))?[`'\"]?"
    r"(?: (?P<after>tool|function)\b)?",
    re.IGNORECASE | re.MULTILINE,
)
_IDENTIFIER = re.compile(r"[^\W_]_++[^\W_]|[a-z][A-Z]")
# Words that describe a tool without naming it.
_NOT_A_NAME = re.compile(
    r"an?|any|th(?:is|at)|one|each|every|no|same|right|correct|best|proper|(?:an)?other|which"
    r"|first|next|last|new|\w+(?:ed|ing|ble|ant|ate|ary|ic|ever)",
    re.IGNORECASE,
)
# In a prompt about programming or an application, "function" and "tool" mean something else.
_OTHER_SUBJECT = re.compile(
    r"```|\b(?:python|javascript|typescript|java|rust|sql|excel|pandas|code|script|program"
    r"|library|unit test|photoshop|toolbar|tutorial|summari[sz]e|translate|rewrite)\b",
    re.IGNORECASE,
)
# A prompt that teaches the model to write its calls as text.
_OWN_PROTOCOL = re.compile(r"""Action Input|<tools>|["'](?:arguments|parameters|args)["']\s*+:""")


class CallReader:
    """Finds a call that a model wrote as text, given the request that the text belongs to."""

    def __init__(self, request: Request, *, knows_tools: bool) -> None:
        self.request, self.knows_tools = request, knows_tools

    @cached_property
    def names(self) -> set[str]:
        called = {part.name for part in self.request.parts() if isinstance(part, Call)}
        return called | {tool.name for tool in self.request.functions}

    def called_in(self, text: str) -> str | None:
        """Return the name of the tool that the text tries to call, or "a tool", or None."""
        name = self._name_in(text) if text else None
        return None if name is None or self._is_asked_for else name

    def _name_in(self, text: str) -> str | None:
        unquoted = _QUOTE.sub("", text).strip()
        if tag := _TAG.search(unquoted):
            call = unquoted[tag.start() : tag.start() + 200]
            known = (word for word in _WORD.findall(call) if word in self.names)
            return next(known, None) or next(iter(_NAME_AFTER_TAG.findall(call)), "a tool")
        if self.request.output_format or _EXPLAINS.search(unquoted.partition("{")[0][:2000]):
            return None
        # Some models put the call in a fence, and then wait for its result.
        if text.rstrip().endswith("```"):
            unquoted = f"{unquoted}\n{_FENCE.findall(text)[-1].strip()}".strip()
        for name in _JSON_CALL.findall(unquoted):
            is_whole = unquoted.startswith(("{", "[", "<")) and '"name"' in unquoted[:80]
            if name in self.names or (is_whole and (self.request.tools or not self.knows_tools)):
                return str(name)
        written = (name or action for name, action in _CODE_CALL.findall(unquoted))
        return next((name for name in written if name in self.names), None)

    @cached_property
    def _is_asked_for(self) -> bool:
        """Return whether the prompt has the model write calls as text, with no tools declared."""
        return not self.request.tools and _teaches_calls(self.request)


def tool_asked_for(request: Request) -> Iterator[Fault]:
    """Yield a fault if the system prompt or the latest question orders a call to a named tool."""
    prompts = [message for message in request.messages if message.role == "user"][-1:]
    # Once a system prompt has been obeyed, the tools may have been left off on purpose.
    if not any(message.calls for message in request.messages):
        prompts += (message for message in request.messages if message.role == "system")
    for message in prompts:
        on_other_subject = bool(_OTHER_SUBJECT.search(message.text))
        for order in _ORDER.finditer(message.text):
            if _names_a_tool(order, on_other_subject=on_other_subject):
                if not _teaches_calls(request):
                    yield Fault("no-tools-sent", message, details={"name": order["name"]})
                return


def _names_a_tool(order: re.Match[str], *, on_other_subject: bool) -> bool:
    noun = (order["before"] or order["after"] or "").lower()
    verb = (order["verb"] or "").lower()
    is_identifier = bool(order["quote"] or _IDENTIFIER.search(order["name"]))
    if noun == "tool" and is_identifier:
        return True
    if on_other_subject:
        return False
    if is_identifier:
        return bool(verb and noun) or (verb in ("call", "invoke") and "_" in order["name"])
    return bool(verb) and order["after"] == "tool" and not _NOT_A_NAME.fullmatch(order["name"])


def _teaches_calls(request: Request) -> bool:
    prompts = (message.text for message in request.messages if message.role in ("system", "user"))
    return any(_TAG.search(text) or _OWN_PROTOCOL.search(text) for text in prompts)
