"""A conversation as the mock reads it: what was asked, what it has called, and what came back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from courseapp.engine.mock.reading.declarations import is_hand_off
from courseapp.engine.wire import jsontext
from courseapp.engine.wire.dialect import Dialect
from courseapp.engine.wire.rules.pairing import pair
from courseapp.engine.wire.transcript import Call, JSONObject, Request, Result

MAX_PROMPT_LENGTH = 2000
# Like a real model, it attends less to the distant past.
TURNS_RECALLED = 8
MAX_FACTS = 200

_AGAIN = re.compile(
    r"(?i)\b(?:(?<!thanks )(?<!you )again|retry|go ahead|go on|continue|carry on)\b|^\W*yes\b"
)
# A review's note that the call ran with other arguments, in our helpers' words or LangChain's.
_EDIT_NOTE = re.compile(
    r"Note: [^{]{0,60}reviewer[^{]{0,400}(\{.*\})\.?(?:\n+(?:Tool response:)?|$)"
)
_MAX_REPR_LENGTH = 20_000
_PYTHON_TOKEN = re.compile(r"""'[^']*'|"[^"]*"|True|False|None""")
_WRAPPERS = ("output", "result", "content", "response", "data", "return_value")
_FAILURE = re.compile(
    r"(?i)\W*(?:(?:an )?\w*(?:error|exception)\b|traceback|fail(?:ed|ure)\b|invalid\b|unknown tool"
    r"|no such\b|not (?:allowed|found|authori[sz]ed|permitted)|(?:permission |access )?denied"
    r"|forbidden|refused|rejected|time(?:d )?out)"
)


@dataclass(eq=False)
class Step:
    call: Call
    result: Result | None = None
    # Calls made in one reply share a round.
    round: int = 0

    @classmethod
    def of(cls, result: Result) -> "Step":
        """Return a step for a result whose call is not in the request."""
        return cls(Call(id=None, name=result.name or ""), result)

    @property
    def hands_off(self) -> bool:
        return is_hand_off(self.call.name) and not any(
            type(v) in (int, float) for v in self.args.values()
        )

    @cached_property
    def args(self) -> JSONObject:
        """Return the arguments that the tool ran with, which a reviewer may have edited."""
        edited = _parsed(self._edit_note[1]) if self._edit_note else None
        return edited if isinstance(edited, dict) else self.call.args or {}

    @property
    def was_edited(self) -> bool:
        return self._edit_note is not None

    @cached_property
    def _edit_note(self) -> re.Match[str] | None:
        return _EDIT_NOTE.match(self._text[:_MAX_REPR_LENGTH])

    @cached_property
    def _text(self) -> str:
        text = self.result.text if self.result else ""
        # Gemini wraps text in an object.
        wrapped = _parsed(text) if "reviewer" in text[:100] else None
        inner = next(iter(wrapped.values()), None) if isinstance(wrapped, dict) else None
        return inner if isinstance(inner, str) and inner.startswith("Note:") else text

    @cached_property
    def value(self) -> Any:
        """Return the result as data if it is JSON, out of a wrapper such as `output`."""
        value = _parsed(self._text[self._edit_note.end() if self._edit_note else 0 :])
        while isinstance(value, dict) and len(value) == 1 and next(iter(value)) in _WRAPPERS:
            value = _parsed(*value.values())
        return value

    @cached_property
    def error(self) -> str | None:
        """Return what went wrong. Two dialects have no flag for it, so the words count too."""
        value, flagged = self.value, self.result is not None and self.result.is_error
        if isinstance(value, dict) and (flagged or _reports_failure(value)):
            value, flagged = value.get("error") or value, True
            if isinstance(value, dict):
                value = value.get("message", value)
        text = value if isinstance(value, str) else ""
        if flagged or _FAILURE.match(text[:100]) or text.endswith("errors and try again."):
            return str(value)[:1000] or "the tool gave no reason"
        return None

    @cached_property
    def facts(self) -> list[tuple[tuple[str, ...], Any]]:
        """Return each plain value in a good result, under the keys that lead to it."""
        return [] if self.error else list(islice(leaves(self.value, ()), MAX_FACTS))


@dataclass(slots=True)
class Turn:
    prompt: str = ""
    steps: list[Step] = field(default_factory=list)
    # Results that answer no call, as when the server holds the history.
    unpaired: list[Result] = field(default_factory=list)

    def set_aside(self, names: set[str]) -> list[Step]:
        """Take out the calls to these tools, and returns them."""
        taken = [step for step in self.steps if step.call.name in names]
        if taken:
            self.steps = [step for step in self.steps if step.call.name not in names]
        return taken


@dataclass(slots=True)
class Conversation:
    system: str
    turn: Turn
    # The most recent first.
    earlier: list[Turn]

    @property
    def is_first_try(self) -> bool:
        is_retry = self.earlier and self.earlier[0].prompt and asks_again(self.turn.prompt)
        return not self.turn.steps and not is_retry


def asks_again(prompt: str) -> bool:
    return _AGAIN.search(prompt) is not None


def read_conversation(request: Request, dialect: Dialect) -> Conversation:
    system, turns = "", [Turn()]
    for group in pair(request, dialect).turns:
        if group.role == "system":
            system = f"{system} {group.messages[0].text}"[:MAX_PROMPT_LENGTH]
        elif group.role == "user" and not group.answers:
            turns.append(Turn(group.messages[0].text.strip()[-MAX_PROMPT_LENGTH:]))
        elif group.role == "user" and (added := group.messages[0].text.strip()):
            # Where results travel in a user message, the user's next words may follow them.
            turns[-1].prompt = f"{turns[-1].prompt}\n {added}"[-MAX_PROMPT_LENGTH:]
        if group.pairs:
            steps = turns[-1].steps
            number = steps[-1].round + 1 if steps else 0
            steps += [Step(both.call, both.result, number) for both in group.pairs]
        turns[-1].unpaired += [answer.result for answer in group.answers if answer.pair is None]
    return Conversation(system, turns[-1], turns[-2 : -2 - TURNS_RECALLED : -1])


def _reports_failure(result: JSONObject) -> bool:
    """Return whether the tool says that it failed. A payment's status "failed" is an answer."""
    is_flagged = any(result.get(key) for key in ("error", "is_error", "isError"))
    return is_flagged or result.get("status") == "error"


def _parsed(value: Any) -> Any:
    if not isinstance(value, str) or not re.match(r'\s*[{\["\d-]', value):
        return value
    with suppress(ValueError):
        return jsontext.load(value)
    if len(value) <= _MAX_REPR_LENGTH:
        with suppress(ValueError):
            return jsontext.load(_PYTHON_TOKEN.sub(_as_json, value))
    return value


def _as_json(token: re.Match[str]) -> str:
    """Respell a Python string or constant as JSON, since tools often send `str(result)`."""
    if token[0].startswith("'"):
        return jsontext.dump(token[0][1:-1])
    return {"True": "true", "False": "false", "None": "null"}.get(token[0], token[0])


def leaves(value: Any, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Yield each plain value, under the keys that lead to it."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from leaves(child, (*keys, key[:100]))
    elif isinstance(value, list):
        for child in value:
            yield from leaves(child, keys)
    elif value is not None:
        yield keys, value
