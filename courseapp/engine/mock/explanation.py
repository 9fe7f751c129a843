"""Why the mock replied as it did, and what it would call, for a page to show."""

from dataclasses import dataclass
from typing import Any

# The start and end of some words in `Explanation.prompt`.
Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class ArgumentReason:
    name: str
    value: Any
    # A sentence: "You wrote “1042”, after “order”."
    source: str
    # Empty if a result, an earlier turn or a default gave the value.
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class CallReason:
    tool: str
    # A sentence: "“stock” matches its name."
    reason: str
    arguments: tuple[ArgumentReason, ...]
    # The words that chose the tool. Empty if they were said in an earlier turn.
    spans: tuple[Span, ...] = ()
    # In a proposal, the required parameters that nothing gave, which `arguments` leaves out.
    missing: tuple[str, ...] = ()

    @property
    def args(self) -> dict[str, Any]:
        return {argument.name: argument.value for argument in self.arguments}


@dataclass(frozen=True, slots=True)
class Explanation:
    # Why it answered, asked or declined. Beside calls, empty unless a setting made it call.
    summary: str = ""
    # One for each call, in the reply's order.
    calls: tuple[CallReason, ...] = ()
    # It asked a question, or had no tool for the request.
    is_stuck: bool = False
    # When it is stuck and has tools: the calls that come closest, filled in as far as possible.
    proposals: tuple[CallReason, ...] = ()
    # The user's latest message, as the mock read it.
    prompt: str = ""
    # The words that gave neither a tool nor an argument, and are not filler.
    left_over: tuple[Span, ...] = ()
