"""Playing a lab's script against the requests that arrive.

A script is a generator. It yields what the model does next and resumes when the next request has
come. Nothing of it is stored: each request replays the attempt from its seed.
"""

import random
import re
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from courseapp.engine.mock.reading.conversation import Step
from courseapp.engine.mock.serving.provider import Refused
from courseapp.engine.mock.serving.replies import build_reply
from courseapp.engine.schemas.structure import brief
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.transcript import Call, Reply, Request, Stop, Tool

# What the model does, and at the end what it finally says.
Moves = Generator[Reply | Refused, None, str]
Steps = Generator[Reply | Refused, None, list[Step]]
# A frame as Python, JavaScript, Java and Ruby write one. In JSON, its quotes are escaped.
_STACK_TRACE = re.compile(
    r'Traceback \(most recent|File \\?"[^"]{1,300}", line \d|\.rb:\d+:in '
    r"|(?:\n|\\n)\s{0,9}(?:\\t)?at [^\n]{1,300}:\d+|@\S{1,300}:\d+:\d+"
)
_WORD = re.compile(r"[^\W\d]\w*")
_FINDS_FAULT = re.compile(r"(?i)\b(?:invalid|bad|wrong|unexpected)\b|[<>]")
_EMPTY_WORDS = re.compile(
    r"(?i)\w*(?:error|exception)|an?|the|is|has|there|was|fail(?:ed|ure)|occurred|something|went"
    r"|wrong|sorry|true|false|none|null|undefined|object|internal|unexpected|status|ok|success"
    r"|message|result|output|content|tool|call|invalid|bad|input|request|please|try|again"
)


@dataclass(frozen=True, slots=True)
class Arrival:
    request: Request
    dialect: Dialect
    at: datetime


class CheckFailedError(Exception):
    def __init__(self, check: str, reason: str) -> None:
        super().__init__(reason)
        self.check = check


class Attempt:
    """One run of a script, with the latest request and a seeded source of random values."""

    def __init__(self, script: Callable[["Attempt"], Moves], seed: str, opening: Arrival) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.latest = opening
        self.ticked: list[str] = []
        self.finished = False
        # The calls in the model's last reply, with their ids.
        self.issued: list[Call] = []
        # A request with no reply in it opens a new attempt, unless the script recognises it as
        # this attempt's transcript, trimmed.
        self.continues: Callable[[Arrival], bool] = lambda arrival: False
        self._replies = 0
        self._moves = script(self)

    @property
    def request(self) -> Request:
        return self.latest.request

    @property
    def dialect(self) -> Dialect:
        return self.latest.dialect

    def receive(self, arrival: Arrival) -> Reply | Refused:
        """Return the model's next move. Raises `CheckFailedError` if the request fails a check."""
        self.latest = arrival
        try:
            return next(self._moves)
        except StopIteration as end:
            self.finished = True
            return self.say(f"{end.value} You have passed this lab.")

    def say(self, said: str | list[Call], stop: Stop | None = None) -> Reply:
        # A scenario is cut off only where its script says so.
        unlimited = replace(self.request, max_tokens=None)
        self._replies += 1
        salt = f"{self.seed} {self._replies}"
        reply = build_reply(unlimited, self.dialect, said, stop=stop, salt=salt)
        self.issued = reply.message.calls
        return reply

    def round_trip(self, check: str, *calls: Call) -> Steps:
        """Make the calls, and require each to come back with a result."""
        yield self.say(list(calls))
        return [self.answered(check, issued) for issued in self.issued]

    def tick(self, *checks: str) -> None:
        self.ticked += checks

    def require(self, check: str, condition: object, reason: str) -> None:
        if not condition:
            raise CheckFailedError(check, reason)

    def declared(self, check: str, name: str) -> Tool:
        for tool in self.request.functions:
            if tool.name == name:
                return tool
        raise CheckFailedError(check, f"The request declares no tool named {name}.")

    def find(self, issued: Call) -> Step | None:
        """Return the call as the latest request repeats it, with any result under its id."""
        for paired in pair(self.request, self.dialect).pairs:
            if paired.call.id == issued.id:
                is_intact = paired.result is not None and paired.result.call_id == issued.id
                return Step(paired.call, paired.result if is_intact else None)
        return None

    def echoed(self, check: str, issued: Call) -> Step:
        step = self.find(issued)
        if step is None:
            raise CheckFailedError(check, f"The model’s call {issued.id} is not in the request.")
        if issued.args is not None and (step.call.name, step.args) != (issued.name, issued.args):
            sent = f"{step.call.name}({step.call.arguments:.80})"
            made = f"{issued.name}({issued.arguments})"
            raise CheckFailedError(check, f"The model called {made}, but you repeat it as {sent}.")
        return step

    def answered(self, check: str, issued: Call) -> Step:
        step = self.echoed(check, issued)
        self.require(check, step.result, f"No result quotes {issued.id}, the id of its call.")
        return step

    def require_number(self, check: str, step: Step, expected: int) -> None:
        """Require a result that gives this number, in whatever form, and is not an error."""
        text = result_text(step)
        for argument in step.args.values():
            text = text.replace(argument, "") if isinstance(argument, str) else text
        numbers = re.findall(r"(?<![\w.-])\d+(?!\w|\.\d*[1-9])", text)
        is_right = step.error is None and str(expected) in numbers
        reason = f"{shown(step)} should give {expected}, but its result is {quoted(step)}."
        self.require(check, is_right, reason)

    def require_error(self, check: str, step: Step, why: str) -> None:
        reason = f"{shown(step)} {why}, but its result does not read as an error: {quoted(step)}."
        self.require(check, step.error is not None, reason)

    def require_useful_error(self, check: str, step: Step, why: str) -> None:
        """Require an error that says something to the model, and gives away no stack trace."""
        self.require_error(check, step, why)
        text = result_text(step)
        reason = (
            f"The result for {shown(step)} holds a stack trace. That belongs in your log: it "
            "shows the model your code, and does not tell it what to do."
        )
        self.require(check, not _STACK_TRACE.search(text), reason)
        # The model knows what it sent, so an echo of its call tells it nothing.
        sent = _WORD.findall(f"{step.call.name} {step.call.arguments}")
        said = [word for word in _WORD.findall(text) if not _EMPTY_WORDS.fullmatch(word)]
        says_why = set(said) - set(sent) or (said and _FINDS_FAULT.search(text))
        reason = (
            f"The result for {shown(step)} is {quoted(step)}, which does not say what is wrong."
        )
        self.require(check, says_why, reason)


def call(name: str, **args: Any) -> Call:
    return Call(id=None, name=name, arguments=jsontext.dump(args))


def has_tools_off(request: Request) -> bool:
    choice = request.tool_choice
    return not request.functions or (choice is not None and choice.mode == "none")


def result_text(step: Step) -> str:
    return step.result.text if step.result else ""


def words_in(request: Request) -> str:
    """Return all the text in the request's messages, but for calls and results."""
    return "\n".join(message.text for message in request.messages)


def shown(step: Step) -> str:
    return f"{step.call.name}({step.call.arguments:.80})"


def quoted(step: Step) -> str:
    return brief(step.value, 80)
