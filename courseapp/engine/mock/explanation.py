"""Why the mock replied as it did, in plain text for a page to show."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class ArgumentReason:
    name: str
    value: Any
    # A sentence: "You wrote “1042” after “order”."
    source: str


@dataclass(frozen=True, slots=True)
class CallReason:
    tool: str
    # The user's words that chose the tool, as typed. Empty when something else did.
    words: tuple[str, ...]
    # A sentence: "“stock” is in the tool's name."
    reason: str
    arguments: tuple[ArgumentReason, ...]


@dataclass(frozen=True, slots=True)
class Explanation:
    # Why it answered, asked or declined. Beside calls, empty unless a setting made it call.
    summary: str = ""
    # One for each call, in the reply's order.
    calls: tuple[CallReason, ...] = ()
    # It asked for a value, or had no tool for the request.
    is_stuck: bool = False
