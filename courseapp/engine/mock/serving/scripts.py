"""Scripted replies: a queue of what the provider is to do next, in no dialect's terms."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from courseapp.engine.mock.serving import faults
from courseapp.engine.mock.serving.failures import BROKEN_STREAMS
from courseapp.engine.wire.transcript import Call, Stop

CALL_FAULTS = {
    "broken-json": "Its arguments are not JSON",
    "cut-off": "The token limit cuts it off",
    "as-text": "It is written as text",
}


@dataclass(frozen=True, slots=True)
class Cue:
    """What to do with one request. An empty cue is false, and leaves it all to the model."""

    # Prose, or calls without ids.
    said: str | list[Call] | None = None
    # One of `behaviours.FAILURES`.
    failure: str = ""
    # Words that come before the calls.
    remark: str = ""
    # Why the reply stops, if not because it is complete.
    stop: Stop | None = None

    @classmethod
    def reply(cls, text: str, calls: list[Call], stop: Stop | None = None) -> Self:
        return cls(calls, remark=text, stop=stop) if calls else cls(text, stop=stop)

    @property
    def calls(self) -> list[Call]:
        return self.said if isinstance(self.said, list) else []

    @property
    def text(self) -> str:
        return self.said if isinstance(self.said, str) else self.remark

    def __bool__(self) -> bool:
        return self.said is not None or bool(self.failure)


def faulty_call(call: Call, fault: str) -> Cue:
    """Make a reply in which the call has one of `CALL_FAULTS`."""
    if fault == "broken-json":
        return Cue([faults.with_broken_json(call)])
    if fault == "cut-off":
        start = call.arguments[: faults.cut_point(call.arguments)]
        return Cue([replace(call, arguments=start)], stop="length")
    # The form that Hermes and Qwen models write, when their server has no parser for it.
    written = json.dumps({"name": call.name, "arguments": call.args}, ensure_ascii=False)
    return Cue(f"<tool_call>\n{written}\n</tool_call>")


def next_cue(queue: Sequence[Cue]) -> tuple[Cue, int]:
    """Return the cue for the next request, and how many entries that uses up.

    A stream's failure happens to the reply queued after it. A broken stream does not deliver that
    reply, which stays for the retry.
    """
    if not queue:
        return Cue(), 0
    failure = queue[0].failure
    if failure in BROKEN_STREAMS:
        return replace(next((cue for cue in queue if not cue.failure), Cue()), failure=failure), 1
    if failure == "slow-stream" and len(queue) > 1 and not queue[1].failure:
        return replace(queue[1], failure=failure), 2
    return queue[0], 1
