"""Reads text for a call that was written out, and a prompt for a tool that it asks for."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, filterfalse

from courseapp.engine.wire.findings import Fault
from courseapp.engine.wire.transcript import Call, Request

# How open models begin a call. A tag that a sentence goes on from is only being mentioned.
_TAG = re.compile(
    r"(<(?:\w++:)?(?:tool_calls?|function_calls?|tool_use)>|\[TOOL_CALLS\]|<\|python_tag\|>)"
    r"(?=[ \t]*+(?:[\r\n{\[<]|\Z)|\w)"
    r"|<function=|<(?:\w++:|｜DSML｜)?(?:function|invoke) name=|to=functions\."
    r"|<[|｜]tool.calls?[_▁|>]",
    re.IGNORECASE,
)
_FENCE = re.compile(r"```[\w+-]*+(.*?)(?:```|\Z)", re.DOTALL)
# Code, a quotation, or a line that ends as a sentence does: whatever is in it is only mentioned.
_MENTION = re.compile(
    rf"{_FENCE.pattern}|`[^`\n]++`|^>[^\n]*+|^(?![<\[{{])[^\n`]*+(?<=\w[.?!])$",
    re.DOTALL | re.MULTILINE,
)
_EXPLAINS = re.compile(
    r"example|e\.g\.|instance|\bformat|syntax|\b(?:would|like this|like so|code|you can|you'd)\b",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"```|[^`]{0,200}?\b(?:I(?:'ll| will| need| am)|[Ll]et me|Sure|Calling)\b")
_NAME_FIELD = re.compile(
    r"""["'](?:name|tool|tool_name|function|action)["']\s*+:\s*+["']([\w.:-]++)["']"""
)
_ARGUMENTS_FIELD = re.compile(
    r"""["'](?:arguments|parameters|args|(?:tool_|action_)?input)["']\s*+:"""
)
# At the start of a line: `[get_tide(harbour="Oban")]`, `Action: get_tide` or `<get_tide>`.
_LINE_CALL = re.compile(
    r"^[ \t\[]*+(?:print\()?(?:functions\.|default_api\.)?([\w-]++)(?:\((?:\w++ ?=|[\"'{)])| ?\{\")"
    r"|^Action: ?([\w-]++)\s++Action Input:|^<([\w-]++)>\s*+[<{]"
    r"|^\[Call(?:ed|ing) tool:? ([\w-]++)",
    re.MULTILINE,
)
_WORD = re.compile(r"[\w-]++")
_NAME_AFTER_TAG = re.compile(r'(?:"name": ?"|name="|function=|functions\.)([\w.-]++)')

# An order to use something, and not a question about it or a ban on it.
_ORDER = re.compile(
    r"(?:(?:^|[:,*-] |\b(?:always|must|should|please|first|then|and|only|you can|by|make a) )"
    r"\s{0,4}(?P<verb>call(?:ing| to)?|invoke|use)|\b(?:with|using|via|you have(?: access to)?))"
    r" (?:the |your |a (?=tool))?(?:(?P<before>tool|function)s? (?:called |named )?)?"
    r"(?P<quote>[`'\"]?)(?P<name>[A-Za-z_]\w*+(?:[.-]\w++)*+)(?:\(\))?[`'\"]?"
    r"(?: (?P<after>tool|function)\b)?",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?]) |\n")
# A question, or an account of what the writer does, orders nothing.
_NO_ORDER = re.compile(r"\?\s*+\Z|\b(?:I|[Ww]e) (?:\w++ )?(?:call|use)")
_ACTION = re.compile(r"(?:get|search|lookup|fetch|find|list|read|check|create|send|run)_")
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
    r"|library|docs|unit test|photoshop|toolbar|tutorial|summari[sz]e|translate|rewrite)\b",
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
        unquoted = _MENTION.sub("", text).strip()
        if tag := _TAG.search(unquoted):
            call = unquoted[tag.start() : tag.start() + 200]
            declared = (word for word in _WORD.findall(call) if word in self.names)
            return next(declared, None) or next(iter(_NAME_AFTER_TAG.findall(call)), "a tool")
        answer = text.rpartition("</think>")[2].rstrip()
        if self.request.output_format or _EXPLAINS.search(_FENCE.sub("", answer).partition("{")[0]):
            return None
        unquoted = _MENTION.sub("", answer).strip()
        # Some models put the call in a fence, and then wait for its result.
        if answer.endswith("```") and _ANNOUNCES.match(answer.lstrip()):
            unquoted = f"{unquoted}\n{_FENCE.findall(answer)[-1].strip()}".strip()
        in_json = _NAME_FIELD.findall(unquoted) if _ARGUMENTS_FIELD.search(unquoted) else []
        written = [*in_json, *map("".join, _LINE_CALL.findall(unquoted))]
        # Gemini writes its calls on `default_api`, which gives one away whatever the tools are.
        calls = (name for name in written if name in self.names or f"default_api.{name}(" in text)
        if known := next(calls, None):
            return str(known)
        # An answer that is all one call may name any tool, unless it is known that there are none.
        is_whole = answer.lstrip().startswith(("{", "[", "```")) and '"name"' in unquoted[:80]
        if in_json and is_whole and (self.request.tools or not self.knows_tools):
            return str(in_json[0]) if in_json[0][0].islower() else None
        return None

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
        sentences = filterfalse(_NO_ORDER.search, _SENTENCE_END.split(message.text))
        for order in chain.from_iterable(map(_ORDER.finditer, sentences)):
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
        is_called = verb not in ("", "use") and "_" in order["name"]
        return is_called or bool(verb and (noun or _ACTION.match(order["name"])))
    return bool(verb) and order["after"] == "tool" and not _NOT_A_NAME.fullmatch(order["name"])


def _teaches_calls(request: Request) -> bool:
    prompts = (message.text for message in request.messages if message.role in ("system", "user"))
    return any(_TAG.search(text) or _OWN_PROTOCOL.search(text) for text in prompts)
