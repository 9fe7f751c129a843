"""What a client raises when a model misbehaves, or writes into a result. Each only hints why."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from courseapp.engine.inspection.error_messages.normalising import unescaped
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.findings import Finding
from courseapp.engine.wire.rules import make_finding
from courseapp.engine.wire.rules.pairing import Pairing


@dataclass(frozen=True, kw_only=True)
class ClientException:
    title: str
    # The rules that may lie behind it, likeliest first.
    rules: tuple[str, ...]
    advice: str
    paste_next: str
    # Patterns, of which any one gives it away.
    wordings: tuple[str, ...]
    # For words that any program could raise: a pattern that must be in the text or its frames.
    context: str = ""

    def fits(self, text: str, source_code: str = "") -> bool:
        is_said = any(re.search(wording, text, re.IGNORECASE) for wording in self.wordings)
        return is_said and bool(re.search(self.context, f"{text} {source_code}", re.IGNORECASE))


_HISTORY = "Paste the run's messages, with its tools if you have them."
_EXCHANGE = "Paste the request, and after it the reply."
_UNKNOWN_TOOL = ClientException(
    title="The model called a tool that the agent does not have",
    rules=("undeclared-call",),
    advice="It probably took the name from the prompt, from another agent's turns or from habit. "
    "Answer such a call with an error that lists the real tools, and let the run go on.",
    paste_next=_EXCHANGE,
    wordings=(
        r"\b(?:tool|function) (?:with name )?\S{1,100} (?:is |was )?not (?:found|registered)",
        r"\btool (?:\S{1,100} does not exist|not found)|is not a valid tool|no ?such ?tool",
        r"\b(?:unknown|unavailable) (?:tool|function)(?: name)?(?::| ['\"`])",
    ),
)
_BAD_ARGUMENTS = ClientException(
    title="A call's arguments failed the tool's validation",
    rules=("arguments-break-schema",),
    advice="The validation error names the argument. The model probably sent a wrong type or "
    "left one out, so check that the declared schema and description ask for what the code needs.",
    paste_next=_EXCHANGE,
    wordings=(
        r"invalid (?:JSON )?(?:input|arguments|parameters) for (?:tool|\w+__)",
        r"InvalidTool(?:Input|Arguments)",
        r"validation (?:errors?|failed) for (?:tool|input param|call)|input ?validation ?error",
        r"Error invoking tool .{1,100} with kwargs|tool input did not match expected schema",
    ),
)
# The first that fits is taken, so a cause comes before the limit that it ran into.
EXCEPTIONS = (
    _UNKNOWN_TOOL,
    ClientException(
        title="The reply reached its token limit",
        rules=("failed-generation",),
        advice="A call was probably cut off. Do not run it. Raise the limit on output tokens, or "
        "have the tool take less in one call.",
        paste_next=_EXCHANGE,
        wordings=(
            r"exceeded while generating a tool call|IncompleteToolCall",
            r"MaxTokensReachedException|due to maximum token limit",
            r"truncated due to .{0,20}(?:length|token)|LengthFinishReason",
        ),
    ),
    ClientException(
        title="A call's arguments did not parse as JSON",
        rules=("malformed-arguments",),
        advice="An unterminated string or an early end often means that the token limit cut the "
        "call off. Extra data often means that two streamed calls were joined, and an error at the "
        "first character that the arguments were empty or a stream was parsed too soon.",
        paste_next="Paste the reply or its stream, with the reason why it stopped.",
        wordings=(
            r"JSONDecodeError|JSON parsing failed|json_invalid|not valid JSON",
            r"(?:in|after) JSON at position|Unexpected end of JSON input",
        ),
        context=r"arguments|tool.?(?:call|use|input|manager)|partial_json|for tool",
    ),
    _BAD_ARGUMENTS,
    ClientException(
        title="The client could not make out the model's call",
        rules=("failed-generation",),
        advice="The model probably wrote its call in a form that the client does not parse. Check "
        "that the model is trained for tools, and that the server turns its text into calls.",
        paste_next=_EXCHANGE,
        wordings=(
            r"(?:error|failed|unable|could not) (?:\w+ )?(?:pars|generat)\w+ .{0,20}tool.call",
            r"Could not parse (?:LLM output|tool input)|Action Input is not a valid",
        ),
    ),
    ClientException(
        title="A tool's retries ran out",
        rules=("arguments-break-schema",),
        advice="The model probably kept sending arguments that fail validation; the tool may also "
        "have asked for each retry. The error above the last line of the traceback says which. "
        "More retries seldom help until that is mended.",
        paste_next="Paste the messages that `capture_run_messages()` collects.",
        wordings=(r"exceeded max retries count", r"Exceeded maximum (?:output )?retries"),
    ),
    replace(
        _BAD_ARGUMENTS,
        wordings=(
            r"missing .{0,30}required (?:\S+ )?(?:arg|param)|unexpected keyword|validation error",
        ),
        context=r"tool_?call|\(\*\*\w*arg|tool\.a?(?:run|invoke)|_parse_input|AIFunction",
    ),
    ClientException(
        title="The run used up its steps",
        rules=("repeated-call",),
        advice="The model was probably calling in a loop, though a long task or a cycle in your "
        "own graph ends the same way. Read the history before you raise the limit.",
        paste_next=_HISTORY,
        wordings=(
            r"Recursion limit of \d+ reached|GraphRecursionError|need more steps to process",
            r"max(?:imum)?.?(?:number of )?(?:turns|iterations|steps).{0,12}(?:exceeded|reached)",
            r"(?:exceeded|reached) (?:\w+ )?max(?:imum)?.{0,11}(?:turn|iteration|step)",
            r"would exceed the (?:request|tool_calls)_limit",
            r"call limits? (?:exceeded|reached)|stopped due to (?:max iterations|iteration limit)",
        ),
    ),
    ClientException(
        title="The reply went against the tool choice",
        rules=("tool-choice-ignored",),
        advice="The server probably does not enforce the choice, or a gateway dropped it.",
        paste_next=_EXCHANGE,
        wordings=(r"even though tool choice was|not contain a call to the required tool",),
    ),
    ClientException(
        title="The code expected a call, and the reply had none",
        rules=("failed-generation", "no-tools-sent", "tool-choice-ignored"),
        advice="The model probably answered in words, which it may always do unless the tool "
        "choice forbids it. `tool_calls` is then `None`, so test for that before you use it.",
        paste_next=_EXCHANGE,
        wordings=(
            r"'NoneType' (?:object is not (?:iterable|subscriptable)|has no len)",
            r"'NoneType' object has no attribute '(?:name|arguments|args)'",
            r"does not support multiple tool calls",
            r"(?:KeyError:|AttributeError:|has no attribute) '?(?:tool_calls|function_call)",
            r"list index out of range",
            r"Cannot read properties of (?:undefined|null)|calls is not iterable",
        ),
        context=r"tool.?calls|function_?call",
    ),
)
_MAX_OPENING_LENGTH = 160


def match_exception(text: str, source_code: str = "") -> ClientException | None:
    text = unescaped(text)
    return next((known for known in EXCEPTIONS if known.fits(text, source_code)), None)


def findings_in_results(pairing: Pairing, dialect: Dialect) -> Iterator[Finding]:
    """Yield what a framework's error results say of their calls, where the tools are unknown."""
    for paired in pairing.pairs:
        opening = paired.result.text[:_MAX_OPENING_LENGTH] if paired.result else ""
        if not opening.startswith(("Error", "Unknown tool", "Invalid", "An error", "<tool_use_")):
            continue
        if known := next((k for k in (_UNKNOWN_TOOL, _BAD_ARGUMENTS) if k.fits(opening)), None):
            call, key = paired.call, f"{known.rules[0]}/reported"
            yield make_finding(key, dialect, call.path, call.id, name=call.name, error=opening)
